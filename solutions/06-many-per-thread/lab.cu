// Lab 06: two ways to give each thread several elements. The arrays are already on the device.
#include "lab.h"

#define THREADS_PER_BLOCK 256

__global__ void chunked(const float *a, const float *b, float *c, int n, int per_thread)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * per_thread;

    for (int i = first; i < first + per_thread && i < n; i++) c[i] = a[i] + b[i];
}

void add_chunked(const float *a, const float *b, float *c, int n, int per_thread)
{
    int chunks = (n + per_thread - 1) / per_thread;
    int blocks = (chunks + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK;
    chunked<<<blocks, THREADS_PER_BLOCK>>>(a, b, c, n, per_thread);

    CUDA_CHECK(cudaGetLastError());
}

__global__ void strided(const float *a, const float *b, float *c, int n)
{
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) c[i] = a[i] + b[i];
}

void add_strided(const float *a, const float *b, float *c, int n, int blocks, int threads)
{
    strided<<<blocks, threads>>>(a, b, c, n);

    CUDA_CHECK(cudaGetLastError());
}
