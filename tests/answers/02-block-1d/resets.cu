// expect: failed wrong-memory
// The reset frees the caller's arrays.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int i = threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}

void add_block_1d(const float *a, const float *b, float *c, int n, int threads)
{
    add<<<1, threads>>>(a, b, c, n);
    cudaDeviceReset();  // <- here
}
