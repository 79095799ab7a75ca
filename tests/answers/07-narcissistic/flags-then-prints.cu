// expect: passed
// Threads set flags; then one thread prints in order.
#include <stdio.h>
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

__global__ void report(unsigned low, unsigned high, const char *flags) {
    for (unsigned i = 0; i < high - low; i++)
        if (flags[i]) printf("%u\n", low + i);
}

__global__ void search(unsigned low, unsigned high, char *flags) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < high - low && is_narcissistic(low + i)) flags[i] = 1;
}

void print_narcissistic(unsigned low, unsigned high) {
    char *flags;
    cudaMalloc(&flags, high - low);
    cudaMemset(flags, 0, high - low);
    search<<<(high - low) / 256 + 1, 256>>>(low, high, flags);
    report<<<1, 1>>>(low, high, flags);
    cudaDeviceSynchronize();
    cudaFree(flags);
}
