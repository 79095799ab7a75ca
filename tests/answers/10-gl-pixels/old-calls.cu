// expect: passed
// As a program from 2008 does it, on device 0.
#include "lab.h"

#define BLOCK_SIDE 16

GLuint pbo;

__global__ void paint(unsigned *pixels, View view)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= view.width || row >= view.height) return;

    float x = view.left + col * view.spacing;
    float y = view.bottom + row * view.spacing;
    int steps = 0;
    while (steps < view.limit && x * x + y * y <= 4) {
        float next_x = x * x - y * y + view.cx;
        y = 2 * x * y + view.cy;
        x = next_x;
        steps++;
    }
    pixels[row * view.width + col] = colour_of(steps, view.limit);
}

void pixels_begin(unsigned buffer)
{
    CUDA_CHECK(cudaGLSetGLDevice(0));

    pbo = buffer;
    CUDA_CHECK(cudaGLRegisterBufferObject(pbo));
}

void pixels_frame(View view)
{
    unsigned *d_pixels;
    CUDA_CHECK(cudaGLMapBufferObject((void **)&d_pixels, pbo));

    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    dim3 grid((view.width + block.x - 1) / block.x, (view.height + block.y - 1) / block.y);
    paint<<<grid, block>>>(d_pixels, view);

    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaGLUnmapBufferObject(pbo));
}

void pixels_end(void)
{
    CUDA_CHECK(cudaGLUnregisterBufferObject(pbo));
}
