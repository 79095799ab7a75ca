// A histogram in shared memory, and a float maximum built from atomicCAS.
#include "show.h"

__device__ void raise_to(float *greatest, float value)
{
    int *bits = (int *)greatest, seen = *bits, expected;
    do {
        expected = seen;
        seen = atomicCAS(bits, expected, __float_as_int(fmaxf(value, __int_as_float(expected))));
    } while (seen != expected);
}

__global__ void survey(unsigned *bins, float *totals)
{
    __shared__ unsigned own[8];
    int value = (blockIdx.x * blockDim.x + threadIdx.x) * 37 % 1001;
    if (threadIdx.x < 8) own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&own[value * value % 7], 1);
    __syncthreads();
    if (threadIdx.x < 8) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
    atomicAdd(&totals[0], value * 0.25f);
    raise_to(&totals[1], value * 0.5f);
}

int main()
{
    unsigned *bins = zeros<unsigned>(8);
    float *totals = zeros<float>(2);
    survey<<<9, 100>>>(bins, totals);
    show_array("bins", " %u", bins, 8);
    show_array("sum and maximum", " %.2f", totals, 2);
    cudaFree(bins);
    cudaFree(totals);
}
