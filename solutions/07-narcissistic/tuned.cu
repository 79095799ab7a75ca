// Lab 07, tuned: one comparison a number.
//
// Cut a number into a head and a tail of three digits, and write P for the sum of powers. Then
//     P(head) + P(tail) == 1000 * head + tail   just when   P(head) - 1000 * head == tail - P(tail)
// A block works out the right side for all 1000 tails. Each thread works out the left side for one
// head, and looks for it among them.
#include <stdio.h>

#include "lab.h"

#define THREADS 256
#define TAILS 1000

typedef unsigned long long Wide;

__device__ Wide sum_of_powers(unsigned number, const Wide *powers)
{
    Wide sum = 0;
    for (unsigned rest = number; rest > 0; rest /= 10) sum += powers[rest % 10];
    return sum;
}

// From `first` to `last`, both included. All these numbers have the same count of digits.
__global__ void search(unsigned first, unsigned last, int digits)
{
    __shared__ Wide powers[10];
    __shared__ __align__(16) unsigned right[TAILS];
    if (threadIdx.x < 10) {
        Wide power = 1;
        for (int k = 0; k < digits; k++) power *= threadIdx.x;
        powers[threadIdx.x] = power;
    }
    __syncthreads();
    for (unsigned tail = threadIdx.x; tail < TAILS; tail += THREADS)
        right[tail] = tail - (unsigned)sum_of_powers(tail, powers);
    __syncthreads();

    unsigned head = first / TAILS + blockIdx.x * THREADS + threadIdx.x;
    if (head > last / TAILS) return;
    unsigned left = (unsigned)sum_of_powers(head, powers) - head * TAILS;
    bool seen = false;
#pragma unroll 40
    for (int tail = 0; tail < TAILS; tail++) seen |= right[tail] == left;
    if (!seen) return;

    // The two sides were cut to 32 bits, so a match is only a candidate.
    for (int tail = 0; tail < TAILS; tail += 4) {
        uint4 four = *(const uint4 *)&right[tail];
        if (four.x != left && four.y != left && four.z != left && four.w != left) continue;
        for (int k = 0; k < 4; k++) {
            Wide number = (Wide)head * TAILS + tail + k;
            if (number >= first && number <= last && sum_of_powers(number, powers) == number)
                printf("%u\n", (unsigned)number);
        }
    }
}

void print_narcissistic(unsigned low, unsigned high)
{
    Wide smallest = 1;
    for (int digits = 1; smallest < high; digits++, smallest *= 10) {
        Wide first = low > smallest ? low : smallest;
        Wide last = (high < 10 * smallest ? high : 10 * smallest) - 1;
        if (first > last) continue;
        unsigned heads = last / TAILS - first / TAILS + 1;
        search<<<(heads - 1) / THREADS + 1, THREADS>>>(first, last, digits);
        CUDA_CHECK(cudaGetLastError());
    }
    CUDA_CHECK(cudaDeviceSynchronize());
}
