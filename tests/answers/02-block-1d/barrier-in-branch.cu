// expect: failed barrier
// The spare threads skip the barrier.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int i = threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
        __syncthreads();  // <- here
    }
}

void add_block_1d(const float *a, const float *b, float *c, int n, int threads)
{
    add<<<1, threads>>>(a, b, c, n);
}
