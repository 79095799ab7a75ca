// Lab 12, tuned: much like the solution, which already keeps memory fully busy.
#include "lab.h"

#define THREADS 256

// __restrict__ promises that the arrays do not overlap, so a and b may be loaded as read-only.
__global__ void add(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c,
                    int n)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n / 4) {
        float4 x = ((const float4 *)a)[i], y = ((const float4 *)b)[i];
        ((float4 *)c)[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    }
    if (i < n % 4) {
        int last = n / 4 * 4 + i;
        c[last] = a[last] + b[last];
    }
}

void add_fast(const float *a, const float *b, float *c, int n)
{
    add<<<(n - 1) / (4 * THREADS) + 1, THREADS>>>(a, b, c, n);
    CUDA_CHECK(cudaGetLastError());
}

float time_add(const float *a, const float *b, float *c, int n)
{
    add_fast(a, b, c, n); // a warm-up: the first launch also loads the kernel
    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));
    CUDA_CHECK(cudaEventRecord(start));
    add_fast(a, b, c, n);
    CUDA_CHECK(cudaEventRecord(stop));
    CUDA_CHECK(cudaEventSynchronize(stop));

    float milliseconds;
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
    return milliseconds;
}
