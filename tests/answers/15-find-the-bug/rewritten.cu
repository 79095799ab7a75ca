// expect: passed
// No tile, a warp for each row, and a counter for each block that the host adds up.
#include "lab.h"

__global__ void flip(const int *in, int *out, int n) {
    for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += gridDim.x * 64) out[i] = in[n - 1 - i];
}

void reverse(const int *in, int *out, int n) { flip<<<8, 64>>>(in, out, n); }

__global__ void level(const int4 *in, int4 *out) {
    int4 v = in[blockIdx.x * 32 + threadIdx.x];
    int least = min(min(v.x, v.y), min(v.z, v.w));
    for (int bit = 1; bit < 32; bit *= 2) least = min(least, __shfl_xor_sync(~0u, least, bit));
    out[blockIdx.x * 32 + threadIdx.x] = make_int4(v.x - least, v.y - least, v.z - least, v.w - least);
}

void level_rows(const int *in, int *out, int rows) { level<<<rows, 32>>>((const int4 *)in, (int4 *)out); }

__global__ void tally(const int *in, int *counts, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    int found = __syncthreads_count(i < n && in[i] > 0);
    if (threadIdx.x == 0) counts[blockIdx.x] = found;
}

int count_positive(const int *in, int n) {
    int blocks = (n + 255) / 256, *counts, all = 0;
    cudaMallocManaged(&counts, blocks * sizeof(int));
    tally<<<blocks, 256>>>(in, counts, n);
    cudaDeviceSynchronize();
    for (int b = 0; b < blocks; b++) all += counts[b];
    cudaFree(counts);
    return all;
}
