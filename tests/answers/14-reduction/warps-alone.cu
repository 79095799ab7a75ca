// expect: passed
// Butterfly shuffles on a padded copy, no shared memory, and the host adds the warps' sums.
#include "lab.h"

__global__ void add_up(const float4 *in, double *parts, int quads) {
    double mine = 0;
    for (int i = blockIdx.x * 32 + threadIdx.x; i < quads; i += gridDim.x * 32) {
        float4 v = in[i];
        mine += v.x + v.y + v.z + v.w;
    }
    for (int bit = 1; bit < 32; bit *= 2) mine += __shfl_xor_sync(~0u, mine, bit);
    if (threadIdx.x == 31) parts[blockIdx.x] = mine;
}

void sum(const float *values, float *total, int n) {
    int quads = (n + 3) / 4;
    float4 *padded;
    double *d_parts, parts[100], all = 0;
    cudaMalloc(&padded, quads * sizeof(float4));
    cudaMalloc(&d_parts, sizeof parts);
    cudaMemset(padded, 0, quads * sizeof(float4));
    cudaMemcpy(padded, values, n * sizeof(float), cudaMemcpyDeviceToDevice);
    add_up<<<100, 32>>>(padded, d_parts, quads);
    cudaMemcpy(parts, d_parts, sizeof parts, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 100; i++) all += parts[i];
    float result = all;
    cudaMemcpy(total, &result, sizeof result, cudaMemcpyHostToDevice);
    cudaFree(padded);
    cudaFree(d_parts);
}
