// Work in one stream runs in order, and the default stream waits for ordinary streams.
#include "show.h"

__global__ void append(int *values, int digit)
{
    values[threadIdx.x] = values[threadIdx.x] * 10 + digit;
}

int main()
{
    int *host, *device = zeros<int>(4);
    cudaStream_t streams[2];
    cudaMallocHost(&host, 4 * sizeof(int));
    for (int i = 0; i < 4; i++) host[i] = i + 1;
    for (int i = 0; i < 2; i++) {
        SHOW(cudaStreamCreate(&streams[i]));
        cudaMemcpyAsync(device + 2 * i, host + 2 * i, 8, cudaMemcpyHostToDevice, streams[i]);
        append<<<1, 2, 0, streams[i]>>>(device + 2 * i, 5 + i);
    }
    append<<<1, 4>>>(device, 7);
    for (int i = 0; i < 2; i++) {
        append<<<1, 2, 0, streams[i]>>>(device + 2 * i, 8);
        cudaMemcpyAsync(host + 2 * i, device + 2 * i, 8, cudaMemcpyDeviceToHost, streams[i]);
    }
    SHOW(cudaStreamSynchronize(streams[0]));
    SHOW(cudaStreamQuery(streams[0]));
    printf("%d %d\n", host[0], host[1]);
    while (cudaStreamQuery(streams[1]) == cudaErrorNotReady) continue;
    printf("%d %d\n", host[2], host[3]);
    PEEK(cudaGetLastError());
    for (cudaStream_t stream : streams) SHOW(cudaStreamDestroy(stream));
    cudaFreeHost(host);
    cudaFree(device);
}
