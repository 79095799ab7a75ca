// A lock made of atomics and fences guards a plain update.
#include "show.h"

__global__ void count(int *lock, volatile int *counter)
{
    if (threadIdx.x % 32) return;
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *counter = *counter + 1;
    __threadfence();
    atomicExch(lock, 0);
}

int main()
{
    int *cells = zeros<int>(2);
    count<<<6, 96>>>(cells, cells + 1);
    show_array("lock and counter", " %d", cells, 2);
    cudaFree(cells);
}
