// A fence and an atomic counter hand every block's result to whichever block finishes last.
#include "show.h"

__device__ unsigned finished;

__global__ void total(volatile int *parts, int *sum)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x * blockIdx.x;
        __threadfence();
        is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x) atomicAdd(sum, parts[threadIdx.x]);
}

int main()
{
    int *parts = zeros<int>(20), *sum = zeros<int>(1);
    for (int round = 0; round < 2; round++) {
        total<<<20, 64>>>(parts, sum);
        show_array("sum", " %d", sum, 1);
    }
    cudaFree(parts);
    cudaFree(sum);
}
