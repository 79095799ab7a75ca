// expect: passed
// Field by field, a tail by one thread, and the best of three timings.
#include "lab.h"

#define THREADS_PER_BLOCK 256

__global__ void add(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 *a4 = (const float4 *)a, *b4 = (const float4 *)b;
    float4 *c4 = (float4 *)c;
    if (4 * t + 3 < n) {
        c4[t].x = a4[t].x + b4[t].x;
        c4[t].y = a4[t].y + b4[t].y;
        c4[t].z = a4[t].z + b4[t].z;
        c4[t].w = a4[t].w + b4[t].w;
    } else {
        for (int i = 4 * t; i < n; i++) c[i] = a[i] + b[i];
    }
}

void add_fast(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n)
{
    int threads = (n + 3) / 4;
    int blocks = (threads + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK;
    add<<<blocks, THREADS_PER_BLOCK>>>(a, b, c, n);

    CUDA_CHECK(cudaGetLastError());
}

float time_add(const float *a, const float *b, float *c, int n)
{
    cudaEvent_t marks[4];
    for (int i = 0; i < 4; i++) {
        cudaEventCreate(&marks[i]);
        add_fast(a, b, c, n);
        cudaEventRecord(marks[i], 0);
    }
    cudaDeviceSynchronize();
    float best = 1e30f, time;
    for (int i = 0; i < 3; i++) {
        cudaEventElapsedTime(&time, marks[i], marks[i + 1]);
        if (time < best) best = time;
    }
    for (int i = 0; i < 4; i++) cudaEventDestroy(marks[i]);
    return best;
}
