// expect: passed
// c starts as a copy of a, and the kernel adds b.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = threadIdx.x;
    if (i < n) c[i] += b[i];
}

void add_block_1d(const float *a, const float *b, float *c, int n, int threads) {
    cudaMemcpy(c, a, n * sizeof(float), cudaMemcpyDeviceToDevice);
    add<<<1, threads>>>(a, b, c, n);
}
