// Lab 10: a kernel paints a fractal straight into a buffer that OpenGL draws.
#include "lab.h"

#define BLOCK_SIDE 16

// CUDA's handle on the buffer, from pixels_begin until pixels_end.
cudaGraphicsResource_t resource;

__global__ void paint(unsigned *pixels, View view)
{
    // TODO 1: Find this thread's column and row, and return if they are off the image. (3 lines)

    // TODO 2: Count the steps that this pixel's point takes, and store their colour. (10 lines)
}

void pixels_begin(unsigned buffer)
{
    // TODO 3: Ask which device drives OpenGL, and make it the current one. (4 lines)

    // TODO 4: Register the buffer. Each frame overwrites all of it. (2 lines)
}

void pixels_frame(View view)
{
    // TODO 5: Map the buffer, and get a device pointer to it. (4 lines)

    // TODO 6: Launch a 2D grid of square blocks that covers the image. (3 lines)

    CUDA_CHECK(cudaGetLastError());

    // TODO 7: Give the buffer back to OpenGL. (1 line)
}

void pixels_end(void)
{
    // TODO 8: Unregister the buffer. (1 line)
}
