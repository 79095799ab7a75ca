// Lab 06: two ways to give each thread several elements. The arrays are already on the device.
#include "lab.h"

#define THREADS_PER_BLOCK 256

__global__ void chunked(const float *a, const float *b, float *c, int n, int per_thread)
{
    // TODO 1: Find the first element of this thread's chunk. (1 line)

    // TODO 2: Add the chunk's elements. The array may end before the chunk does. (1 line)
}

void add_chunked(const float *a, const float *b, float *c, int n, int per_thread)
{
    // TODO 3: Count the chunks, and launch enough blocks to give each chunk a thread. (3 lines)

    CUDA_CHECK(cudaGetLastError());
}

__global__ void strided(const float *a, const float *b, float *c, int n)
{
    // TODO 4: Start at this thread's index in the grid, and keep jumping ahead by the number of
    // threads in the grid. (2 lines)
}

void add_strided(const float *a, const float *b, float *c, int n, int blocks, int threads)
{
    // TODO 5: Launch `blocks` blocks of `threads` threads, whatever n is. (1 line)

    CUDA_CHECK(cudaGetLastError());
}
