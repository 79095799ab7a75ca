// Shuffles carry every scalar type whole, and work among some of a warp's lanes.
#include "show.h"

template <class T> __device__ T warp_sum(T value)
{
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(~0u, value, offset);
    return value;
}

__global__ void sums()
{
    int lane = threadIdx.x % 32;
    float halves = warp_sum(lane * 0.5f);
    double fine = warp_sum(1 + lane * 1e-12);
    long long wide = warp_sum(-((long long)lane << 33));
    unsigned wrapped = warp_sum(0x10000001u);
    if (threadIdx.x == 32) printf("%g %.11f %lld %x\n", halves, fine, wide, wrapped);
}

__global__ void halves_apart(int *out)
{
    int lane = threadIdx.x;
    if (lane < 16)
        out[lane] = __shfl_xor_sync(0x0000ffff, lane, 1);
    else
        out[lane] = __shfl_sync(0xffff0000, lane * 10, 20);
}

int main()
{
    int *out = zeros<int>(32);
    sums<<<1, 64>>>();
    cudaDeviceSynchronize();
    halves_apart<<<1, 32>>>(out);
    show_array("halves", " %d", out, 32);
    cudaFree(out);
}
