// Lab 17, tuned: each thread keeps 8 by 8 results in registers, and the next tiles are on their way
// from global memory while these are multiplied.
#include "lab.h"

#define TILE 128 // a block computes TILE by TILE results
#define HALF (TILE / 2)
#define DEPTH 16 // and goes along k this far at a time
#define THREADS 256
#define LOADS (TILE * DEPTH / 4 / THREADS) // float4s that a thread fetches of each tile

// The tile of a is stored transposed, so that a thread can read four of its rows as one float4.
typedef struct __align__(16)
{
    float a[DEPTH][TILE + 4], b[DEPTH][TILE];
}
Tiles;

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

// A thread's rows are y to y + 3 and the four that lie HALF below them; its columns likewise.
// Each step reads 16 floats from shared memory for 64 multiplications.
__device__ __forceinline__ void accumulate(float sums[8][8], const Tiles *tiles, int x, int y)
{
#pragma unroll
    for (int d = 0; d < DEPTH; d++) {
        float4 a0 = *(const float4 *)&tiles->a[d][y], a1 = *(const float4 *)&tiles->a[d][y + HALF];
        float4 b0 = *(const float4 *)&tiles->b[d][x], b1 = *(const float4 *)&tiles->b[d][x + HALF];
        float from_a[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
        float from_b[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
        for (int j = 0; j < 8; j++)
            for (int i = 0; i < 8; i++) sums[i][j] += from_a[i] * from_b[j];
    }
}

// `whole` says that no tile sticks out of its matrix, so that nothing needs a guard.
__device__ __forceinline__ void multiply(const float *a, const float *b, float *c, int m, int n,
                                         int k, bool whole)
{
    __shared__ Tiles tiles[2]; // one pair is read while the other is filled
    int tiles_across = (n - 1) / TILE + 1;
    int top = blockIdx.x / tiles_across * TILE, left = blockIdx.x % tiles_across * TILE;
    // The threads form a square of 16 by 16, of which a warp has two rows, taken in a zigzag.
    int x = threadIdx.x / 2 % 16 * 4, y = (threadIdx.x / 32 * 2 + threadIdx.x % 2) * 4;
    float sums[8][8] = {};

    int fill = 0;
    for (int start = 0; start < k; start += DEPTH, fill ^= 1) {
        float4 next_a[LOADS], next_b[LOADS];
        for (int l = 0; l < LOADS; l++) {
            int i = (l * THREADS + threadIdx.x) * 4;
            next_a[l] = four_at(a, m, k, top + i / DEPTH, start + i % DEPTH, whole);
            next_b[l] = four_at(b, k, n, start + i / TILE, left + i % TILE, whole);
        }
        if (start > 0) accumulate(sums, &tiles[fill ^ 1], x, y);
        for (int l = 0; l < LOADS; l++) {
            int i = (l * THREADS + threadIdx.x) * 4;
            tiles[fill].a[i % DEPTH][i / DEPTH] = next_a[l].x;
            tiles[fill].a[i % DEPTH + 1][i / DEPTH] = next_a[l].y;
            tiles[fill].a[i % DEPTH + 2][i / DEPTH] = next_a[l].z;
            tiles[fill].a[i % DEPTH + 3][i / DEPTH] = next_a[l].w;
            *(float4 *)&tiles[fill].b[i / TILE][i % TILE] = next_b[l];
        }
        __syncthreads();
    }
    accumulate(sums, &tiles[fill ^ 1], x, y);

#pragma unroll
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) {
            int row = top + y + i / 4 * HALF + i % 4, column = left + x + j / 4 * HALF + j % 4;
            if (whole || (row < m && column < n)) c[(size_t)row * n + column] = sums[i][j];
        }
}

// The bounds hold a thread to 128 registers, so that two blocks fit a multiprocessor.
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
