// Buffers. Whatever the platform, they behave as on a GPU with memory of its own: the host sees
// their contents only through a read or a map.
#ifndef OPENCL_MEMORY_H
#define OPENCL_MEMORY_H

#include <stdint.h>

#include "commands.h"

enum { WRITERS_KEPT = 16 };

typedef struct Memory {
    size_t bytes;
    cl_mem_flags flags;  // as the answer gave them
    char *host;          // with CL_MEM_USE_HOST_PTR
    struct Memory *root; // the buffer of which this is a part, or itself
    uint32_t guard;      // the word that fills the guard zone after its end; 0 if there is none

    // Only of a root:
    cl_mem handle;
    size_t filled;                  // the host has written nothing past this many bytes
    bool computed;                  // it may hold what a kernel wrote
    bool fetched;                   // it has been read or mapped
    Command *writers[WRITERS_KEPT]; // the latest commands that may have written to it
    size_t writer_count;
} Memory;

// The details of a buffer that `call` was given. Ends the program unless it has this range.
Memory *memory_range(const char *call, cl_mem buffer, size_t offset, size_t bytes);

void memory_written(Memory *memory, Command *command);

// A write, a fill or a copy has reached this far into the buffer.
void memory_filled(Memory *memory, cl_command_queue queue, size_t end);

// Reports a command that nothing orders after any of those that fill the buffer.
void memory_read(const Memory *memory, Command *command);

bool memory_mapped_for_writing(cl_mem buffer);

// True if a kernel has written past the buffer's end. Never, under Oclgrind, which sees more.
bool memory_overrun(const Object *buffer, cl_command_queue queue);

// The student's function has returned: reports results left in a CL_MEM_USE_HOST_PTR buffer.
void memory_returned(const void *results);

#endif
