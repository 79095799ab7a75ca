// expect: passed
// A grid-stride loop with cache hints, a kernel for the tail, and the mean of ten rounds.
#include "lab.h"

#define THREADS_PER_BLOCK 256

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = t; i < n / 4; i += gridDim.x * blockDim.x) {
        float4 x = __ldg((const float4 *)a + i), y = __ldcs((const float4 *)b + i);
        __stcs((float4 *)c + i, make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w));
    }
}

__global__ void tail(const float *a, const float *b, float *c)
{
    c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

void add_fast(const float *a, const float *b, float *c, int n)
{
    add<<<7, 96>>>(a, b, c, n);
    int done = n & ~3;
    if (done < n) tail<<<1, n - done>>>(a + done, b + done, c + done);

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
    for (int i = 0; i < 10; i++) add_fast(a, b, c, n);
    CUDA_CHECK(cudaEventRecord(stop));

    CUDA_CHECK(cudaEventSynchronize(stop));
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));

    return milliseconds / 10;
}
