// cudaLaunchKernelEx, in a program that has no other kind of launch.
#include <assert.h>
#include <stdio.h>

template <class Type> __global__ void add(Type *sum, const Type step)
{
    extern __shared__ int ranks[];
    ranks[threadIdx.x] = threadIdx.x;
    __syncthreads();
    atomicAdd(sum, step * ranks[blockDim.x - 1 - threadIdx.x]);
}

__global__ void nothing()
{
}

int main()
{
    float *sum;
    cudaMallocManaged(&sum, sizeof *sum);
    *sum = 0;
    cudaLaunchConfig_t launch = {};
    launch.gridDim = dim3(3, 2), launch.blockDim = 4, launch.dynamicSmemBytes = 4 * sizeof(int);
    cudaStreamCreate(&launch.stream);
    assert(cudaLaunchKernelEx(&launch, add<float>, sum, 2) == cudaSuccess); // 2 becomes a float
    assert(cudaLaunchKernelEx(&launch, nothing) == cudaSuccess);
    assert(cudaStreamSynchronize(launch.stream) == cudaSuccess && *sum == 6 * 2 * (1 + 2 + 3));
    cudaStreamDestroy(launch.stream);
    cudaFree(sum);
    puts("ok");
}
