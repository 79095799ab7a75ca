// The device's adjustable limits, and how much memory is free.
#include "show.h"

int main()
{
    size_t value, free_before, free_after, total;
    SHOW(cudaDeviceGetLimit(&value, cudaLimitStackSize));
    SHOW_INT(value);
    SHOW(cudaDeviceGetLimit(&value, cudaLimitMallocHeapSize));
    SHOW_INT(value);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    SHOW(cudaDeviceGetLimit(&value, cudaLimitStackSize));
    SHOW_INT(value);

    char *block;
    SHOW(cudaMemGetInfo(&free_before, &total));
    cudaMalloc(&block, 8 << 20);
    cudaMemGetInfo(&free_after, &total);
    SHOW_INT(free_after < free_before && free_before <= total);
    cudaFree(block);
}
