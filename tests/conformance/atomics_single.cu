// What each atomic returns and what it leaves.
#include "show.h"

#define TRY(format, cell, start, call)                                                             \
    do {                                                                                           \
        *cell = start;                                                                             \
        auto old = call;                                                                           \
        printf("%s: " format " -> " format "\n", #call, old, *cell);                               \
    } while (0)

__device__ int ints[1];
__device__ unsigned words[1];
__device__ long long longs[1];
__device__ unsigned long long wides[1];
__device__ float floats[1];
__device__ double doubles[1];

__global__ void run()
{
    TRY("%d", ints, 2147483647, atomicAdd(ints, 1));
    TRY("%d", ints, 5, atomicSub(ints, 7));
    TRY("%d", ints, 5, atomicExch(ints, -1));
    TRY("%d", ints, 5, atomicMin(ints, -1));
    TRY("%d", ints, 5, atomicMax(ints, -1));
    TRY("%d", ints, 5, atomicCAS(ints, 5, 9));
    TRY("%d", ints, 5, atomicCAS(ints, 4, 9));
    TRY("%d", ints, 12, atomicAnd(ints, 10));
    TRY("%d", ints, 12, atomicOr(ints, 10));
    TRY("%d", ints, 12, atomicXor(ints, 10));
    TRY("%d", ints, 1, atomicAdd_block(ints, 2));
    TRY("%d", ints, 1, atomicAdd_system(ints, 2));
    TRY("%u", words, 5, atomicAdd(words, 1));
    TRY("%u", words, 5, atomicSub(words, 7));
    TRY("%u", words, 5, atomicMax(words, ~0u));
    TRY("%u", words, 4, atomicInc(words, 5));
    TRY("%u", words, 5, atomicInc(words, 5));
    TRY("%u", words, 9, atomicInc(words, 5));
    TRY("%u", words, 5, atomicDec(words, 5));
    TRY("%u", words, 0, atomicDec(words, 5));
    TRY("%u", words, 9, atomicDec(words, 5));
    TRY("%lld", longs, 5, atomicMin(longs, -5000000000LL));
    TRY("%llu", wides, 0xffffffff, atomicAdd(wides, 1));
    TRY("%llu", wides, 5, atomicMax(wides, ~0ULL));
    TRY("%llu", wides, 5, atomicCAS(wides, 5, 1ULL << 40));
    TRY("%g", floats, 1.5f, atomicAdd(floats, 2));
    TRY("%g", floats, 1.5f, atomicExch(floats, -0.25f));
    TRY("%.12f", doubles, 1, atomicAdd(doubles, 1e-12));
}

int main()
{
    run<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
}
