// expect: passed
// The host prints around the lines, and a helper kernel runs first.
#include <stdio.h>
#include "lab.h"

__global__ void warm_up(void) {}

__global__ void greet(void) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    printf("Hello from thread %d of block %d: index %d\n", threadIdx.x, blockIdx.x, i);
}

void hello(int blocks, int threads) {
    printf("Hello from the CPU\n");
    warm_up<<<1, 1>>>();
    greet<<<dim3(blocks), dim3(threads, 1, 1)>>>();
    cudaStreamSynchronize(0);
    puts("done");
}
