// Scans over a tile or a coalesced group.
#ifndef SIM_GROUP_SCAN_H
#define SIM_GROUP_SCAN_H

#include "../sim_group_operations.h"

namespace cooperative_groups
{

template <class Type, class Operation = plus<Type>>
SIM_UNWATCHED Type inclusive_scan(const sim_lane_group &group, Type value, Operation combine = {})
{
    SIM_CHECK_OPERATION;
    return sim_cuda::scan("a group's inclusive_scan", group.sim_in_warp(), value, combine,
                          __builtin_return_address(0));
}

// Rank 0 gets zero, whatever the operation.
template <class Type, class Operation = plus<Type>>
SIM_UNWATCHED Type exclusive_scan(const sim_lane_group &group, Type value, Operation combine = {})
{
    SIM_CHECK_OPERATION;
    const char *name = "a group's exclusive_scan";
    const void *caller = __builtin_return_address(0);
    value = sim_cuda::scan(name, group.sim_in_warp(), value, combine, caller);
    value = sim_cuda::from_rank(name, group.sim_lanes, value, group.thread_rank() - 1, caller);
    return group.thread_rank() == 0 ? Type{} : value;
}

} // namespace cooperative_groups

#endif
