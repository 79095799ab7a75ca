// The built-in variables in three dimensions, and how threads are packed into warps.
#include "show.h"

__global__ void locate(int *places)
{
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    places[block * blockDim.x * blockDim.y * blockDim.z + thread] =
        blockIdx.z * 100000 + blockIdx.y * 10000 + blockIdx.x * 1000 + threadIdx.z * 100 +
        threadIdx.y * 10 + threadIdx.x;
}

__global__ void first_of_warp(int *firsts)
{
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int first = __shfl_sync(~0u, threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x, 0);
    if (thread % warpSize == 31) firsts[thread / warpSize] = first;
}

int main()
{
    int *out = zeros<int>(96);
    locate<<<dim3(2, 2, 2), dim3(3, 2, 2)>>>(out);
    show_array("places", " %06d", out, 96);
    first_of_warp<<<1, dim3(6, 4, 4)>>>(out);
    show_array("first thread of each warp", " %03d", out, 3);
    cudaFree(out);
}
