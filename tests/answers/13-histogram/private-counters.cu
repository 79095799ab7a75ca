// expect: passed
// Each thread counts a long chunk in an array of its own, with no shared memory.
#include "lab.h"

__global__ void clear(unsigned *bins) { bins[blockIdx.x] = 0; }

__global__ void count(const unsigned char *bytes, unsigned *bins, int n) {
    unsigned counts[BINS] = {0};
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4096;
    for (int i = first; i < n && i < first + 4096; i++) counts[bytes[i]]++;
    for (int b = 0; b < BINS; b++)
        if (counts[b]) atomicAdd(bins + b, counts[b]);
}

void histogram(const unsigned char *bytes, unsigned *bins, int n) {
    clear<<<BINS, 1>>>(bins);
    count<<<n / (32 * 4096) + 1, 32>>>(bytes, bins, n);
}
