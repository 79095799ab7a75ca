// expect: failed race
// score: 6.53
// says: writes it at line \d+.*put __syncthreads
// never says: atomicAdd
// The store is inside sincosf, and the writer reads the table later. That is no lost update.
#include "lab.h"

__global__ void rotate_token(float *x, int heads, int half, const int *position, float theta)
{
    __shared__ float sines[128], cosines[128];
    int i = threadIdx.x;
    if (i < half)
        sincosf((*position + blockIdx.x) * powf(theta, -1.0f * i / half), &sines[i], &cosines[i]);
    for (int pair = threadIdx.x; pair < heads * half; pair += blockDim.x) {
        i = pair % half;
        float *head = x + (blockIdx.x * heads + pair / half) * 2 * half;
        float a = head[i], b = head[i + half];
        head[i] = a * cosines[i] - b * sines[i];
        head[i + half] = a * sines[i] + b * cosines[i];
    }
}

void rope(float *x, int tokens, int heads, int head_size, const int *position, float theta,
          cudaStream_t stream)
{
    rotate_token<<<tokens, 128, 0, stream>>>(x, heads, head_size / 2, position, theta);
    CUDA_CHECK(cudaGetLastError());
}
