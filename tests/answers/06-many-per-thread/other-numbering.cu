// expect: passed
// Threads are numbered across the blocks first, and chunks run backwards.
#include "lab.h"

__global__ void chunked(const float *a, const float *b, float *c, int n, int per_thread) {
    int t = threadIdx.x * gridDim.x + blockIdx.x;
    for (int i = min(n, (t + 1) * per_thread) - 1; i >= t * per_thread; i--) c[i] = a[i] + b[i];
}

__global__ void strided(const float *a, const float *b, float *c, int n) {
    for (int i = threadIdx.x * gridDim.x + blockIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

void add_chunked(const float *a, const float *b, float *c, int n, int per_thread) {
    int chunks = (n + per_thread - 1) / per_thread;
    chunked<<<(chunks + 255) / 256, 256>>>(a, b, c, n, per_thread);
}

void add_strided(const float *a, const float *b, float *c, int n, int blocks, int threads) {
    strided<<<blocks, threads>>>(a, b, c, n);
}
