// Lab 17, tuned: each thread keeps a patch of results in registers, and the next tiles are on
// their way from global memory while these are multiplied.
#include "lab.h"

#define TILE 128 // a block computes TILE by TILE results
#define DEPTH 8  // and goes along k this far at a time
#define HIGH 8   // a thread computes HIGH by WIDE of them
#define WIDE 8
#define ACROSS (TILE / WIDE)
#define THREADS (TILE / HIGH * ACROSS)
#define LOADS (TILE * DEPTH / 4 / THREADS) // float4s that a thread fetches of each tile
#define WX 8

// Four neighbours in a row, with zeros for what lies outside the matrix.
__device__ float4 four_at(const float *matrix, int rows, int columns, int row, int column,
                          bool whole)
{
    size_t i = (size_t)row * columns + column;
    if (whole) return *(const float4 *)&matrix[i];
    int left = row < rows ? columns - column : 0;
    return make_float4(left > 0 ? matrix[i] : 0, left > 1 ? matrix[i + 1] : 0,
                       left > 2 ? matrix[i + 2] : 0, left > 3 ? matrix[i + 3] : 0);
}

// `whole` says that no tile sticks out of its matrix, so that loads need no guards.
__device__ __forceinline__ void multiply(const float *a, const float *b, float *c, int m, int n,
                                         int k, bool whole)
{
    // There are two of each tile: one is read while the other is filled. Those of a are stored
    // transposed, so that a thread can read four rows as one float4.
    __shared__ __align__(16) float tile_a[2][DEPTH][TILE + 4], tile_b[2][DEPTH][TILE];
    int tiles_across = (n - 1) / TILE + 1;
    int top = blockIdx.x / tiles_across * TILE, left = blockIdx.x % tiles_across * TILE;
    // A patch is made of 4 by 4 squares, spread so that neighbouring threads read neighbours.
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int x = (warp % (ACROSS / WX) * WX + lane % WX) * 4, y = (warp / (ACROSS / WX) * (32 / WX) + lane / WX) * 4;
    float sums[HIGH][WIDE] = {};

    for (int start = 0, fill = 0; start < k + DEPTH; start += DEPTH, fill ^= 1) {
        float4 next_a[LOADS], next_b[LOADS];
#pragma unroll
        for (int l = 0; l < LOADS && start < k; l++) {
            int i = (l * THREADS + threadIdx.x) * 4;
            next_a[l] = four_at(a, m, k, top + i / DEPTH, start + i % DEPTH, whole);
            next_b[l] = four_at(b, k, n, start + i / TILE, left + i % TILE, whole);
        }
        if (start > 0) {
#pragma unroll
        for (int d = 0; d < DEPTH; d++) {
            __align__(16) float from_a[HIGH], from_b[WIDE];
            for (int i = 0; i < HIGH; i += 4)
                *(float4 *)&from_a[i] = *(float4 *)&tile_a[fill ^ 1][d][y + i * (TILE / HIGH)];
            for (int j = 0; j < WIDE; j += 4)
                *(float4 *)&from_b[j] = *(float4 *)&tile_b[fill ^ 1][d][x + j * ACROSS];
            for (int i = 0; i < HIGH; i++)
                for (int j = 0; j < WIDE; j++) sums[i][j] += from_a[i] * from_b[j];
        }
        }
#pragma unroll
        for (int l = 0; l < LOADS && start < k; l++) {
            int i = (l * THREADS + threadIdx.x) * 4;
            tile_a[fill][i % DEPTH][i / DEPTH] = next_a[l].x;
            tile_a[fill][i % DEPTH + 1][i / DEPTH] = next_a[l].y;
            tile_a[fill][i % DEPTH + 2][i / DEPTH] = next_a[l].z;
            tile_a[fill][i % DEPTH + 3][i / DEPTH] = next_a[l].w;
            *(float4 *)&tile_b[fill][i / TILE][i % TILE] = next_b[l];
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < HIGH; i++)
#pragma unroll
        for (int j = 0; j < WIDE; j++) {
            int row = top + y + i / 4 * 4 * (TILE / HIGH) + i % 4;
            int column = left + x + j / 4 * 4 * ACROSS + j % 4;
            if (whole || (row < m && column < n)) c[(size_t)row * n + column] = sums[i][j];
        }
}

__global__ void __launch_bounds__(THREADS, 2)
    multiply_whole(const float *a, const float *b, float *c, int m, int n, int k)
{
    multiply(a, b, c, m, n, k, true);
}

__global__ void __launch_bounds__(THREADS, 2)
    multiply_ragged(const float *a, const float *b, float *c, int m, int n, int k)
{
    multiply(a, b, c, m, n, k, false);
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
    int tiles = ((m - 1) / TILE + 1) * ((n - 1) / TILE + 1);
    if (m % TILE == 0 && n % TILE == 0 && k % DEPTH == 0)
        multiply_whole<<<tiles, THREADS>>>(a, b, c, m, n, k);
    else
        multiply_ragged<<<tiles, THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
