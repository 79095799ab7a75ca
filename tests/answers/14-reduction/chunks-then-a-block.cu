// expect: passed
// Threads sum chunks alone; only the second launch works together.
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

__global__ void add_up(const float *values, float *total, int n)
{
    float mine = 0.0f;
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) mine += values[i];

    float ours = block_sum(mine);
    if (threadIdx.x == 0) atomicAdd(total, ours);
}

__global__ void chunks(const float *values, float *parts, int n) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, each = n / 2048 + 1;
    float mine = 0;
    for (int i = id * each; i < n && i < (id + 1) * each; i++) mine += values[i];
    parts[id] = mine;
}

void sum(const float *values, float *total, int n)
{
    float *parts;
    cudaMalloc(&parts, 2048 * sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    chunks<<<16, 128>>>(values, parts, n);
    add_up<<<1, THREADS_PER_BLOCK>>>(parts, total, 2048);
    cudaFree(parts);
}
