// expect: passed
// The tile is filled by columns and read by rows, in dynamic shared memory.
#include "lab.h"

#define TILE 32

__global__ void transpose_tile(const float *in, float *out, int rows, int columns)
{
    int first_row = blockIdx.y * TILE, first_column = blockIdx.x * TILE;
    int x = threadIdx.x, y = threadIdx.y;

    extern __shared__ float words[];
    float(*tile)[TILE + 3] = (float(*)[TILE + 3])words;

    int row = first_row + y, column = first_column + x;
    if (row < rows && column < columns) tile[x][y] = in[row * columns + column];
    __syncthreads();

    row = first_row + x;
    column = first_column + y;
    if (row < rows && column < columns) out[column * rows + row] = tile[y][x];
}

void transpose(const float *in, float *out, int rows, int columns)
{
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_tile<<<grid, dim3(TILE, TILE), TILE * (TILE + 3) * sizeof(float)>>>(in, out, rows, columns);

    CUDA_CHECK(cudaGetLastError());
}
