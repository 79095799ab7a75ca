// Lab 03: a block with rows and columns adds two vectors, one element a thread.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n)
{
    // TODO 1: Turn this thread's column and row into an index that no other thread has. (1 line)

    // TODO 2: Add that element, if there is one. (1 line)
}

// a, b and c are already in the device's memory.
void add_block_2d(const float *a, const float *b, float *c, int n, int block_x, int block_y)
{
    // TODO 3: Launch one block that is block_x threads wide and block_y threads high. (2 lines)

    CUDA_CHECK(cudaGetLastError());
}
