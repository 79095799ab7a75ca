// Shuffles, votes, counting barriers and atomics, each against its formula.
#include <assert.h>
#include <stdio.h>

#define ALL 0xffffffffu

__global__ void exchange()
{
    int thread = threadIdx.y * blockDim.x + threadIdx.x, lane = thread % warpSize;
    for (int width = 2; width <= 32; width *= 4) {
        int base = lane / width * width, place = lane % width;
        assert(__shfl_sync(ALL, lane, 35, width) == base + 35 % width);
        assert(__shfl_sync(ALL, lane, -1, width) == base + width - 1);
        assert(__shfl_up_sync(ALL, lane, 3, width) == (place >= 3 ? lane - 3 : lane));
        assert(__shfl_down_sync(ALL, lane, 3, width) == (place + 3 < width ? lane + 3 : lane));
        assert(__shfl_xor_sync(ALL, lane, 4, width) == (width > 4 || lane & 4 ? lane ^ 4 : lane));
    }
    assert(__shfl_xor_sync(ALL, lane + 0.25, 1) == (lane ^ 1) + 0.25);
    assert(__shfl_sync(ALL, (long long)lane << 40, 3) == 3LL << 40);
    assert(__shfl_sync(ALL, (short)-lane, 3) == -3);

    assert(__ballot_sync(ALL, lane & 2) == 0xcccccccc);
    assert(__any_sync(ALL, lane == 31) && !__any_sync(ALL, 0));
    assert(__all_sync(ALL, lane + 1) && !__all_sync(ALL, lane));
    assert(__uni_sync(ALL, 0) && __uni_sync(ALL, lane + 1) && !__uni_sync(ALL, lane));
    if (lane < 8) assert(__ballot_sync(0xff, 1) == 0xff && __all_sync(0xff, 1));
    int all_equal;
    assert(__match_any_sync(ALL, lane / 8) == 0xffu << lane / 8 * 8);
    assert(__match_all_sync(ALL, 1.5f, &all_equal) == ALL && all_equal);
    assert(__match_all_sync(ALL, lane, &all_equal) == 0 && !all_equal);
    assert(__reduce_add_sync(ALL, lane) == 496 && __reduce_min_sync(ALL, lane - 5) == -5);
    assert(__reduce_max_sync(ALL, lane - 5u) == ALL && __reduce_xor_sync(ALL, 1u << lane) == ALL);

    assert(__syncthreads_count(thread < 40) == 40);
    assert(__syncthreads_and(thread + 1) && !__syncthreads_and(thread));
    assert(__syncthreads_or(thread == 63) && !__syncthreads_or(0));
}

struct Totals {
    int sum, least, swapped;
    unsigned up, down, bits;
    unsigned long long wide;
    float single;
    double twice;
};

__global__ void accumulate(Totals *totals, const int *one)
{
    int thread = threadIdx.x;
    atomicAdd(&totals->sum, 3 * __ldg(one));
    atomicSub_system(&totals->sum, 1);
    atomicMin(&totals->least, 5 - thread);
    if (atomicCAS(&totals->swapped, 0, 1) == 0) atomicAdd(&totals->sum, 1000);
    atomicInc(&totals->up, 6);
    atomicDec(&totals->down, 6);
    atomicXor_block(&totals->bits, 1u << thread);
    atomicMax(&totals->wide, 1ULL << (thread + 30));
    atomicAdd(&totals->single, 1);
    atomicAdd(&totals->twice, 0.5);
}

int main()
{
    Totals *totals;
    int *one;
    cudaMallocManaged(&totals, sizeof *totals);
    cudaMallocManaged(&one, sizeof *one);
    *totals = {};
    *one = 1;
    exchange<<<2, dim3(16, 4)>>>();
    accumulate<<<1, 10>>>(totals, one);
    assert(cudaDeviceSynchronize() == cudaSuccess);
    assert(totals->sum == 1020 && totals->least == -4 && totals->up == 3 && totals->down == 4);
    assert(totals->bits == 0x3ff && totals->wide == 1ULL << 39);
    assert(totals->single == 10 && totals->twice == 5);
    cudaFree(totals);
    cudaFree(one);
    puts("ok");
}
