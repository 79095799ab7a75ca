// expect: passed
// The host uploads the numbers to test.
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

__global__ void search(unsigned low, unsigned high, const unsigned *numbers) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < high - low && is_narcissistic(numbers[i])) printf("%u\n", numbers[i]);
}

void print_narcissistic(unsigned low, unsigned high) {
    unsigned *numbers;
    cudaMallocManaged(&numbers, (high - low) * sizeof *numbers);
    for (unsigned i = 0; i < high - low; i++) numbers[i] = low + i;
    search<<<(high - low) / 256 + 1, 256>>>(low, high, numbers);
    cudaDeviceSynchronize();
    cudaFree(numbers);
}
