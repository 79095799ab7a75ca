// Lab 19, tuned: many short chunks, through one small buffer for each stream.
//
// Nothing overlaps the first upload or the last download, so chunks should be short. A stream does
// its work in order, so its next chunk can use the same buffer, and there is little to allocate.
#include "lab.h"

#define THREADS 256
#define STREAMS 3
#define LONGEST_CHUNK (1 << 21)

__global__ void apply(float *values, int n)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) values[i] = polynomial(values[i]);
}

void transform(const float *h_in, float *h_out, int n)
{
    int chunk = min((n - 1) / STREAMS + 1, LONGEST_CHUNK), chunks = (n - 1) / chunk + 1;
    float *d_buffers;
    CUDA_CHECK(cudaMalloc(&d_buffers, STREAMS * chunk * sizeof(float)));
    cudaStream_t streams[STREAMS];
    for (int s = 0; s < STREAMS; s++) CUDA_CHECK(cudaStreamCreate(&streams[s]));

    for (int i = 0; i < chunks; i++) {
        int first = i * chunk, count = min(chunk, n - first);
        size_t bytes = count * sizeof(float);
        cudaStream_t stream = streams[i % STREAMS];
        float *d_chunk = d_buffers + i % STREAMS * chunk;
        CUDA_CHECK(cudaMemcpyAsync(d_chunk, h_in + first, bytes, cudaMemcpyHostToDevice, stream));
        apply<<<(count - 1) / THREADS + 1, THREADS, 0, stream>>>(d_chunk, count);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpyAsync(h_out + first, d_chunk, bytes, cudaMemcpyDeviceToHost, stream));
    }

    for (int s = 0; s < STREAMS; s++) {
        CUDA_CHECK(cudaStreamSynchronize(streams[s]));
        CUDA_CHECK(cudaStreamDestroy(streams[s]));
    }
    CUDA_CHECK(cudaFree(d_buffers));
}
