// The seam between a rewritten CUDA program (C++) and the simulator's runtime (C).
//
// The runtime finds a call's source line from the stack.
#ifndef SIM_ABI_H
#define SIM_ABI_H

#include <stddef.h>
#include <stdint.h>

#include "driver_types.h"
#include "vector_types.h"

#ifdef __cplusplus
extern "C" {
#endif

// With the checks off, several cores run blocks at once, and each has its own copy of a variable
// that is marked so. A library that is loaded at run time has little room for them: keep them
// small.
#if defined(__PIC__) && !defined(__PIE__)
#define SIM_PER_CORE __thread __attribute__((tls_model("initial-exec")))
#else
#define SIM_PER_CORE __thread __attribute__((tls_model("local-exec")))
#endif
enum { SIM_MOST_CORES = 32 };
extern SIM_PER_CORE int sim_core; // 0 for the one that launches
extern int sim_cores_together;    // whether others may be at work on the running launch too

// The built-in variables of the thread that is running.
typedef struct {
    uint3 thread, block, block_size, grid_size;
} SimPosition;
extern SIM_PER_CORE SimPosition sim_position;

// ---- Launches. `k<<<...>>>(args)` configures and then calls k, whose body calls sim_launch. ----

typedef struct {
    const char *name;
    const void *function;               // as cudaFuncSetAttribute gets it; null when unknown
    unsigned max_threads;               // from __launch_bounds__, or 0
    void (*run)(const void *arguments); // one thread after another, without end
} SimKernel;

// The running thread has ended. Returns when there is a new one to run on its stack.
void sim_next_thread(void);

// Configurations stack, since working out an argument may launch another kernel.
void sim_configure(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);
// Takes the newest configuration, and copies both `kernel` and `arguments`.
void sim_launch(const SimKernel *kernel, const void *arguments, size_t size);
// Records a kernel's __launch_bounds__, and returns them.
unsigned sim_bound_kernel(const void *function, unsigned max_threads);
// Records how cudaLaunchKernel is to call a kernel, given the addresses of its arguments. Returns
// 0.
int sim_list_kernel(const void *function, void (*call)(void **arguments), size_t parameters);

int sim_in_kernel(void);

// ---- Variables. Each is asked for once, or once a core if it is shared, and never moves. ----

typedef enum {
    SIM_SHARED,
    SIM_DYNAMIC_SHARED, // all of these share one address; `size` is 0
    SIM_DEVICE,
    SIM_CONSTANT,
    SIM_MANAGED
} SimStorage;

typedef struct {
    SimStorage storage;
    const char *name;
    const char *element; // "float", "int" and so on; null for other types
    size_t size, element_size;
    const void *initial; // null for shared memory, and for all zeros
    int is_const, is_pointer;
    size_t columns;       // of an array with two dimensions, or else 0
    size_t alignment;     // as declared
    const char *function; // the same for all variables of one function; null at file scope
} SimVariable;

// Stores the variable's address, unless another core has just done so.
void sim_variable(const SimVariable *variable, void **address);
int sim_is_shared(const void *address);
// For a __device__ or __constant__ variable: the copy that belongs to the running code's side.
void *sim_variable_here(void *address);

// What findings call an array and its elements. `element` may be null, and `element_size` 0.
typedef struct {
    const char *name, *element;
    size_t element_size;
} SimLabel;

// Names the memory whose address this line of the program is about to store in `pointer`.
void sim_name_allocation(const volatile void *pointer, SimLabel label, int line);
// A kernel is about to get `array` as this parameter.
void sim_name_parameter(const volatile void *array, SimLabel label);

// The program is about to make a query whose answer it throws away.
void sim_ignore_query(void);

// Where the program indexes an array, as in `tile[y][x]`. A null name ends the table.
typedef struct {
    const char *name, *file;
    unsigned line, first, last; // the columns of the name and of the last bracket
    unsigned count;             // of indices
} SimSubscript;

extern const SimSubscript sim_subscripts[] __attribute__((weak));

// ---- Working together. `caller` is the return address of the program's own call. ----

// Waits for the block. Returns how many of its threads passed a true `predicate`, and stores how
// many took part.
unsigned sim_barrier(int predicate, unsigned *arrived, const void *caller);

// __syncthreads in a program that is built with CHECKS=off.
void sim_unchecked_barrier(void);

typedef struct {
    unsigned lanes;      // those that took part
    uint64_t values[32]; // what each of them offered
} SimWarp;

// Waits for the lanes in `mask` that have not exited, and shows each what all offered. `operation`
// names the intrinsic. Only __syncwarp orders memory. `warp` may be null.
void sim_warp_meet(const char *operation, unsigned mask, uint64_t value, int orders_memory,
                   SimWarp *warp, const void *caller);
// The same, but it returns only what the lane `source` offered. `element` names the value's
// type, or is null.
uint64_t sim_warp_shuffle(const char *operation, unsigned mask, uint64_t value, unsigned source,
                          const char *element, const void *caller);
// The same in a program that is built with CHECKS=off.
uint64_t sim_unchecked_shuffle(const char *operation, unsigned mask, uint64_t value,
                               unsigned source);
unsigned sim_active_mask(const void *caller);

// Announces an atomic operation, which the caller then does in code that is not instrumented.
// Returns the address to do it on. Where that could do harm, it ends the thread instead.
void *sim_atomic(void *address, size_t size, int block_scope, const void *caller);
// The same for atomicExch, which may be the first write to its address.
void *sim_atomic_exchange(void *address, size_t size, int block_scope, const void *caller);
// The atomic that was just announced is an atomicCAS or an atomicExch.
void sim_keep_turn(const void *address);
void sim_fence(int block_scope);
// Announces `name`, an instruction that only global memory has.
void sim_need_global(const volatile void *address, size_t alignment, const char *name);
// The program says that `address - offset` is a multiple of `alignment`. Returns the address.
void *sim_assume_aligned(const void *address, size_t alignment, size_t offset);

// ---- Asynchronous copies from global to shared memory: see cuda_pipeline_primitives.h. ----

void sim_pipeline_copy(void *to, const void *from, size_t size, size_t zeros, const void *caller);
void sim_pipeline_commit(void);
void sim_pipeline_wait(size_t prior, const void *caller);

// The units of work that may be done before the watchdog looks at the program again. A program that
// is built with CHECKS=off counts this down itself, and calls sim_check_work when it is below zero.
extern SIM_PER_CORE int64_t sim_work_left;
__attribute__((cold)) void sim_check_work(void);

// Ends the program as not graded.
__attribute__((noreturn)) void sim_unsupported(const char *feature);

#ifdef __cplusplus
}
#endif

#endif
