// expect: passed
// Small device arrays are used again for each batch.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, int n) {
    size_t bytes = n * sizeof(float);
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, 10000 * sizeof(float));
    cudaMalloc(&d_b, 10000 * sizeof(float));
    cudaMalloc(&d_c, 10000 * sizeof(float));
    for (int first = 0; first < n; first += 10000) {
        int count = n - first < 10000 ? n - first : 10000;
        bytes = count * sizeof(float);
        cudaMemcpy(d_a, a + first, bytes, cudaMemcpyHostToDevice);
        cudaMemcpy(d_b, b + first, bytes, cudaMemcpyHostToDevice);
        add<<<40, 250>>>(d_a, d_b, d_c, count);
        cudaMemcpy(c + first, d_c, bytes, cudaMemcpyDeviceToHost);
    }
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
}
