// expect: passed
// A stride loop, which takes one turn here.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i];
}

void add_block_1d(const float *a, const float *b, float *c, int n, int threads) {
    add<<<1, threads>>>(a, b, c, n);
}
