// One run of a harness. Its arguments are a case from lab.ini and the seed: `n=257 seed=1`.
#ifndef CASE_H
#define CASE_H

#include <stdbool.h>
#include <stddef.h>

#include "case_names.h"

void case_begin(int argc, char **argv);

// The case's values. It is the lab's fault to ask for one that the case lacks, or to ask for a
// decimal such as 1.5 with anything but case_double.
bool case_has(const char *name);
long long case_number(const char *name);
int case_int(const char *name);
double case_double(const char *name);

// The case's own CUDA stream, which is not the default one. The CPU version gets null. Each back
// end of a CUDA lab defines this.
struct CUstream_st *case_stream(void);

// Queues a copy within device memory. A harness has no kernels, so this is the work that it can put
// into a student's stream.
void case_queue_copy(void *to, const void *from, size_t bytes, struct CUstream_st *stream);

// Call it when the student's function has returned. Waits for the device, fetches every buffer,
// and checks that the guard zones and the inputs are as they were.
void case_returned(void);

// Checks for leaks and marks the results as complete. Returns main's exit status.
int case_end(void);

// Stops for a reason that is not the student's: the lab is not graded.
__attribute__((noreturn, format(printf, 1, 2))) void case_abandon(const char *format, ...);

// The same for want of memory, for what the words name. A long case is then left untried.
__attribute__((noreturn, format(printf, 1, 2))) void case_lacks_memory(const char *format, ...);

// Zeroed memory from calloc; abandons the case when there is none.
void *case_alloc(unsigned long count, unsigned long size);

// Like realloc, for `count` values; abandons the case when there is no memory.
void *case_resize(void *array, unsigned long count, unsigned long size);

#endif
