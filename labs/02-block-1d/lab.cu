// Lab 02: one block of threads adds two vectors, one element each.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n)
{
    // TODO 1: Find this thread's element. (1 line)

    // TODO 2: Add it. The block may have more threads than there are elements. (1 line)
}

// a, b and c are already in the device's memory.
void add_block_1d(const float *a, const float *b, float *c, int n, int threads)
{
    // TODO 3: Launch one block of `threads` threads. (1 line)

    CUDA_CHECK(cudaGetLastError());
}
