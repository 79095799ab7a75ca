// Each block has its own shared arrays, also in two dimensions and inside a device function.
#include "show.h"

__device__ int from_first_thread(int value)
{
    __shared__ int slot;
    if (threadIdx.x == 0 && threadIdx.y == 0) slot = value;
    __syncthreads();
    return slot;
}

__global__ void transpose(int *out)
{
    __shared__ int tile[4][5], sums[4];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = 10 * y + x;
    int base = from_first_thread(100 * blockIdx.x);
    if (x == 0) sums[y] = tile[y][0] + tile[y][3];
    __syncthreads();
    out[blockIdx.x * 16 + y * 4 + x] = 1000 * sums[x] + base + tile[x][y];
}

int main()
{
    int *out = zeros<int>(48);
    transpose<<<3, dim3(4, 4)>>>(out);
    show_array("tiles", " %d", out, 48);
    cudaFree(out);
}
