// expect: passed
// A helper launch of another shape clears c; atomics add to it.
#include "lab.h"

__global__ void clear(float *c) {
    c[blockIdx.x] = 0;
}

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = threadIdx.x;
    if (i >= n) return;
    atomicAdd(&c[i], a[i]);
    atomicAdd(&c[i], b[i]);
}

void add_block_1d(const float *a, const float *b, float *c, int n, int threads) {
    clear<<<n, 1>>>(c);
    add<<<1, threads>>>(a, b, c, n);
}
