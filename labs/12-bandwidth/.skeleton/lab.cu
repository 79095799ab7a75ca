// Lab 12: add vectors as fast as memory allows, and time it. The arrays are already on the device.
#include "lab.h"

#define THREADS_PER_BLOCK 256

// Thread t takes group t: the elements 4t to 4t + 3. The tail is what follows the last whole group.
__global__ void add(const float *a, const float *b, float *c, int n)
{
    // TODO 1: If this thread has a whole group, add it, with one float4 access to each array.
    // (7 lines)

    // TODO 2: Let the first threads of the grid add the tail, one float each. (2 lines)
}

void add_fast(const float *a, const float *b, float *c, int n)
{
    // TODO 3: Launch enough threads for the groups and the tail, even when n is 1. (3 lines)

    CUDA_CHECK(cudaGetLastError());
}

float time_add(const float *a, const float *b, float *c, int n)
{
    float milliseconds = 0;
    add_fast(a, b, c, n); // a warm-up: the first launch also loads the kernel

    // TODO 4: Create two events, and record one on each side of another add_fast. (6 lines)

    // TODO 5: Wait for the second, get the time between them, and destroy both. (4 lines)

    return milliseconds;
}
