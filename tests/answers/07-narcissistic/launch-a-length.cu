// expect: passed
// Each count of digits has its own launch, and the host prints a heading.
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

__global__ void search(unsigned low, unsigned high) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < high - low && is_narcissistic(low + i)) printf("%u\n", low + i);
}

void print_narcissistic(unsigned low, unsigned high) {
    printf("Searching from %u to %u\n", low, high);
    for (unsigned long long start = 1; start < high; start *= 10) {
        unsigned long long from = start > low ? start : low, to = start * 10 < high ? start * 10 : high;
        if (from < to) search<<<(to - from + 127) / 128, 128>>>(from, to);
    }
    cudaDeviceSynchronize();
}
