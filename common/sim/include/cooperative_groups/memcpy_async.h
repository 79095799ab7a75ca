// A group's copy to shared memory. As in CUDA's own header, its threads share it out, and use the
// calls of cuda_pipeline_primitives.h.
#ifndef SIM_GROUP_MEMCPY_ASYNC_H
#define SIM_GROUP_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"
#include "../cuda_pipeline.h"

namespace sim_cuda
{

// For what cannot be copied in the background. It is checked like the program's own code.
template <class Piece, class Group>
void copy_at_once(const Group &group, char *to, const char *from, size_t bytes)
{
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Piece); i += group.size())
        ((Piece *)to)[i] = ((const Piece *)from)[i];
}

template <size_t size> struct alignas(size) Bytes {
    char values[size];
};

template <size_t size, class Group>
SIM_UNWATCHED void copy_pieces(const Group &group, char *to, const char *from, size_t bytes,
                               const void *caller)
{
    if (size < 4 || !sim_is_shared(to) || sim_is_shared(from))
        return copy_at_once<Bytes<size>>(group, to, from, bytes);
    for (size_t i = group.thread_rank(); i < bytes / size; i += group.size())
        sim_pipeline_copy(to + i * size, from + i * size, size, 0, caller);
}

// The widest pieces that both addresses allow, with single bytes before and after them.
template <size_t size, class Group>
SIM_UNWATCHED void copy_widest(const Group &group, char *to, const char *from, size_t bytes,
                               const void *caller)
{
    if constexpr (size > 1)
        if (((uintptr_t)to ^ (uintptr_t)from) % size || bytes < size)
            return copy_widest<size / 2>(group, to, from, bytes, caller);
    size_t first = -(uintptr_t)from % size, end = bytes - (bytes - first) % size;
    copy_at_once<char>(group, to, from, first);
    copy_pieces<size>(group, to + first, from + first, end - first, caller);
    copy_at_once<char>(group, to + end, from + end, bytes - end);
}

// A type that is aligned to 4 bytes or more decides the size of the pieces.
template <class Type, class Group>
SIM_UNWATCHED void copy_by_group(const Group &group, Type *to, const Type *from, size_t bytes,
                                 const void *caller)
{
    static_assert(!std::is_same_v<Group, cooperative_groups::grid_group>,
                  "memcpy_async works on a block or a part of one, and not on the grid");
    constexpr size_t size = alignof(std::conditional_t<std::is_void_v<Type>, char, Type>);
    constexpr size_t piece = size < 16 ? size : 16;
    if (((uintptr_t)to ^ (uintptr_t)from) % 4 == 2 && bytes > 1 && ((uintptr_t)from | bytes) % 2)
        sim_unsupported(
            "a group's memcpy_async with an odd start or length, between addresses that "
            "differ by 2 modulo 4. CUDA 13.0 copies those wrongly, so align the arrays.");
    if constexpr (size < 4)
        copy_widest<16>(group, (char *)to, (const char *)from, bytes, caller);
    else
        copy_pieces<piece>(group, (char *)to, (const char *)from, bytes, caller);
    sim_pipeline_commit();
}

} // namespace sim_cuda

namespace cooperative_groups
{

template <class Group, class Type>
SIM_UNWATCHED void memcpy_async(const Group &group, Type *to, const Type *from, size_t bytes)
{
    sim_cuda::copy_by_group(group, to, from, bytes, __builtin_return_address(0));
}

// This form counts elements, and copies as many as both arrays have.
template <class Group, class Type>
SIM_UNWATCHED void memcpy_async(const Group &group, Type *to, size_t room, const Type *from,
                                size_t count)
{
    sim_cuda::copy_by_group(group, to, from, (room < count ? room : count) * sizeof(Type),
                            __builtin_return_address(0));
}

template <unsigned prior, class Group> SIM_UNWATCHED void wait_prior(const Group &group)
{
    sim_pipeline_wait(prior, __builtin_return_address(0));
    group.sim_sync(__builtin_return_address(0));
}

template <class Group> SIM_UNWATCHED void wait(const Group &group)
{
    sim_pipeline_wait(0, __builtin_return_address(0));
    group.sim_sync(__builtin_return_address(0));
}

} // namespace cooperative_groups

#endif
