// expect: passed
// All copies in, then all kernels, then all copies out. Only cudaFree waits.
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
    float *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, n * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&d_out, n * sizeof(float)));

    cudaStream_t streams[STREAMS];
    for (int s = 0; s < STREAMS; s++) CUDA_CHECK(cudaStreamCreate(&streams[s]));

    int each = (n + STREAMS - 1) / STREAMS;
    for (int stage = 0; stage < 3; stage++)
        for (int s = 0, first = 0; first < n; s++, first += each) {
            int count = min(each, n - first);
            if (stage == 0)
                cudaMemcpyAsync(d_in + first, h_in + first, count * 4, cudaMemcpyDefault, streams[s]);
            if (stage == 1)
                apply<<<(count + 255) / 256, 256, 0, streams[s]>>>(d_in + first, d_out + first, count);
            if (stage == 2)
                cudaMemcpyAsync(h_out + first, d_out + first, count * 4, cudaMemcpyDefault, streams[s]);
        }
    for (int s = 0; s < STREAMS; s++) cudaStreamDestroy(streams[s]);

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
}
