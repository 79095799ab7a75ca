// Lab 16, tuned: larger tiles, several elements a thread, and writes of whole sectors.
//
// Unless `rows` is a multiple of 8, most rows of the output start inside a sector. A block then
// moves its piece of each row back to the start of a sector, so it needs the 8 rows above its tile.
#include "lab.h"

#define TILE 64
#define SECTOR 8 // floats; a block is TILE by SECTOR threads
#define LOADS (TILE / SECTOR + 1)

__global__ void transpose_tiles(const float *__restrict__ in, float *__restrict__ out, int rows,
                                int columns, int tiles_down)
{
    __shared__ float tile[SECTOR + TILE][TILE + 1];
    // Blocks that run together go down the input, so they write along the output's rows.
    int top = blockIdx.x % tiles_down * TILE, left = blockIdx.x / tiles_down * TILE;
    int x = threadIdx.x, y = threadIdx.y;

    // All of a thread's loads are started before the first is needed.
    float loaded[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int row = top + (k - 1) * SECTOR + y;
        bool needed = (k > 0 || (top > 0 && rows % SECTOR != 0)) && row < rows;
        loaded[k] = needed && left + x < columns ? in[row * columns + left + x] : 0;
    }
#pragma unroll
    for (int k = 0; k < LOADS; k++) tile[k * SECTOR + y][x] = loaded[k];
    __syncthreads();

    // A thread's rows of the output are SECTOR apart, so all start equally far into a sector.
    int back = y * rows % SECTOR, row = top + x - back;
    if (row < 0 || row >= rows) return;
#pragma unroll
    for (int k = 0; k < TILE; k += SECTOR)
        if (left + k + y < columns)
            out[(left + k + y) * rows + row] = tile[SECTOR + x - back][k + y];
}

void transpose(const float *in, float *out, int rows, int columns)
{
    int reach = rows % SECTOR == 0 ? rows : rows + SECTOR - 1;
    int tiles_down = (reach - 1) / TILE + 1, tiles = tiles_down * ((columns - 1) / TILE + 1);
    transpose_tiles<<<tiles, dim3(TILE, SECTOR)>>>(in, out, rows, columns, tiles_down);
    CUDA_CHECK(cudaGetLastError());
}
