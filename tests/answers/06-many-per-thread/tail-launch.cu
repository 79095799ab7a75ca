// expect: passed
// The short last chunk has a launch of its own.
#include "lab.h"

__global__ void chunked(const float *a, const float *b, float *c, int n, int per_thread) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = t * per_thread; i < (t + 1) * per_thread && i < n; i++) c[i] = a[i] + b[i];
}

__global__ void strided(const float *a, const float *b, float *c, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

void add_chunked(const float *a, const float *b, float *c, int n, int per_thread) {
    int whole = n / per_thread * per_thread;
    if (whole) chunked<<<(whole / per_thread + 63) / 64, 64>>>(a, b, c, whole, per_thread);
    if (whole < n) chunked<<<1, 1>>>(a + whole, b + whole, c + whole, n - whole, per_thread);
}

void add_strided(const float *a, const float *b, float *c, int n, int blocks, int threads) {
    strided<<<blocks, threads>>>(a, b, c, n);
}
