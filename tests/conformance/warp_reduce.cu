// The warp's own reductions, and the mask of the lanes that a short warp has.
#include "show.h"

__global__ void reduce()
{
    unsigned present = __activemask();
    int value = 7 - (int)threadIdx.x * 3;
    unsigned bits = value;
    int sum = __reduce_add_sync(present, value);
    int least = __reduce_min_sync(present, value), greatest = __reduce_max_sync(present, value);
    unsigned least_bits = __reduce_min_sync(present, bits),
             all = __reduce_and_sync(present, bits | 6);
    unsigned any = __reduce_or_sync(present, bits & 0xf0f), odd = __reduce_xor_sync(present, bits);
    if (threadIdx.x == 0)
        printf("%x: %d %d %d, %x %x %x %x\n", present, sum, least, greatest, least_bits, all, any,
               odd);
}

int main()
{
    reduce<<<1, 32>>>();
    reduce<<<1, 5>>>();
    SHOW(cudaDeviceSynchronize());
}
