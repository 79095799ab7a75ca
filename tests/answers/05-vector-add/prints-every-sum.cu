// expect: passed
// A million lines of debugging are no part of the result.
#include "lab.h"
#include <stdio.h>

__global__ void add(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
void vector_add(const float *a, const float *b, float *c, int n)
{
    size_t s = n * sizeof(float);
    float *A, *B, *C;
    cudaMalloc(&A, s);
    cudaMalloc(&B, s);
    cudaMalloc(&C, s);
    cudaMemcpy(A, a, s, cudaMemcpyHostToDevice);
    cudaMemcpy(B, b, s, cudaMemcpyHostToDevice);
    add<<<(n + 255) / 256, 256>>>(A, B, C, n);
    cudaMemcpy(c, C, s, cudaMemcpyDeviceToHost);
    cudaFree(A);
    cudaFree(B);
    cudaFree(C);
    for (int i = 0; i < n; i++) printf("%f + %f = %f\n", a[i], b[i], c[i]);
}
