// expect: passed
// The host fills a table of powers in constant memory.
#include <stdio.h>
#include "lab.h"

__constant__ unsigned long long powers[11][10];

__device__ bool is_narcissistic(unsigned number) {
    int digits = 0;
    unsigned long long sum = 0;
    for (unsigned rest = number; rest; rest /= 10) digits++;
    for (unsigned rest = number; rest; rest /= 10) sum += powers[digits][rest % 10];
    return sum == number;
}

__global__ void search(unsigned low, unsigned high) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < high - low && is_narcissistic(low + i)) printf("%u\n", low + i);
}

void print_narcissistic(unsigned low, unsigned high) {
    unsigned long long table[11][10];
    for (int k = 0; k <= 10; k++)
        for (int d = 0; d < 10; d++) table[k][d] = k ? table[k - 1][d] * d : 1;
    cudaMemcpyToSymbol(powers, table, sizeof table);
    search<<<(high - low) / 256 + 1, 256>>>(low, high);
    cudaDeviceSynchronize();
}
