// expect: passed
// No shared memory: each thread makes 4 x 4 results, and clamps its reads at the edges.
#include "lab.h"

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    int row = blockIdx.y * TILE + 4 * threadIdx.y, column = blockIdx.x * TILE + 4 * threadIdx.x;
    if (row >= m || column >= n) return;
    float sums[4][4] = {}, left[4], right[4];
    for (int i = k - 1; i >= 0; i--) {
        for (int j = 0; j < 4; j++) left[j] = a[min(row + j, m - 1) * k + i];
        for (int j = 0; j < 4; j++) right[j] = b[i * n + min(column + j, n - 1)];
        for (int j = 0; j < 16; j++) sums[j / 4][j % 4] += left[j / 4] * right[j % 4];
    }
    for (int y = 0; y < 4 && row + y < m; y++)
        for (int x = 0; x < 4 && column + x < n; x++) c[(row + y) * n + column + x] = sums[y][x];
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply<<<grid, dim3(4, 4)>>>(a, b, c, m, n, k);

    CUDA_CHECK(cudaGetLastError());
}
