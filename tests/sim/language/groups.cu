// A tile that is the whole block, and one member that acts for its group.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <stdio.h>

namespace cg = cooperative_groups;

__global__ void whole_block()
{
    __shared__ int calls;
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<128>(block);
    auto warp = cg::tiled_partition<32>(tile);
    int rank = block.thread_rank();
    assert(tile.thread_rank() == rank && tile.size() == 128 && tile.meta_group_size() == 1);
    assert(warp.meta_group_rank() == rank / 32 && warp.meta_group_size() == 4);
    for (int turn = 0; turn < 3; turn++)
        assert(cg::reduce(tile, rank + turn, cg::plus<int>()) == 127 * 64 + 128 * turn);
    assert(cg::reduce(tile, rank % 100 * 0.5f, cg::greater<float>()) == 49.5f);

    cg::invoke_one(block, [&] { calls = 0; });
    tile.sync();
    auto count = [&](int step) { return atomicAdd(&calls, step); };
    int ticket = cg::invoke_one_broadcast(warp, count, 2);
    assert(cg::reduce(tile, ticket, cg::plus<int>()) == 32 * (0 + 2 + 4 + 6));
    tile.sync();
    assert(calls == 8);
}

int main()
{
    whole_block<<<3, dim3(16, 8)>>>();
    assert(cudaDeviceSynchronize() == cudaSuccess);
    puts("ok");
}
