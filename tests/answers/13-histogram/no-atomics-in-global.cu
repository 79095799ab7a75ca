// expect: passed
// Blocks of 64 read words, and write their counters out. The host adds those up.
#include "lab.h"

#define BLOCKS 40

__global__ void count(const unsigned char *bytes, unsigned *parts, int n) {
    extern __shared__ unsigned counts[];
    for (int b = threadIdx.x; b < BINS; b += 64) counts[b] = 0;
    __syncthreads();
    int id = blockIdx.x * 64 + threadIdx.x;
    for (int i = id; i < n / 4; i += BLOCKS * 64) {
        unsigned word = ((const unsigned *)bytes)[i];
        for (int k = 0; k < 32; k += 8) atomicInc(&counts[word >> k & 255], ~0u);
    }
    if (id < n % 4) atomicInc(&counts[bytes[n - 1 - id]], ~0u);
    __syncthreads();
    for (int b = threadIdx.x; b < BINS; b += 64) parts[blockIdx.x * BINS + b] = counts[b];
}

void histogram(const unsigned char *bytes, unsigned *bins, int n) {
    unsigned *parts, sums[BINS] = {0};
    cudaMallocManaged(&parts, BLOCKS * sizeof sums);
    count<<<BLOCKS, 64, sizeof sums>>>(bytes, parts, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < BLOCKS * BINS; i++) sums[i % BINS] += parts[i];
    cudaMemcpy(bins, sums, sizeof sums, cudaMemcpyHostToDevice);
    cudaFree(parts);
}
