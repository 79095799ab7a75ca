// expect: passed
// The arrays are padded with zeros to whole blocks, so no guard is needed.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, int n) {
    size_t bytes = n * sizeof(float);
    size_t padded = (n + 255) / 256 * 256 * sizeof(float);
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, padded);
    cudaMalloc(&d_b, padded);
    cudaMalloc(&d_c, padded);
    cudaMemset(d_a, 0, padded);
    cudaMemset(d_b, 0, padded);
    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
    add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
    cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
}
