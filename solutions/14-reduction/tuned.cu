// Lab 14, tuned: most of the adding happens in registers, with many wide loads under way at once.
#include "lab.h"

#define THREADS 512
#define LOADS 8 // of a float4, for each thread
#define LANES 32

// Lane 0 gets the sum.
__device__ float warp_sum(float value)
{
    for (int step = LANES / 2; step > 0; step /= 2)
        value += __shfl_down_sync(0xffffffff, value, step);
    return value;
}

__global__ void add_up(const float *__restrict__ values, float *total, int n)
{
    float mine = 0;
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int i = (blockIdx.x * LOADS + k) * THREADS + threadIdx.x;
        float4 four = i < n / 4 ? ((const float4 *)values)[i] : make_float4(0, 0, 0, 0);
        mine += (four.x + four.y) + (four.z + four.w);
    }
    if (blockIdx.x == 0 && (int)threadIdx.x < n % 4) mine += values[n / 4 * 4 + threadIdx.x];

    __shared__ float of_warp[THREADS / LANES];
    mine = warp_sum(mine);
    if (threadIdx.x % LANES == 0) of_warp[threadIdx.x / LANES] = mine;
    __syncthreads();
    if (threadIdx.x >= LANES) return;
    mine = warp_sum(threadIdx.x < THREADS / LANES ? of_warp[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(total, mine);
}

void sum(const float *values, float *total, int n)
{
    CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof *total));
    add_up<<<(n - 1) / (4 * LOADS * THREADS) + 1, THREADS>>>(values, total, n);
    CUDA_CHECK(cudaGetLastError());
}
