// CUDA's additions to the language: the built-in variables, and the calls into which the rewriter
// turns launches and variables. __global__, __shared__ and the like are no macros: they reach the
// rewriter as words.
#ifndef SIM_LANGUAGE_H
#define SIM_LANGUAGE_H

#include <stdlib.h>
#include <string.h>
#include <type_traits>

#include "sim_abi.h"
#include "sim_host_variables.h"
#include "sim_inline.h"
#include "sim_locals.h"

// Portable code often defines these as nothing `#ifndef __device__`.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__

#define __forceinline__ inline
#define __grid_constant__
#define __maxnreg__(count)
#define __builtin_assume(condition) ((void)0)
#define __builtin_assume_aligned(...) sim_assume_aligned(__VA_ARGS__)
#define __align__(bytes) __attribute__((aligned(bytes)))

// NOLINTNEXTLINE(readability-redundant-declaration): it adds the default
extern "C" void *sim_assume_aligned(const void *address, size_t alignment, size_t offset = 0);

// These are variables and not macros, since host code often has a `dim3 blockDim` of its own.
// No hook is called for a read from a constant, which saves several calls in every thread.
extern SIM_PER_CORE const uint3 threadIdx __asm__("sim_position_thread");
extern SIM_PER_CORE const uint3 blockIdx __asm__("sim_position_block");
extern SIM_PER_CORE const uint3 blockDim __asm__("sim_position_block_size");
extern SIM_PER_CORE const uint3 gridDim __asm__("sim_position_grid_size");
static const int warpSize = 32;

