// Lab 16, tuned: larger tiles, several elements a thread, and blocks in the order of the output.
#include "lab.h"

#define TILE 64
#define ROWS_AT_ONCE 8 // a block is TILE by ROWS_AT_ONCE threads

__global__ void transpose_tiles(const float *__restrict__ in, float *__restrict__ out, int rows,
                                int columns)
{
    __shared__ float tile[TILE][TILE + 1];
    // Blocks that run together go down the input, so they write along the output's rows.
    int tiles_down = (rows - 1) / TILE + 1;
    int top = blockIdx.x % tiles_down * TILE, left = blockIdx.x / tiles_down * TILE;
    int x = threadIdx.x;

    // All of a thread's loads are started before the first is needed.
    float loaded[TILE / ROWS_AT_ONCE];
#pragma unroll
    for (int k = 0; k < TILE / ROWS_AT_ONCE; k++) {
        int y = k * ROWS_AT_ONCE + threadIdx.y;
        bool inside = top + y < rows && left + x < columns;
        loaded[k] = inside ? in[(size_t)(top + y) * columns + left + x] : 0;
    }
#pragma unroll
    for (int k = 0; k < TILE / ROWS_AT_ONCE; k++)
        tile[k * ROWS_AT_ONCE + threadIdx.y][x] = loaded[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE / ROWS_AT_ONCE; k++) {
        int y = k * ROWS_AT_ONCE + threadIdx.y;
        if (left + y < columns && top + x < rows)
            out[(size_t)(left + y) * rows + top + x] = tile[x][y];
    }
}

void transpose(const float *in, float *out, int rows, int columns)
{
    int tiles = ((rows - 1) / TILE + 1) * ((columns - 1) / TILE + 1);
    transpose_tiles<<<tiles, dim3(TILE, ROWS_AT_ONCE)>>>(in, out, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
