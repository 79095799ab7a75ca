// Writes the trace down for `make picture`, in a case that has trace=N. It goes to the file
// "trace", one line for each event and at once, so that a crash loses nothing.
// grading/pictures/trace.py reads it. With N above 0, only the accesses of each launch's first N
// threads are kept.
#ifndef RECORDING_H
#define RECORDING_H

#include "buffer.h"

// Both do nothing in any other case.
void recording_begin(void);
void recording_add_buffer(const Buffer *buffer);

#endif
