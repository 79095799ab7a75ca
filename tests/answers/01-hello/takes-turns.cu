// expect: passed
// The threads of a block print in order, between barriers.
#include <stdio.h>
#include "lab.h"

__global__ void greet(void) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int turn = 0; turn < blockDim.x; turn += 32) {
        if (threadIdx.x / 32 == turn / 32)
            printf("Hello from thread %d of block %d: index %d\n", threadIdx.x, blockIdx.x, i);
        __syncthreads();
    }
}

void hello(int blocks, int threads) {
    greet<<<blocks, threads>>>();
    cudaDeviceSynchronize();
}
