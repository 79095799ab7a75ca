// expect: passed
// Each thread turns 4 x 4 elements in its registers, with float4 where the sides allow.
#include "lab.h"

#define TILE 32

__global__ void transpose_tile(const float *in, float *out, int rows, int columns)
{
    int row = blockIdx.y * TILE + 4 * threadIdx.y, column = blockIdx.x * TILE + 4 * threadIdx.x;
    if (row >= rows || column >= columns) return;
    if (rows % 4 || columns % 4) {
        for (int r = row; r < row + 4 && r < rows; r++)
            for (int c = column; c < column + 4 && c < columns; c++)
                out[c * rows + r] = in[r * columns + c];
        return;
    }
    float4 v[4];
    for (int i = 0; i < 4; i++) v[i] = *(const float4 *)&in[(row + i) * columns + column];
    *(float4 *)&out[(column + 0) * rows + row] = {v[0].x, v[1].x, v[2].x, v[3].x};
    *(float4 *)&out[(column + 1) * rows + row] = {v[0].y, v[1].y, v[2].y, v[3].y};
    *(float4 *)&out[(column + 2) * rows + row] = {v[0].z, v[1].z, v[2].z, v[3].z};
    *(float4 *)&out[(column + 3) * rows + row] = {v[0].w, v[1].w, v[2].w, v[3].w};
}

void transpose(const float *in, float *out, int rows, int columns)
{
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_tile<<<grid, dim3(8, 8)>>>(in, out, rows, columns);

    CUDA_CHECK(cudaGetLastError());
}
