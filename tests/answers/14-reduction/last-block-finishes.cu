// expect: passed
// One launch: the block that finishes last adds the others' sums.
#include "lab.h"

#define THREADS_PER_BLOCK 256
#define VALUES_PER_THREAD 32
#define WARP 32
#define WARPS_PER_BLOCK (THREADS_PER_BLOCK / WARP)
#define ALL_LANES 0xffffffff

__device__ float warp_sum(float value)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(ALL_LANES, value, distance);

    return value;
}

__device__ float block_sum(float value)
{
    __shared__ float warp_sums[WARPS_PER_BLOCK];
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    value = warp_sum(value);
    if (lane == 0) warp_sums[warp] = value;

    __syncthreads();
    if (warp == 0) value = warp_sum(lane < WARPS_PER_BLOCK ? warp_sums[lane] : 0.0f);

    return value;
}

__device__ volatile float parts[64];
__device__ unsigned finished;

__global__ void add_up(const float *values, float *total, int n)
{
    float mine = 0.0f;
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) mine += values[i];

    float ours = block_sum(mine);
    if (threadIdx.x != 0) return;
    parts[blockIdx.x] = ours;
    __threadfence();
    if (atomicAdd(&finished, 1) != gridDim.x - 1) return;
    __threadfence();
    float all = 0;
    for (int b = 0; b < gridDim.x; b++) all += parts[b];
    *total = all;
    finished = 0;
}

void sum(const float *values, float *total, int n)
{
    add_up<<<min(64, n / 256 + 1), THREADS_PER_BLOCK>>>(values, total, n);
    CUDA_CHECK(cudaGetLastError());
}
