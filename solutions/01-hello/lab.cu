// Lab 01: every thread of a launch says who it is.
#include <stdio.h>

#include "lab.h"

__global__ void greet(void)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;

    printf("Hello from thread %d of block %d: index %d\n", threadIdx.x, blockIdx.x, index);
}

void hello(int blocks, int threads)
{
    greet<<<blocks, threads>>>();

    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaDeviceSynchronize());
}
