// Programs that never end, and programs that only look so. Usage: stuck CASE [lab|backwards]
// A comment with a case's name marks the line that its finding must give.
#include <signal.h>
#include <stdio.h>
#include <string.h>

extern "C" void sim_driver_begin(void), sim_reverse_blocks(void);

enum { N = 1 << 20 };

#define KERNEL(name) __global__ void name(int *data, int zero)

// Stands in for the limit on processor time.
__host__ __device__ void time_is_up(void)
{
    raise(SIGXCPU); // stuck_when_time_is_up, slow_when_time_is_up, in_first_pass
}

// ---- Kernels that are stuck ----

KERNEL(no_effect)
{
    for (int i = 0; i < N; i += zero) continue; // no_effect
}

KERNEL(wraps)
{
    for (unsigned short i = 0; i < N + zero; i++) data[i] = i; // wraps
}

// clang-format off
KERNEL(by_goto)
{
    again: if (!zero) goto again; // by_goto
}
// clang-format on

KERNEL(barrier)
{
    while (!zero) __syncthreads(); // barrier
}

KERNEL(shuffle)
{
    // clang-format off
    do zero = __shfl_xor_sync(~0u, zero, 1); while (!zero); // shuffle
    // clang-format on
}

KERNEL(counting)
{
    while (atomicAdd(data, 1) != -1) continue; // counting
}

KERNEL(lock)
{
    while (atomicCAS(data, 0, 1)) continue; // lock
}

KERNEL(flag_never_set)
{
    while (threadIdx.x == 0 && !atomicAdd(&data[blockIdx.x], 0)) continue; // flag_never_set
}

KERNEL(chain)
{
    while (blockIdx.x > 0 && !atomicAdd(&data[blockIdx.x - 1], 0)) continue; // chain
    atomicExch(&data[blockIdx.x], 1);
}

KERNEL(stuck_when_time_is_up)
{
    for (int i = 0;; i++) i == 5 * N ? time_is_up() : (void)0;
}

// ---- Kernels that need a GPU ----

KERNEL(grid_barrier)
{
    if (threadIdx.x == 0) atomicAdd(data, 1);
    while (atomicAdd(data, 0) < gridDim.x) continue; // grid_barrier
}

KERNEL(awaits_last_block)
{
    if (blockIdx.x == gridDim.x - 1) atomicExch(data, 1);
    while (!atomicAdd(data, 0)) continue; // awaits_last_block
}

// ---- Kernels that are not stuck ----

__device__ unsigned job(unsigned x, int turns)
{
    for (int i = 0; i < turns; i++) x = x * x + 1;
    return x;
}

// It writes nothing but the counter until it ends.
KERNEL(queue)
{
    unsigned sum = 0;
    for (int i; (i = atomicAdd(data, 1)) < N / 16;) sum += job(i, 1000);
    atomicAdd((unsigned *)data + 1, sum);
}

KERNEL(one_thread_writes_all)
{
    for (int i = 0; i < N && blockIdx.x + threadIdx.x == 0; i++) data[i] = job(i, 60) | 1 << 30;
}

KERNEL(slow_when_time_is_up)
{
    data[blockIdx.x * blockDim.x + threadIdx.x] = job(zero, N);
    if (blockIdx.x == 0 && threadIdx.x == 20) time_is_up();
}

// ---- The host ----

KERNEL(fill)
{
    data[blockIdx.x * blockDim.x + threadIdx.x] = zero;
}

static bool is(const char *wanted, const char *name)
{
    return strcmp(wanted, name) == 0;
}

static void on_host(const char *name, int *data)
{
    int *more, turn = 0;
    bool loop = is("host_loop", name), allocations = is("host_allocations", name),
         launches = is("host_launches", name), changes = is("host_changes", name),
         copies = is("host_copies", name);
    while (loop) continue;                                // host_loop
    while (allocations) cudaMalloc(&more, 4);             // host_allocations
    while (launches) fill<<<N / 1024, 256>>>(data, 0);    // host_launches
    while (changes) fill<<<1, 1>>>(data, turn++);         // host_changes
    while (copies) cudaMemset(data, 0, N * sizeof *data); // host_copies
    for (int i = 0; is("many_steps", name) && i < 600; i++) fill<<<N / 1024, 256>>>(data, i);
    if (is("in_first_pass", name)) { // as when the host prints every result, which takes long
        cudaMalloc(&more, 16 * N * sizeof *more);
        cudaFree(more);
        for (volatile int i = 0; i < 16 * N; i = i + 1)
            if (i == 2 * N) time_is_up();
    }
}

int main(int count, char **arguments)
{
    if (is("lab", arguments[count - 1])) sim_driver_begin();
    if (is("backwards", arguments[count - 1])) sim_reverse_blocks();
    const char *name = arguments[1];
    int *data;
    cudaMalloc(&data, N * sizeof *data);
    cudaMemset(data, 0, N * sizeof *data);
#define TRY(kernel)                                                                                \
    if (is(#kernel, name)) kernel<<<8, 64>>>(data, 0)
    if (is("wraps", name)) wraps<<<1, 1>>>(data, 0);
    TRY(no_effect);
    TRY(by_goto);
    TRY(barrier);
    TRY(shuffle);
    TRY(counting);
    TRY(lock);
    TRY(chain);
    TRY(flag_never_set);
    TRY(stuck_when_time_is_up);
    TRY(grid_barrier);
    TRY(awaits_last_block);
    TRY(queue);
    TRY(one_thread_writes_all);
    TRY(slow_when_time_is_up);
    on_host(name, data);
    cudaFree(data);
}
