// expect: passed
// The sums come back in two uneven pieces, to an array that the host then moves.
#include <stdlib.h>
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, int n) {
    size_t bytes = n * sizeof(float);
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_c, bytes);
    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
    add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
    char *h_c = (char *)malloc(bytes);
    size_t half = bytes / 2;
    cudaMemcpy(h_c + half, (char *)d_c + half, bytes - half, cudaMemcpyDeviceToHost);
    cudaMemcpy(h_c, d_c, half, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++) c[i] = ((float *)h_c)[i];
    free(h_c);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
}
