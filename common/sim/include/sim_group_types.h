// The classes of cooperative groups. cooperative_groups.h has the functions that make them.
#ifndef SIM_GROUP_TYPES_H
#define SIM_GROUP_TYPES_H

#include "sim_lanes.h"

#define SIM_CALLER __builtin_return_address(0)
#define SIM_QUERY(Type, name, value)                                                               \
    static SIM_UNWATCHED Type name()                                                               \
    {                                                                                              \
        return value;                                                                              \
    }

namespace sim_cuda
{

SIM_UNWATCHED unsigned long long volume(const uint3 &size)
{
    return (unsigned long long)size.x * size.y * size.z;
}

SIM_UNWATCHED unsigned long long rank_in(const uint3 &size, const uint3 &at)
{
    return ((unsigned long long)at.z * size.y + at.y) * size.x + at.x;
}

SIM_UNWATCHED dim3 in_grid(const uint3 &blocks, const uint3 &threads)
{
    return {blocks.x * blockDim.x + threads.x, blocks.y * blockDim.y + threads.y,
            blocks.z * blockDim.z + threads.z};
}

} // namespace sim_cuda

namespace cooperative_groups
{

// Any group. One that has no lanes of its own is the whole block, or else the grid.
struct thread_group {
    unsigned sim_lanes;
    bool sim_is_grid;

    SIM_UNWATCHED thread_group(unsigned lanes, bool is_grid)
        : sim_lanes(lanes), sim_is_grid(is_grid)
    {
    }
    SIM_UNWATCHED unsigned long long num_threads() const
    {
        if (sim_lanes) return __popc(sim_lanes);
        return sim_cuda::volume(blockDim) * (sim_is_grid ? sim_cuda::volume(gridDim) : 1);
    }
    SIM_UNWATCHED unsigned long long size() const
    {
        return num_threads();
    }
    SIM_UNWATCHED unsigned long long thread_rank() const
    {
        if (sim_lanes) return sim_cuda::own_rank(sim_lanes);
        unsigned long long block = sim_is_grid ? sim_cuda::rank_in(gridDim, blockIdx) : 0;
        return block * sim_cuda::volume(blockDim) + sim_cuda::rank_in(blockDim, threadIdx);
    }
    SIM_UNWATCHED void sync() const
    {
        sim_sync(SIM_CALLER);
    }
    SIM_UNWATCHED void sim_sync(const void *caller) const
    {
        if (sim_is_grid)
            sim_unsupported(
                "a sync of the whole grid. End the kernel there, and launch a second one.");
        if (sim_lanes)
            sim_warp_meet("a group's sync", sim_lanes, 0, 1, nullptr, caller);
        else
            sim_barrier(0, nullptr, caller);
    }
};

// Only this_thread_block and this_grid can make the next two.
struct sim_maker {
};

#define SIM_LACKS_SPLIT_BARRIER                                                                    \
    SIM_LACKS("a barrier in two steps", "Use the group's sync().") int barrier_arrive() const;     \
    SIM_LACKS("a barrier in two steps", "Use the group's sync().") void barrier_wait(int) const;   \
    typedef int arrival_token;

struct thread_block : thread_group {
    SIM_UNWATCHED explicit thread_block(sim_maker) : thread_group(0, false)
    {
    }
    SIM_LACKS_SPLIT_BARRIER
    SIM_QUERY(unsigned, num_threads, sim_cuda::volume(blockDim))
    SIM_QUERY(unsigned, size, num_threads())
    SIM_QUERY(unsigned, thread_rank, sim_cuda::rank_in(blockDim, threadIdx))
    SIM_QUERY(dim3, thread_index, threadIdx)
    SIM_QUERY(dim3, group_index, blockIdx)
    SIM_QUERY(dim3, dim_threads, blockDim)
    SIM_QUERY(dim3, group_dim, blockDim)
    static SIM_UNWATCHED void sync()
    {
        thread_group(0, false).sim_sync(SIM_CALLER);
    }
};

struct grid_group : thread_group {
    SIM_UNWATCHED explicit grid_group(sim_maker) : thread_group(0, true)
    {
    }
    SIM_LACKS_SPLIT_BARRIER
    SIM_QUERY(unsigned long long, num_threads, thread_group(0, true).num_threads())
    SIM_QUERY(unsigned long long, size, num_threads())
    SIM_QUERY(unsigned long long, thread_rank, thread_group(0, true).thread_rank())
    // Only a cooperative launch makes a grid that can sync, and the simulator has none.
    SIM_QUERY(bool, is_valid, false)
    SIM_QUERY(unsigned long long, num_blocks, sim_cuda::volume(gridDim))
    SIM_QUERY(unsigned long long, block_rank, sim_cuda::rank_in(gridDim, blockIdx))
    SIM_QUERY(dim3, block_index, blockIdx)
    SIM_QUERY(dim3, dim_blocks, gridDim)
    SIM_QUERY(dim3, group_dim, gridDim)
    SIM_QUERY(dim3, thread_index, sim_cuda::in_grid(blockIdx, threadIdx))
    SIM_QUERY(dim3, dim_threads, sim_cuda::in_grid(gridDim, {}))
};

#define SIM_DEFINE_SHUFFLE(name, Where, source_rank)                                               \
    template <class Type> SIM_UNWATCHED Type name(Type value, Where where) const                   \
    {                                                                                              \
        return sim_cuda::from_rank("a group's " #name, sim_in_warp(), value, source_rank,          \
                                   SIM_CALLER);                                                    \
    }

// What tiles and coalesced groups have in common. Their shuffles and masks count ranks, not lanes.
struct sim_lane_group : thread_group {
    unsigned sim_meta_rank, sim_meta_size;

