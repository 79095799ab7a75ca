// __syncwarp orders the shared memory of one warp.
#include "show.h"

__global__ void sum(int *sums)
{
    __shared__ int partial[96];
    int thread = threadIdx.x, lane = thread % 32;
    partial[thread] = thread * thread;
    for (int stride = 16; stride > 0; stride /= 2) {
        __syncwarp();
        if (lane < stride) partial[thread] += partial[thread + stride];
    }
    if (lane == 0) sums[thread / 32] = partial[thread];
}

int main()
{
    int *sums = zeros<int>(3);
    sum<<<1, 96>>>(sums);
    show_array("sums", " %d", sums, 3);
    cudaFree(sums);
}
