// A group's copies to shared memory: by bytes and by elements, at many alignments, and in batches.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <stdio.h>

namespace cg = cooperative_groups;

enum { COUNT = 200 };

__device__ __align__(16) unsigned char bytes[COUNT];
__device__ int numbers[COUNT], copied[COUNT];

__global__ void fill()
{
    bytes[threadIdx.x] = numbers[threadIdx.x] = threadIdx.x;
}

__global__ void copy_bytes(int to, int from, int length)
{
    __shared__ __align__(16) unsigned char tile[COUNT];
    auto block = cg::this_thread_block();
    for (int i = threadIdx.x; i < COUNT; i += blockDim.x) tile[i] = 255;
    block.sync();
    cg::memcpy_async(block, tile + to, bytes + from, length);
    cg::wait(block);
    for (int i = threadIdx.x; i < COUNT; i += blockDim.x)
        assert(tile[i] == (i >= to && i < to + length ? i - to + from : 255));
}

__global__ void copy_in_batches()
{
    __shared__ int first[50], second[70];
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::memcpy_async(warp, first, 50, numbers, COUNT);
    cg::memcpy_async(warp, second, numbers + 50, sizeof second);
    cg::wait_prior<1>(warp);
    assert(first[49 - threadIdx.x] == 49 - threadIdx.x);
    cg::wait(warp);
    cg::memcpy_async(warp, copied, second, sizeof second); // the other way is a plain copy
    cg::wait(warp);
    assert(copied[69 - threadIdx.x] == 119 - threadIdx.x);
}

int main()
{
    fill<<<1, COUNT>>>();
    for (int to = 0; to < 16; to++)
        for (int from = 0; from < 16; from += 3)
            for (int length = 4; length < 150; length += 48)
                if ((to ^ from) % 4 != 2 || from % 2 == 0) // findings/groups.cu has the others
                    copy_bytes<<<1, 32>>>(to, from, length);
    copy_in_batches<<<1, 32>>>();
    assert(cudaDeviceSynchronize() == cudaSuccess);
    puts("ok");
}
