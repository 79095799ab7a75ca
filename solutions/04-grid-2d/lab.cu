// Lab 04: a 2D grid of 2D blocks adds two vectors, one element a thread.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    int width = gridDim.x * blockDim.x;
    int i = row * width + column;

    if (i < n) c[i] = a[i] + b[i];
}

// a, b and c are already in the device's memory.
void add_grid_2d(const float *a, const float *b, float *c, int n, int grid_x, int grid_y,
                 int block_x, int block_y)
{
    dim3 grid(grid_x, grid_y);
    dim3 block(block_x, block_y);
    add<<<grid, block>>>(a, b, c, n);

    CUDA_CHECK(cudaGetLastError());
}
