// expect: passed
// A main is left over from trying the file alone.
#include "lab.h"
#include <stdio.h>
__global__ void greet()
{
    printf("Hello from thread %d of block %d: index %d\n", threadIdx.x, blockIdx.x,
           blockIdx.x * blockDim.x + threadIdx.x);
}
void hello(int blocks, int threads)
{
    greet<<<blocks, threads>>>();
    cudaDeviceSynchronize();
}
int main()
{
    hello(2, 3);
    return 0;
}
