// expect: passed
// Threads sum chunks, the host scans the sums, and threads scan their chunks.
#include "lab.h"

#define THREADS 1024

__global__ void walk(const int *in, int *out, int *sums, int n) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, each = n / THREADS + 1;
    int running = out ? sums[id] : 0;
    for (int i = id * each; i < n && i < (id + 1) * each; i++) {
        running += in[i];
        if (out) out[i] = running;
    }
    sums[id] = running;
}

void scan(const int *in, int *out, int n) {
    int *sums, before = 0;
    cudaMallocManaged(&sums, THREADS * sizeof(int));
    walk<<<THREADS / 32, 32>>>(in, NULL, sums, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < THREADS; i++) {
        int own = sums[i];
        sums[i] = before;
        before += own;
    }
    walk<<<THREADS / 32, 32>>>(in, out, sums, n);
    cudaFree(sums);
}
