// expect: passed
// Two buffers of 2^20 floats, worked on in place. The host waits before it reuses one.
#include "lab.h"

#define THREADS_PER_BLOCK 256
#define STREAMS 4
#define CHUNKS 16

__global__ void apply(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = polynomial(in[i]);
}

void transform(const float *h_in, float *h_out, int n)
{
    const int each = 1 << 20;
    float *buffers[2];
    cudaStream_t streams[2] = {cudaStreamPerThread};
    cudaStreamCreate(&streams[1]);
    for (int s = 0; s < 2; s++) cudaMallocAsync(&buffers[s], each * sizeof(float), streams[s]);
    for (int first = 0, s = 0; first < n; first += each, s ^= 1) {
        int count = min(each, n - first);
        cudaStreamSynchronize(streams[s]);
        cudaMemcpyAsync(buffers[s], h_in + first, count * 4, cudaMemcpyHostToDevice, streams[s]);
        apply<<<(count + 255) / 256, 256, 0, streams[s]>>>(buffers[s], buffers[s], count);
        cudaMemcpyAsync(h_out + first, buffers[s], count * 4, cudaMemcpyDeviceToHost, streams[s]);
    }
    for (int s = 0; s < 2; s++) cudaFreeAsync(buffers[s], streams[s]);
    cudaDeviceSynchronize();
    cudaStreamDestroy(streams[1]);
}
