// expect: passed
// Blocks of 32 x 8, a swizzle in place of padding, and a copy for a single row or column.
#include "lab.h"

#define TILE 32

__global__ void transpose_tile(const float *in, float *out, int rows, int columns)
{
    int first_row = blockIdx.y * TILE, first_column = blockIdx.x * TILE;
    int x = threadIdx.x, y = threadIdx.y;

    __shared__ float tile[TILE * TILE];
    for (int j = y; j < TILE; j += 8)
        if (first_row + j < rows && first_column + x < columns)
            tile[j * TILE + (x ^ j)] = in[(first_row + j) * columns + first_column + x];
    __syncthreads();
    for (int j = y; j < TILE; j += 8)
        if (first_row + x < rows && first_column + j < columns)
            out[(first_column + j) * rows + first_row + x] = tile[x * TILE + (x ^ j)];
}

void transpose(const float *in, float *out, int rows, int columns)
{
    if (rows == 1 || columns == 1) {
        CUDA_CHECK(cudaMemcpy(out, in, sizeof(float) * rows * columns, cudaMemcpyDeviceToDevice));
        return;
    }
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_tile<<<grid, dim3(TILE, 8)>>>(in, out, rows, columns);

    CUDA_CHECK(cudaGetLastError());
}
