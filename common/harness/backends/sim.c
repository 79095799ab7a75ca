// The simulator's back end. The simulator guards device memory itself, and names the buffers in
// its findings. What kernels print is also kept apart, in the file that LAB_PRINTED names, so that
// the grader can tell it from the host's printing.
#include "backend.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "case.h"
#include "rules/measures.h"
#include "simulator.h"
#include "trace.h"
#include "trace_file.h"

enum { LONG_BYTES = 16 << 20 };

static FILE *printed;
static bool seeks_not_number;

static void keep_printed(TraceThread who, const char *text)
{
    (void)who;
    fputs(text, printed);
}

void backend_begin(void)
{
    sim_driver_begin();
    if (case_has(CASE_DEVICES))
        sim_invent_devices(case_int(CASE_DEVICES), (uint64_t)case_number(CASE_SEED));
    if (case_has(CASE_BACKWARDS)) sim_reverse_blocks();
    seeks_not_number = getenv("LAB_NOT_NUMBERS") != NULL;
    if (seeks_not_number) sim_trace_not_numbers();
    watch_queues();
    const char *path = getenv("LAB_PRINTED");
    if (!path) return;
    printed = fopen(path, "w");
    if (!printed) case_abandon("%s cannot be written", path);
    static const TraceListener listener = {.print = keep_printed};
    trace_listen(&listener);
}

struct CUstream_st *case_stream(void)
{
    static struct CUstream_st *stream;
    if (!stream) stream = sim_driver_stream();
    return stream;
}

void case_queue_copy(void *to, const void *from, size_t bytes, struct CUstream_st *stream)
{
    sim_driver_queue_copy(to, from, bytes, stream);
}

void backend_place(Buffer *buffer)
{
    SimArray array = {buffer->name, element_name(buffer->element), element_size(buffer->element),
                      buffer->count, buffer->width};
    // A long case has no room for two copies of an array, and here the host can read the device's.
    bool moves = buffer->place != ON_HOST && !trace_available() && buffer->bytes >= LONG_BYTES;
    const void *contents = moves ? NULL : buffer->host;
    if (buffer->place == ON_DEVICE)
        buffer->data = sim_driver_alloc(&array, contents, !buffer->poisoned);
    else if (buffer->place == PINNED)
        buffer->data = sim_driver_alloc_pinned(&array, contents, !buffer->poisoned);
    else
        sim_driver_host_array(&array, buffer->host, GUARD_BYTES);
    if (moves) buffer_move_to_data(buffer);
    trace_file_add_buffer(buffer);
}

void backend_returned(void)
{
    sim_driver_returned();
}

// A NaN tells more than an infinity. Poison is a NaN too, but no kernel has made it.
static void explain_not_number(const Buffer *buffer)
{
    double found = 0;
    for (size_t i = 0; i < buffer->count && !isnan(found); i++) {
        if (((const uint32_t *)buffer->host)[i * element_size(buffer->element) / 4] == POISON)
            continue;
        double value = (double)element_value(buffer->element, buffer->host, i);
        if (!isfinite(value)) found = value;
    }
    if (!isfinite(found)) sim_explain_not_number(found);
}

void backend_fetch(Buffer *buffer)
{
    if (buffer->host != buffer->data) sim_driver_read(buffer->host, buffer->data, buffer->bytes);
    if (seeks_not_number && !buffer->original) explain_not_number(buffer);
}

void backend_release(Buffer *buffer)
{
    (void)buffer;
}

void backend_finish(void)
{
    sim_driver_finish();
    if (printed) fflush(printed);
}
