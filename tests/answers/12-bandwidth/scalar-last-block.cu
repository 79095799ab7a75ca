// expect: passed
// Its own vector type, four groups a thread, and single floats in all of the last block.
#include "lab.h"

struct __align__(16) Four {
    float v[4];
};

#define THREADS_PER_BLOCK 256

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int first = blockIdx.x * 4096;
    if (first + 4096 > n) {
        for (int i = first + threadIdx.x; i < n; i += 256) c[i] = a[i] + b[i];
        return;
    }
    for (int i = first / 4 + threadIdx.x; i < first / 4 + 1024; i += 256) {
        Four x = ((const Four *)a)[i], y = ((const Four *)b)[i];
        ((Four *)c)[i] = {{x.v[0] + y.v[0], x.v[1] + y.v[1], x.v[2] + y.v[2], x.v[3] + y.v[3]}};
    }
}

void add_fast(const float *a, const float *b, float *c, int n)
{
    int threads = (n + 15) / 16;
    int blocks = (threads + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK;
    add<<<blocks, THREADS_PER_BLOCK>>>(a, b, c, n);

    CUDA_CHECK(cudaGetLastError());
}

float time_add(const float *a, const float *b, float *c, int n)
{
    float milliseconds = 0;
    add_fast(a, b, c, n);

    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));
    CUDA_CHECK(cudaEventRecord(start));
    add_fast(a, b, c, n);
    CUDA_CHECK(cudaEventRecord(stop));

    CUDA_CHECK(cudaEventSynchronize(stop));
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));

    return milliseconds;
}
