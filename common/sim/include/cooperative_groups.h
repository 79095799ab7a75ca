// Cooperative groups: the grid, the block, and groups of lanes within a warp. Their functions use
// the same barriers and warp operations as the intrinsics do, and so they get the same checks.
#ifndef SIM_COOPERATIVE_GROUPS_H
#define SIM_COOPERATIVE_GROUPS_H

#include "sim_group_types.h"

namespace cooperative_groups
{

SIM_UNWATCHED grid_group this_grid()
{
    return grid_group(sim_maker{});
}

SIM_UNWATCHED thread_block this_thread_block()
{
    return thread_block(sim_maker{});
}

// It is never inlined, because its return address tells which lanes are at the same place.
__attribute__((noinline)) SIM_UNWATCHED coalesced_group coalesced_threads()
{
    return {sim_active_mask(__builtin_return_address(0)), 0, 1};
}

// ---- Splitting a group ----

// The largest tile that a group can be cut into, where the compiler knows it.
template <class Group> constexpr unsigned sim_largest_tile = 0;
template <> inline constexpr unsigned sim_largest_tile<thread_block> = 1024;
template <unsigned size, class Parent>
constexpr unsigned sim_largest_tile<thread_block_tile<size, Parent>> = size / 2;

template <unsigned tile_size, class Parent>
SIM_UNWATCHED thread_block_tile<tile_size, Parent> tiled_partition(const Parent &parent)
{
    static_assert(tile_size <= sim_largest_tile<Parent>,
                  "tiled_partition<N> cuts up a thread_block, or a tile of more than N threads");
    if (tile_size > 32 && tile_size != thread_block::size())
        sim_unsupported("tiles of more than 32 threads that are not the whole block. Use tiles of "
                        "32, and combine them in shared memory.");
    return {(unsigned)parent.thread_rank() / tile_size,
            ((unsigned)parent.size() + tile_size - 1) / tile_size};
}

SIM_UNWATCHED thread_block_tile<1> this_thread()
{
    return tiled_partition<1>(this_thread_block());
}

SIM_UNWATCHED coalesced_group sim_partition(const thread_group &parent, unsigned tile_size)
{
    assert(tile_size >= 1 && tile_size <= 32 && (tile_size & (tile_size - 1)) == 0);
    unsigned rank = parent.thread_rank(), size = parent.size();
    unsigned lanes =
        parent.sim_lanes ?: sim_cuda::with_ranks(~0u, 0, min(32u, size - rank / 32 * 32));
    return {sim_cuda::with_ranks(lanes, rank % 32 / tile_size * tile_size, tile_size),
            rank / tile_size, (size + tile_size - 1) / tile_size};
}

// With a size that the compiler does not know, only a coalesced group's parts can shuffle.
SIM_UNWATCHED thread_group tiled_partition(const thread_group &parent, unsigned tile_size)
{
    return sim_partition(parent, tile_size);
}

SIM_UNWATCHED coalesced_group tiled_partition(const coalesced_group &parent, unsigned tile_size)
{
    return sim_partition(parent, tile_size);
}

// The groups are numbered in the order of their first lanes.
template <class Label>
SIM_UNWATCHED coalesced_group labeled_partition(const sim_lane_group &parent, Label label)
{
    static_assert(std::is_integral_v<Label> || std::is_pointer_v<Label>,
                  "a label is an integer or a pointer");
    const char *name = "labeled_partition";
    const void *caller = __builtin_return_address(0);
    uint64_t bits = sim_cuda::bits_of(label);
    unsigned lanes = sim_cuda::match(name, parent.sim_in_warp(), bits, bits, caller).matching;
    bool is_first = sim_cuda::own_rank(lanes) == 0;
    unsigned firsts = sim_cuda::match(name, parent.sim_lanes, is_first, 1, caller).matching;
    return {lanes, (unsigned)__popc(firsts & ((lanes & -lanes) - 1)), (unsigned)__popc(firsts)};
}

SIM_UNWATCHED coalesced_group binary_partition(const sim_lane_group &parent, bool side)
{
    sim_cuda::Match same = sim_cuda::match("binary_partition", parent.sim_in_warp(), side, side,
                                           __builtin_return_address(0));
    if (same.matching == same.lanes) return {same.matching, 0, 1};
    return {same.matching, side, 2};
}

// ---- The members of a group, as free functions ----

SIM_UNWATCHED void sync(const thread_group &group)
{
    group.sim_sync(__builtin_return_address(0));
}

template <class Group> SIM_UNWATCHED auto thread_rank(const Group &group)
{
    return group.thread_rank();
}

template <class Group> SIM_UNWATCHED auto group_size(const Group &group)
{
    return group.size();
}

// ---- One member acts for the group. CUDA may choose any, and here it is the first. ----

template <class Group, class Function, class... Arguments>
void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Function, class... Arguments>
auto invoke_one_broadcast(const sim_lane_group &group, Function &&function,
                          Arguments &&...arguments)
{
    std::decay_t<decltype(function(static_cast<Arguments &&>(arguments)...))> result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

// ---- What the simulator lacks ----

#define SIM_FEATURE                                                                                \
    SIM_LACKS("thread block clusters",                                                             \
              "Let blocks share data through global memory, between two launches.")
SIM_FEATURE typedef int cluster_group;
SIM_FEATURE extern int this_cluster;
#undef SIM_FEATURE

SIM_LACKS("a part of cooperative groups",
          "Use tiles of at most 32 threads, with reduce, the scans and atomics.")
extern int block_tile_memory, reduce_update_async, reduce_store_async, inclusive_scan_update,
    exclusive_scan_update;

} // namespace cooperative_groups

#endif
