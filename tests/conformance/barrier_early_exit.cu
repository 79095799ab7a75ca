// Threads that have returned do not hold up a barrier.
#include "show.h"

__global__ void reverse(int *out, int n)
{
    __shared__ int values[128];
    if (threadIdx.x >= n) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = values[n - 1 - threadIdx.x];
}

int main()
{
    int *out = zeros<int>(40);
    reverse<<<1, 128>>>(out, 40);
    SHOW(cudaDeviceSynchronize());
    show_array("reversed", " %d", out, 40);
    cudaFree(out);
}
