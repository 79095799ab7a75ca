// Lab 07: many threads search a range for numbers such as 153 = 1*1*1 + 5*5*5 + 3*3*3.
#include <stdio.h>

#include "lab.h"

#define THREADS_PER_BLOCK 256

__device__ int count_digits(unsigned number)
{
    int digits = 0;
    for (unsigned rest = number; rest > 0; rest /= 10) digits++;

    return digits;
}

__device__ unsigned long long sum_of_powers(unsigned number, int exponent)
{
    unsigned long long sum = 0;
    for (unsigned rest = number; rest > 0; rest /= 10) {
        unsigned long long power = 1;
        for (int k = 0; k < exponent; k++) power *= rest % 10;
        sum += power;
    }

    return sum;
}

__global__ void search(unsigned low, unsigned high)
{
    // The guard compares offsets, because low + offset could wrap round to a small number.
    unsigned offset = blockIdx.x * blockDim.x + threadIdx.x;
    if (offset >= high - low) return;
    unsigned number = low + offset;

    if (sum_of_powers(number, count_digits(number)) == number) printf("%u\n", number);
}

void print_narcissistic(unsigned low, unsigned high)
{
    // This way of rounding up cannot wrap, however long the range is.
    unsigned blocks = (high - low - 1) / THREADS_PER_BLOCK + 1;
    search<<<blocks, THREADS_PER_BLOCK>>>(low, high);

    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}
