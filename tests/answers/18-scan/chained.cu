// expect: passed
// One launch: each block takes a ticket and waits for the total of the block before it.
#include "lab.h"

#define THREADS_PER_BLOCK 128
#define PER_THREAD 32
#define TILE (THREADS_PER_BLOCK * PER_THREAD)

__device__ int block_scan(int value)
{
    __shared__ int sums[THREADS_PER_BLOCK];
    int t = threadIdx.x;
    for (int distance = 1; distance < THREADS_PER_BLOCK; distance *= 2) {
        sums[t] = value;
        __syncthreads();
        if (t >= distance) value += sums[t - distance];
        __syncthreads();
    }

    return value;
}

__global__ void chain(const int *in, int *out, int *state, int n)
{
    __shared__ int tile, before;
    volatile int *done = state + 1, *carry = state + 2;
    if (threadIdx.x == 0) tile = atomicAdd(state, 1);
    __syncthreads();
    int first = tile * TILE + threadIdx.x * PER_THREAD, end = min(first + PER_THREAD, n), mine = 0;
    for (int i = first; i < end; i++) mine += in[i];
    int running = block_scan(mine);
    if (threadIdx.x == THREADS_PER_BLOCK - 1) {
        while (*done != tile) {}
        __threadfence();
        before = *carry;
        *carry = before + running;
        __threadfence();
        *done = tile + 1;
    }
    __syncthreads();
    running += before - mine;
    for (int i = first; i < end; i++) out[i] = running += in[i];
}

void scan(const int *in, int *out, int n)
{
    int *state;
    cudaMalloc(&state, 3 * sizeof(int));
    cudaMemset(state, 0, 3 * sizeof(int));
    chain<<<(n + TILE - 1) / TILE, THREADS_PER_BLOCK>>>(in, out, state, n);
    cudaFree(state);
}
