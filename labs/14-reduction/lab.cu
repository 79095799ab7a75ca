// Lab 14: add up an array. Threads add to their own sums, then warps, then blocks combine them.
#include "lab.h"

#define THREADS_PER_BLOCK 256
#define VALUES_PER_THREAD 32
#define WARP 32
#define WARPS_PER_BLOCK (THREADS_PER_BLOCK / WARP)
#define ALL_LANES 0xffffffff

// All 32 threads of a warp must call this together. Lane 0 gets the sum of their values.
__device__ float warp_sum(float value)
{
    // TODO 1: Add the value from 16 lanes further on, then from 8, 4, 2 and 1. (2 lines)

    return value;
}

// All threads of a block must call this together. Thread 0 gets the sum of their values.
__device__ float block_sum(float value)
{
    // TODO 2: Sum each warp's values, and leave the warps' sums in shared memory. (4 lines)

    // TODO 3: When all of them are there, let the first warp sum them into `value`. (2 lines)

    return value;
}

__global__ void add_up(const float *values, float *total, int n)
{
    // TODO 4: Sum this thread's values in a variable of its own, in a grid-stride loop. (3 lines)

    // TODO 5: Sum the block's, and let one thread add that to the total. (2 lines)
}

void sum(const float *values, float *total, int n)
{
    CUDA_CHECK(cudaMemset(total, 0, sizeof(float)));

    int values_per_block = THREADS_PER_BLOCK * VALUES_PER_THREAD;
    int blocks = (n + values_per_block - 1) / values_per_block;
    add_up<<<blocks, THREADS_PER_BLOCK>>>(values, total, n);
    CUDA_CHECK(cudaGetLastError());
}
