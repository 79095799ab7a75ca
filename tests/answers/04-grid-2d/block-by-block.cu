// expect: passed
// Each block takes a run of adjacent elements.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int block = blockIdx.y * gridDim.x + blockIdx.x;
    int i = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void add_grid_2d(const float *a, const float *b, float *c, int n,
                 int grid_x, int grid_y, int block_x, int block_y) {
    add<<<dim3(grid_x, grid_y), dim3(block_x, block_y)>>>(a, b, c, n);
}
