// A reduction over a tile or a coalesced group.
#ifndef SIM_GROUP_REDUCE_H
#define SIM_GROUP_REDUCE_H

#include "../sim_group_operations.h"

namespace cooperative_groups
{

// Combines the warps' values, in a tile that is the whole block.
template <class Type, class Operation>
SIM_UNWATCHED Type sim_reduce_warps(Type value, Operation &combine, const void *caller)
{
    static unsigned char of_warps[SIM_MOST_CORES][32][sizeof value];
    mempcpy(of_warps[sim_core][thread_block::thread_rank() / 32], &value, sizeof value);
    sim_barrier(0, nullptr, caller);
    for (unsigned warp = 0; warp < thread_block::size() / 32; warp++) {
        Type next = value;
        mempcpy(&next, of_warps[sim_core][warp], sizeof next);
        value = warp ? combine(value, next) : next;
    }
    sim_barrier(0, nullptr, caller);
    return value;
}

// Every member gets the result. A warp's values are combined in the same order as on a GPU.
template <class Group, class Type, class Operation>
SIM_UNWATCHED Type reduce(const Group &group, Type value, Operation combine)
{
    static_assert(std::is_base_of_v<sim_lane_group, Group>,
                  "reduce works on a tile, not on a whole block: use tiled_partition<32>(block)");
    SIM_CHECK_OPERATION;
    const char *name = "a group's reduce";
    const void *caller = __builtin_return_address(0);
    unsigned lanes = group.sim_lanes ?: ~0u, size = __popc(lanes), rank = group.thread_rank() % 32;
    if (std::is_same_v<Group, coalesced_group> && size < 32) {
        value = sim_cuda::scan(name, lanes, value, combine, caller);
        return sim_cuda::from_rank(name, lanes, value, size - 1, caller);
    }
    for (unsigned bit = size / 2; bit > 0; bit /= 2)
        value = combine(value, sim_cuda::from_rank(name, lanes, value, rank ^ bit, caller));
    return group.sim_lanes ? value : sim_reduce_warps(value, combine, caller);
}

} // namespace cooperative_groups

#endif
