// expect: passed
// The inputs pass through shared memory.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    __shared__ float left[1024], right[1024];
    int i = threadIdx.x;
    if (i < n) left[i] = a[i], right[i] = b[i];
    __syncthreads();
    if (i < n) c[n - 1 - i] = left[n - 1 - i] + right[n - 1 - i];
}

void add_block_1d(const float *a, const float *b, float *c, int n, int threads) {
    add<<<1, threads>>>(a, b, c, n);
}