namespace sim_cuda
{

// Stands in for __CUDA_ARCH__ in a function that both sides call.
SIM_UNWATCHED constexpr bool on_device()
{
    return !__builtin_is_constant_evaluated() && sim_in_kernel();
}

// Counts a turn of a loop, where the checks are off. Always true.
__attribute__((always_inline)) constexpr bool work(int units)
{
    if (!__builtin_is_constant_evaluated() && __builtin_expect((sim_work_left -= units) < 0, 0))
        sim_check_work();
    return true;
}

// ---- The names of arrays ----

// A parameter's type as it counts in its function's type. gcc would keep a __restrict__.
template <class Type> struct Unrestricted : std::remove_cv<Type> {
};
template <class Type> struct Unrestricted<Type *__restrict__> : std::remove_cv<Type *> {
};
template <class Type> using Parameter = typename Unrestricted<std::remove_cv_t<Type>>::type;

// What findings call an element of a variable of this type.
template <class Type> struct Element {
    static constexpr const char *name = nullptr;
    static constexpr size_t size = sizeof(Type);
};
template <class Type, size_t count> struct Element<Type[count]> : Element<Type> {
};
template <class Type> struct Element<Type[]> : Element<Type> {
};

#define SIM_NAME_ELEMENT(Type, text)                                                               \
    template <> struct Element<Type> {                                                             \
        static constexpr const char *name = text;                                                  \
        static constexpr size_t size = sizeof(Type);                                               \
    };
SIM_NAME_ELEMENT(char, "char")
SIM_NAME_ELEMENT(unsigned char, "byte")
SIM_NAME_ELEMENT(int, "int")
SIM_NAME_ELEMENT(unsigned, "unsigned int")
SIM_NAME_ELEMENT(float, "float")
SIM_NAME_ELEMENT(double, "double")
#undef SIM_NAME_ELEMENT

// A pointer to void, or to a type that is not defined, tells nothing of the elements.
template <class Pointer, class = void> struct Target {
    static constexpr const char *name = nullptr;
    static constexpr size_t size = 0;
};
template <class Type>
struct Target<Type *, decltype(void(sizeof(std::enable_if_t<std::is_object_v<Type>, Type>)))>
    : Element<std::remove_cv_t<Type>> {
};

template <class Pointer>
SIM_UNWATCHED Pointer *named(const char *name, Pointer *pointer, int line = __builtin_LINE())
{
    using Elements = Target<Parameter<Pointer>>;
    sim_name_allocation((const void *)pointer, {name, Elements::name, Elements::size}, line);
    return pointer;
}

// Takes the first of `names`, which each end in a zero. An empty one ends the list.
template <class Type, class Value>
SIM_UNWATCHED void name_parameter(const char *&names, Value &value)
{
    if (!*names) return;
    if constexpr (std::is_pointer_v<Type> && std::is_convertible_v<Type, const volatile void *>)
        sim_name_parameter(value, {names, Target<Type>::name, Target<Type>::size});
    while (*names++) continue;
}

// ---- Launches ----

SIM_UNWATCHED void configure(dim3 grid, dim3 block = 1, size_t shared_bytes = 0,
                             cudaStream_t stream = 0)
{
    sim_configure(grid, block, shared_bytes, stream);
}

// Holds an argument of any type, a reference included.
template <class Type, bool plain = __is_trivially_constructible(Type, Type &&)> struct Argument {
    using Passed = Type;
    Type value;
};

// A GPU gets an object's bytes: no thread runs its copy constructor or its destructor, which may
// well call cudaFree. The C++ ABI passes such an object by address, and leaves both to the caller.
template <class Type> struct Argument<Type, false> {
    struct Bytes {
        alignas(Type) char bytes[sizeof(Type)];
    } value;
    using Passed = const Bytes &;
    SIM_UNWATCHED Argument(const Type &object)
    {
        mempcpy(&value, &object, sizeof value);
    }
};

template <class Call> SIM_UNWATCHED void run_threads(const void *saved)
{
    // Passing a large struct may call memcpy, whose hook would take `saved` for host memory. So the
    // thread gets its own copy first, from mempcpy, which has no hook.
    alignas(Call) char call[sizeof(Call)];
    for (;; sim_next_thread()) {
        mempcpy(call, saved, sizeof call);
        (*reinterpret_cast<Call *>(call))();
    }
}

template <class...> struct Pack {
};

template <class... Parameters> struct Kernel {
    // The limit of CUDA 12.1 and later. Padding is left out, so this never refuses too much.
    static constexpr bool parameters_fit =
        (0 + ... +
         sizeof(std::conditional_t<std::is_reference_v<Parameters>, void *, Parameters>)) <= 32764;

    static SIM_UNWATCHED void launch(const char *name, [[maybe_unused]] const char *names,
                                     unsigned most_threads,
                                     void (*function)(Parameter<Parameters>...),
                                     Argument<Parameter<Parameters>>... arguments)
    {
        (name_parameter<Parameter<Parameters>>(names, arguments.value), ...);
        auto body = (void (*)(typename Argument<Parameter<Parameters>>::Passed...))function;
        auto call = [=]() SIM_NO_HOOKS { body(arguments.value...); };
        SimKernel kernel = {name, (const void *)function, most_threads,
                            run_threads<decltype(call)>};
        sim_launch(&kernel, &call, sizeof call);
    }

    // Tells the runtime of a kernel's __launch_bounds__ before main, and so before any launch.
    template <void (*function)(Parameter<Parameters>...), unsigned most_threads>
    static inline const unsigned bounded = sim_bound_kernel((const void *)function, most_threads);

    // Calls the kernel with what `addresses` point to, taking one parameter off at each step.
    template <void (*function)(Parameter<Parameters>...), class... Taken>
    static SIM_UNWATCHED void unpack(void **, Pack<>, Taken &...taken)
    {
        function(taken...);
    }
    template <void (*function)(Parameter<Parameters>...), class Next, class... Rest, class... Taken>
    static SIM_UNWATCHED void unpack(void **addresses, Pack<Next, Rest...>, Taken &...taken)
    {
        unpack<function>(addresses + 1, Pack<Rest...>{}, taken...,
                         *static_cast<Next *>(*addresses));
    }
    template <void (*function)(Parameter<Parameters>...)>
    static SIM_UNWATCHED void call_with(void **addresses)
    {
        unpack<function>(addresses, Pack<std::remove_reference_t<Parameter<Parameters>>...>{});
    }

    // Tells cudaLaunchKernel of a kernel, also before main.
    template <void (*function)(Parameter<Parameters>...)>
    static inline const int listed = sim_list_kernel((const void *)function, call_with<function>,
                                                     sizeof...(Parameters));
};

// ---- Variables ----

// `Tag` is a type of the declaration's own, so each variable, in each instance of a template, gets
// its memory once. It is aligned as the variable is.
template <SimStorage storage, class Tag, class Type>
SIM_UNWATCHED Type &variable(const char *name, const volatile void *initial, const char *function)
{
    constexpr bool is_shared = storage == SIM_SHARED || storage == SIM_DYNAMIC_SHARED;
    static void *addresses[is_shared ? SIM_MOST_CORES : 1];
    void *&address = addresses[is_shared ? sim_core : 0];
    if (!address) {
        using Plain = std::remove_cv_t<Type>;
        SimVariable wanted = {storage,
                              name,
                              Element<Plain>::name,
                              0,
                              Element<Plain>::size,
                              nullptr,
                              std::is_const_v<Type>,
                              std::is_pointer_v<Type>,
                              std::rank_v<Type> == 2 ? std::extent_v<Type, 1> : 0,
                              alignof(Tag),
                              function};
        if constexpr (storage != SIM_DYNAMIC_SHARED) wanted.size = sizeof(Type);
        if constexpr (!is_shared) {
            // A struct's members may have initializers of their own.
            if constexpr (!__is_trivially_constructible(Plain) && __is_constructible(Plain)) {
                static Plain constructed;
                wanted.initial = &constructed;
            }
            if (initial) wanted.initial = const_cast<const void *>(initial);
        }
        sim_variable(&wanted, &address);
    }
    if constexpr (storage == SIM_DEVICE || storage == SIM_CONSTANT)
        return *static_cast<Type *>(sim_variable_here(address));
    else
        return *static_cast<Type *>(address);
}

} // namespace sim_cuda

#endif