    SIM_UNWATCHED sim_lane_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
        : thread_group(lanes, false), sim_meta_rank(meta_rank), sim_meta_size(meta_size)
    {
    }
    // The lanes, for an operation that is simulated only within a warp.
    SIM_UNWATCHED unsigned sim_in_warp() const
    {
        if (!sim_lanes)
            sim_unsupported("shuffles, votes and scans in tiles of more than 32 threads. Use tiles "
                            "of 32, and combine them in shared memory.");
        return sim_lanes;
    }
    SIM_UNWATCHED unsigned num_threads() const
    {
        return thread_group::num_threads();
    }
    SIM_UNWATCHED unsigned size() const
    {
        return num_threads();
    }
    SIM_UNWATCHED unsigned thread_rank() const
    {
        return thread_group::thread_rank();
    }
    SIM_UNWATCHED unsigned meta_group_rank() const
    {
        return sim_meta_rank;
    }
    SIM_UNWATCHED unsigned meta_group_size() const
    {
        return sim_meta_size;
    }

    SIM_DEFINE_SHUFFLE(shfl, int, where % size())
    SIM_DEFINE_SHUFFLE(shfl_up, unsigned, thread_rank() - where)
    SIM_DEFINE_SHUFFLE(shfl_down, unsigned, thread_rank() + where)

    // The ranks that offer `wanted`.
    SIM_UNWATCHED unsigned sim_match(const char *name, uint64_t value, uint64_t wanted,
                                     const void *caller) const
    {
        return sim_cuda::by_rank(
            sim_lanes, sim_cuda::match(name, sim_in_warp(), value, wanted, caller).matching);
    }
    SIM_UNWATCHED unsigned ballot(int predicate) const
    {
        return sim_match("a group's ballot", predicate != 0, 1, SIM_CALLER);
    }
    SIM_UNWATCHED int any(int predicate) const
    {
        return sim_match("a group's any", predicate != 0, 1, SIM_CALLER) != 0;
    }
    SIM_UNWATCHED int all(int predicate) const
    {
        return sim_match("a group's all", predicate != 0, 0, SIM_CALLER) == 0;
    }
    template <class Type> SIM_UNWATCHED unsigned match_any(Type value) const
    {
        uint64_t bits = sim_cuda::bits_of(value);
        return sim_match("a group's match_any", bits, bits, SIM_CALLER);
    }
    template <class Type> unsigned match_all(Type value, int &all_equal) const
    {
        return sim_cuda::by_rank(sim_lanes, __match_all_sync(sim_in_warp(), value, &all_equal));
    }
};

struct coalesced_group : sim_lane_group {
    using sim_lane_group::sim_lane_group;
};

// A tile that names its parent's type can be used as one that does not.
template <unsigned tile_size, class Parent = void>
struct thread_block_tile : thread_block_tile<tile_size> {
    using thread_block_tile<tile_size>::thread_block_tile;
    SIM_QUERY(unsigned, meta_group_rank, Parent::thread_rank() / tile_size)
    SIM_QUERY(unsigned, meta_group_size, (Parent::size() + tile_size - 1) / tile_size)
};

template <unsigned tile_size> struct thread_block_tile<tile_size, void> : sim_lane_group {
    static_assert(tile_size > 0 && (tile_size & (tile_size - 1)) == 0,
                  "the size of a tile must be a power of two");

    // A tile of several warps is the whole block, which has no lanes of its own.
    SIM_QUERY(unsigned, sim_own_lanes,
              tile_size > 32 ? 0 : ~0u >> (32 - tile_size) % 32 << sim_cuda::lane_at(0, tile_size))
    SIM_UNWATCHED thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : sim_lane_group(sim_own_lanes(), meta_rank, meta_size)
    {
    }
    static SIM_UNWATCHED void sync()
    {
        thread_group(sim_own_lanes(), false).sim_sync(SIM_CALLER);
    }
    SIM_QUERY(unsigned, thread_rank, sim_cuda::rank_in(blockDim, threadIdx) % tile_size)
    SIM_QUERY(constexpr unsigned, num_threads, tile_size)
    SIM_QUERY(constexpr unsigned, size, tile_size)
    SIM_DEFINE_SHUFFLE(shfl_xor, unsigned, thread_rank() ^ where)
};

} // namespace cooperative_groups

#undef SIM_CALLER
#undef SIM_QUERY
#undef SIM_LACKS_SPLIT_BARRIER
#undef SIM_DEFINE_SHUFFLE

#endif
