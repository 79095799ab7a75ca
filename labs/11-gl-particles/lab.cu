// Lab 11: kernels move the bodies of a galaxy, in the buffer from which OpenGL draws them.
#include "lab.h"

#define THREADS_PER_BLOCK 128

// CUDA's handle on the buffer, from particles_begin until particles_end.
cudaGraphicsResource_t resource;

__global__ void accelerate(const Body *bodies, Velocity *velocities, int n, float dt)
{
    // TODO 1: Find this thread's body, and return if there is none. (2 lines)

    // TODO 2: Sum the pulls of all the bodies on it, and change its velocity. (12 lines)
}

__global__ void advance(Body *bodies, const Velocity *velocities, int n, float dt)
{
    // TODO 3: Move this thread's body, if there is one. (4 lines)
}

void particles_begin(unsigned buffer)
{
    // TODO 4: Make OpenGL's device current, and register the buffer. Its contents matter. (5 lines)
}

void particles_frame(Velocity *d_velocities, int n, float dt)
{
    // TODO 5: Map the buffer, and get a device pointer to it. (4 lines)

    // TODO 6: Launch the two kernels, each with a thread for every body. (3 lines)

    CUDA_CHECK(cudaGetLastError());

    // TODO 7: Give the buffer back to OpenGL. (1 line)
}

void particles_end(void)
{
    // TODO 8: Unregister the buffer. (1 line)
}
