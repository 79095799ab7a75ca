// Lab 04: a 2D grid of 2D blocks adds two vectors, one element a thread.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n)
{
    // TODO 1: Find this thread's column and row in the whole grid. (2 lines)

    // TODO 2: Turn them into an index that no other thread has. (2 lines)

    // TODO 3: Add that element, if there is one. (1 line)
}

// a, b and c are already in the device's memory.
void add_grid_2d(const float *a, const float *b, float *c, int n, int grid_x, int grid_y,
                 int block_x, int block_y)
{
    // TODO 4: Launch grid_x by grid_y blocks, each of block_x by block_y threads. (3 lines)

    CUDA_CHECK(cudaGetLastError());
}
