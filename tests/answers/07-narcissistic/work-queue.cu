// expect: passed
// Threads take their next number from a counter.
#include "lab.h"
#include <stdio.h>
__device__ bool is(unsigned x)
{
    int d = 0;
    for (unsigned y = x; y; y /= 10) d++;
    unsigned long long s = 0;
    for (unsigned y = x; y; y /= 10) {
        unsigned long long p = 1;
        for (int k = 0; k < d; k++) p *= y % 10;
        s += p;
    }
    return s == x;
}
__device__ unsigned next;
__global__ void search(unsigned low, unsigned high)
{
    for (unsigned t; (t = atomicAdd(&next, 1)) < high - low;)
        if (is(low + t)) printf("%u\n", low + t);
}
void print_narcissistic(unsigned low, unsigned high)
{
    unsigned z = 0;
    cudaMemcpyToSymbol(next, &z, 4);
    search<<<8, 128>>>(low, high);
    cudaDeviceSynchronize();
}
