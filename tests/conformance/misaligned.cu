// A float4 must lie on a multiple of 16 bytes.
// findings: out-of-bounds
#include "show.h"

__global__ void copy(float4 *to, const float4 *from)
{
    *to = *from;
}

int main()
{
    float *data = zeros<float>(16);
    copy<<<1, 1>>>((float4 *)data, (float4 *)(data + 4));
    SHOW(cudaDeviceSynchronize());
    copy<<<1, 1>>>((float4 *)data, (float4 *)(data + 5));
    SHOW(cudaDeviceSynchronize());
    cudaFree(data);
}
