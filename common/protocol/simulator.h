// What a lab's harness may ask of the simulator, beyond the CUDA runtime's own calls.
#ifndef SIMULATOR_H
#define SIMULATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;    // as findings call it, such as "c"
    const char *element; // such as "float"
    size_t element_size, count;
    size_t width; // the elements in a row of a 2D array; else 0
} SimArray;

// Tells the simulator that the program is a lab. Its blocks then run on one core, so that a verdict
// can be repeated, and host code that gets nowhere is stuck too. Call it before any launch.
void sim_driver_begin(void);
// An animation has finished a frame, so the host is not stuck.
void sim_driver_frame(void);

// Device memory that belongs to the harness: never a leak, and not the student's to free. It holds
// a copy of `contents`; unless `initialized`, that is poison, and reading it is a finding. With
// null for `contents`, the harness fills it.
void *sim_driver_alloc(const SimArray *array, const void *contents, bool initialized);
// The same in pinned host memory.
void *sim_driver_alloc_pinned(const SimArray *array, const void *contents, bool initialized);

// A new stream that belongs to the harness, so that it is never a leak.
struct CUstream_st *sim_driver_stream(void);
// cudaMemcpyAsync within device memory.
void sim_driver_queue_copy(void *to, const void *from, size_t bytes, struct CUstream_st *stream);

// Names one of the harness's host arrays, so that a copy or a host loop past its end is a finding,
// and so that findings can call it by name. `guard` bytes on either side belong to no other array.
void sim_driver_host_array(const SimArray *array, const void *start, size_t guard);

// The student's function has returned. Reports results still on their way to the host and printing
// that nothing waited for. Kernels that are still pending are no fault: this waits for them.
void sim_driver_returned(void);

// Copies harness memory to the host, with no checks and no listeners.
void sim_driver_read(void *host, const void *device, size_t size);

// The case is over: reports leaks. A stand-alone program gets both checks at exit instead.
void sim_driver_finish(void);

// Chooses the other schedule: the blocks of every launch run from last to first, and at atomics the
// warps and their lanes go in the opposite order. Call it before any launch.
void sim_reverse_blocks(void);

// Watches kernels for the operations that make a NaN or an infinity. That is slow. The second call
// takes such a value from the results, and sends a note about where it was made, if that is known.
void sim_trace_not_numbers(void);
void sim_explain_not_number(double value);

// Replaces the usual devices with `count` made-up ones, whose properties follow from `seed`.
void sim_invent_devices(int count, uint64_t seed);

#endif
