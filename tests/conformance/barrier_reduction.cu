// The textbook tree reduction and scan, with barriers in loops.
#include "show.h"

__global__ void sum(int *sums)
{
    __shared__ int partial[256];
    partial[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void scan(int *out)
{
    __shared__ int running[40];
    running[threadIdx.x] = threadIdx.x;
    for (int reach = 1; reach < blockDim.x; reach *= 2) {
        __syncthreads();
        int left = threadIdx.x >= reach ? running[threadIdx.x - reach] : 0;
        __syncthreads();
        running[threadIdx.x] += left;
    }
    out[threadIdx.x] = running[threadIdx.x];
}

int main()
{
    int *out = zeros<int>(40);
    sum<<<5, 256>>>(out);
    show_array("sums", " %d", out, 5);
    scan<<<1, 40>>>(out);
    show_array("scan", " %d", out, 40);
    cudaFree(out);
}
