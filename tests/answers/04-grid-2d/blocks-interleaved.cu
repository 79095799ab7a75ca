// expect: passed
// Neighbouring elements go to different blocks.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int thread = threadIdx.y * blockDim.x + threadIdx.x;
    int i = (thread * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void add_grid_2d(const float *a, const float *b, float *c, int n,
                 int grid_x, int grid_y, int block_x, int block_y) {
    add<<<dim3(grid_x, grid_y), dim3(block_x, block_y)>>>(a, b, c, n);
}
