// expect: passed
// Threads collect the finds; the host sorts them, and a kernel prints them.
#include <stdio.h>
#include <stdlib.h>
#include "lab.h"

__host__ __device__ bool is_narcissistic(unsigned number) {
    int digits = 0;
    for (unsigned rest = number; rest; rest /= 10) digits++;
    unsigned long long sum = 0;
    for (unsigned rest = number; rest; rest /= 10) {
        unsigned long long power = 1;
        for (int k = 0; k < digits; k++) power *= rest % 10;
        sum += power;
    }
    return sum == number;
}

__global__ void report(const unsigned *found) {
    for (unsigned i = 1; i <= found[0]; i++) printf("%u\n", found[i]);
}

static int order(const void *left, const void *right) {
    return *(const unsigned *)left < *(const unsigned *)right ? -1 : 1;
}

__global__ void search(unsigned low, unsigned high, unsigned *found) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < high - low && is_narcissistic(low + i)) found[1 + atomicAdd(found, 1)] = low + i;
}

void print_narcissistic(unsigned low, unsigned high) {
    unsigned found[64], *d_found;
    cudaMalloc(&d_found, sizeof found);
    cudaMemset(d_found, 0, sizeof found);
    search<<<(high - low) / 256 + 1, 256>>>(low, high, d_found);
    cudaMemcpy(found, d_found, sizeof found, cudaMemcpyDeviceToHost);
    qsort(found + 1, found[0], sizeof *found, order);
    cudaMemcpy(d_found, found, sizeof found, cudaMemcpyHostToDevice);
    report<<<1, 1>>>(d_found);
    cudaDeviceSynchronize();
    cudaFree(d_found);
}
