// Cooperative groups get the checks of the barriers and warp operations that they stand for.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include "cases.h"

using namespace cooperative_groups;

__global__ void mirror(int *values, int width)
{
    __shared__ int copy[32];
    auto tile = tiled_partition<8>(this_thread_block());
    copy[threadIdx.x] = values[threadIdx.x];
    tile.sync();
    values[threadIdx.x] = copy[threadIdx.x ^ (width - 1)];
}

CASE(a_tile_orders_its_own_threads)
{
    int *values = counting(32);
    mirror<<<1, 32>>>(values, 8);
    assert(fetch(values + 8) == 15);
}

__global__ void reach_into_next_tile(int *values)
{
    __shared__ int copy[16];
    thread_group tile = tiled_partition(this_thread_block(), 8);
    // ! race: of copy ... reads it at {other}
    copy[threadIdx.x] = 1;
    sync(tile);
    if (threadIdx.x < 8) values[threadIdx.x] = copy[threadIdx.x + 8]; // other
}

CASE(a_tile_does_not_order_other_tiles)
{
    reach_into_next_tile<<<1, 16>>>(zeros(16));
}

__global__ void two_syncs()
{
    thread_block block = this_thread_block();
    if (block.thread_rank() < 32)
        // ! barrier: waits at this barrier, while thread 32 of block 0 waits at another, at {other}
        block.sync();
    else
        sync(block); // other
}

CASE(a_block_syncs_in_two_branches)
{
    two_syncs<<<1, 64>>>();
}

__global__ void half_reduce(int *out)
{
    thread_block block = this_thread_block();
    auto tile = tiled_partition<32>(block);
    // ! barrier: waits in a group's reduce ... for thread 16 of block 0, which waits at {other}
    if (tile.thread_rank() < 16) out[threadIdx.x] = reduce(tile, 1, plus<int>());
    block.sync(); // other
}

CASE(half_of_a_tile_reduces)
{
    half_reduce<<<1, 32>>>(zeros(32));
}

// A kernel may have the name of a function of the groups.
__global__ void reduce(const int *values, int *total)
{
    auto tile = tiled_partition<16>(this_thread_block());
    // ! out-of-bounds: thread 31 of block 0 reads element 31
    int sum = reduce(tile, values[this_grid().thread_rank()], plus<int>());
    if (tile.thread_rank() == 0) atomicAdd(total, sum);
}

CASE(a_reduced_value_is_out_of_bounds)
{
    reduce<<<1, 32>>>(counting(31), zeros(1));
}

__global__ void split(unsigned size)
{
    // ! crash: fails assert(tile_size
    tiled_partition(this_thread_block(), size);
}

CASE(a_tile_size_that_is_no_power_of_two)
{
    split<<<1, 32>>>(12);
}

__global__ void sync_grid()
{
    thread_group grid = this_grid();
    // ! unsupported: a sync of the whole grid
    grid.sync();
}

CASE(a_grid_sync_is_named)
{
    sync_grid<<<2, 32>>>();
}

__global__ void two_warps()
{
    // ! unsupported: tiles of more than 32 threads
    tiled_partition<64>(this_thread_block()).sync();
}

CASE(a_tile_of_two_warps_is_named)
{
    two_warps<<<1, 128>>>();
}

__global__ void vote_of_two_warps()
{
    // ! unsupported: votes and scans in tiles of more than 32 threads
    tiled_partition<64>(this_thread_block()).any(true);
}

CASE(a_vote_of_two_warps_is_named)
{
    vote_of_two_warps<<<1, 64>>>();
}

__device__ __align__(4) char letters[16];

__global__ void copy_from_odd_address()
{
    __shared__ __align__(4) char tile[16];
    // ! unsupported: odd start or length
    memcpy_async(this_thread_block(), tile + 1, letters + 3, 8);
}

CASE(a_copy_that_cuda_gets_wrong_is_named)
{
    copy_from_odd_address<<<1, 32>>>();
}
