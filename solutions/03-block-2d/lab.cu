// Lab 03: a block with rows and columns adds two vectors, one element a thread.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int i = threadIdx.y * blockDim.x + threadIdx.x;

    if (i < n) c[i] = a[i] + b[i];
}

// a, b and c are already in the device's memory.
void add_block_2d(const float *a, const float *b, float *c, int n, int block_x, int block_y)
{
    dim3 block(block_x, block_y);
    add<<<1, block>>>(a, b, c, n);

    CUDA_CHECK(cudaGetLastError());
}
