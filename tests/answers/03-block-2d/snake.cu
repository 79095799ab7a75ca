// expect: passed
// Odd rows run from right to left.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = threadIdx.y * blockDim.x +
            (threadIdx.y % 2 ? blockDim.x - 1 - threadIdx.x : threadIdx.x);
    if (i < n) c[i] = a[i] + b[i];
}

void add_block_2d(const float *a, const float *b, float *c, int n, int block_x, int block_y) {
    add<<<1, dim3(block_x, block_y)>>>(a, b, c, n);
}
