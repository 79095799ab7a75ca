// Lab 19: a round trip in chunks, so that copying in, computing and copying out overlap.
#include "lab.h"

#define THREADS_PER_BLOCK 256
#define STREAMS 4
#define CHUNKS 16

__global__ void apply(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = polynomial(in[i]);
}

// h_in and h_out are in the host's memory, and pinned.
void transform(const float *h_in, float *h_out, int n)
{
    float *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, n * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&d_out, n * sizeof(float)));

    // TODO 1: Create STREAMS streams. (2 lines)

    int per_chunk = (n + CHUNKS - 1) / CHUNKS;
    for (int chunk = 0; chunk * per_chunk < n; chunk++) {
        // TODO 2: Find the chunk's first element, its length in elements and in bytes, and its
        // stream. The last chunk may be short. (4 lines)

        // TODO 3: Queue the chunk's copy in, its kernel and its copy out in that stream. Wait for
        // none of them. (7 lines)
    }

    // TODO 4: Wait for each stream, and destroy it. (4 lines)

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
}
