// Allocation, host functions and copies of ordinary host memory, all in a stream's order.
#include "show.h"

__global__ void increase(int *value)
{
    ++*value;
}

static void CUDART_CB triple(void *value)
{
    *(int *)value *= 3;
}

int main()
{
    int *device, *pinned, plain = 4;
    cudaStream_t stream;
    cudaMallocHost(&pinned, 4);
    SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    SHOW(cudaMallocAsync(&device, 4, stream));
    SHOW(cudaMemcpyAsync(device, &plain, 4, cudaMemcpyHostToDevice, stream));
    increase<<<1, 1, 0, stream>>>(device);
    cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
    SHOW(cudaLaunchHostFunc(stream, triple, pinned));
    cudaMemcpyAsync(device, pinned, 4, cudaMemcpyHostToDevice, stream);
    increase<<<1, 1, 0, stream>>>(device);
    cudaMemcpyAsync(&plain, device, 4, cudaMemcpyDeviceToHost, stream);
    SHOW(cudaFreeAsync(device, stream));
    SHOW(cudaStreamSynchronize(stream));
    printf("%d %d\n", *pinned, plain);
    cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
}
