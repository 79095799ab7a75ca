// The four shuffles, at full and at narrower widths, with sources past the edge.
#include "show.h"

__global__ void shuffle(int *out, int amount, int width)
{
    int lane = threadIdx.x;
    out[lane] = __shfl_sync(~0u, lane, amount, width);
    out[32 + lane] = __shfl_up_sync(~0u, lane, amount, width);
    out[64 + lane] = __shfl_down_sync(~0u, lane, amount, width);
    out[96 + lane] = __shfl_xor_sync(~0u, lane, amount, width);
}

__global__ void rotate(int *out)
{
    out[threadIdx.x] = __shfl_sync(~0u, (int)threadIdx.x, (int)threadIdx.x - 1);
}

int main()
{
    const char *names[] = {"index", "up", "down", "xor"};
    const int trials[][2] = {{0, 32}, {3, 32}, {16, 32}, {33, 32}, {3, 8},
                             {8, 8},  {11, 8}, {1, 2},   {1, 1}};
    int *out = zeros<int>(128);
    for (const int *trial : trials) {
        printf("by %d, width %d\n", trial[0], trial[1]);
        shuffle<<<1, 32>>>(out, trial[0], trial[1]);
        for (int i = 0; i < 4; i++) show_array(names[i], " %d", out + 32 * i, 32);
    }
    rotate<<<1, 32>>>(out);
    show_array("from lane - 1", " %d", out, 32);
    cudaFree(out);
}
