// Lab 07: many threads search a range for numbers such as 153 = 1*1*1 + 5*5*5 + 3*3*3.
#include <stdio.h>

#include "lab.h"

#define THREADS_PER_BLOCK 256

__device__ int count_digits(unsigned number)
{
    int digits = 0;
    // TODO 1: Count the decimal digits of `number`. (1 line)

    return digits;
}

__device__ unsigned long long sum_of_powers(unsigned number, int exponent)
{
    unsigned long long sum = 0;
    // TODO 2: Add up the digits of `number`, each raised to `exponent`, without pow. (5 lines)

    return sum;
}

__global__ void search(unsigned low, unsigned high)
{
    // TODO 3: Find this thread's number. A spare thread must stop, even when `high` is the
    // largest unsigned. (3 lines)

    // TODO 4: If the number is narcissistic, print it on a line of its own. (1 line)
}

void print_narcissistic(unsigned low, unsigned high)
{
    // TODO 5: Launch a thread for each number from low to high - 1. (2 lines)

    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}
