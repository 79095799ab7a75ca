// expect: passed
// It makes a round trip of its own, with device-to-device copies.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void add_block_1d(const float *a, const float *b, float *c, int n, int threads) {
    size_t bytes = n * sizeof(float);
    float *d;
    cudaMalloc(&d, 3 * bytes);
    cudaMemcpy(d, a, bytes, cudaMemcpyDefault);
    cudaMemcpy(d + n, b, bytes, cudaMemcpyDefault);
    add<<<1, threads>>>(d, d + n, d + 2 * n, n);
    cudaMemcpy(c, d + 2 * n, bytes, cudaMemcpyDefault);
    cudaFree(d);
}
