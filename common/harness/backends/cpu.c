// The CPU version's back end: "device" memory is host memory, so there is nothing to do.
#include "backend.h"

#include <string.h>

#include "case.h"

struct CUstream_st *case_stream(void)
{
    return NULL;
}

void case_queue_copy(void *to, const void *from, size_t bytes, struct CUstream_st *stream)
{
    (void)stream;
    memcpy(to, from, bytes);
}

void backend_begin(void)
{
}

void backend_place(Buffer *buffer)
{
    (void)buffer;
}

void backend_returned(void)
{
}

void backend_fetch(Buffer *buffer)
{
    (void)buffer;
}

void backend_release(Buffer *buffer)
{
    (void)buffer;
}

void backend_finish(void)
{
}
