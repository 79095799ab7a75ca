// What the runtime's calls need from each other, and what the hooks need from them.
#ifndef SIM_API_H
#define SIM_API_H

#include <stdbool.h>
#include <stdint.h>

#include "core/timeline.h"
#include "finding.h"
#include "memory/region.h"

// -------------------------------------------------------------------------------------------------
// The current device: choosing it, its settings, waiting for it and resetting it.

const cudaDeviceProp *device_properties(void);
size_t device_heap_limit(void);
size_t device_stack_limit(void);
// How often cudaDeviceReset has been called on a device.
unsigned device_resets(int device);

// For an array in which region_take_overrun has found a mark (launch.c).
void launch_report_overrun(const Region *region, Site site);

// -------------------------------------------------------------------------------------------------
// The calls on streams. The order that streams give is kept by timeline.h.

// Begins a host call that takes a stream: fails as errors_enter does, or for a bad handle.
cudaError_t streams_enter(cudaStream_t handle, Stream **stream);

void streams_note_leaks(void);

// -------------------------------------------------------------------------------------------------
// Events: marks in a stream, which the host or another stream can wait for.

// Each launch and each copy takes exactly one second, so that nobody takes it for a measurement.
void events_pass_second(void);

void events_close(int device);
void events_note_leaks(void);

// -------------------------------------------------------------------------------------------------
// Graphs by stream capture (graphs.c).

enum { MOST_BRANCHES = 64 };

// A place in a graph that is being captured: the newest node of each branch that it comes after,
// counted from 1. Outside a capture, `graph` is null.
typedef struct {
    cudaGraph_t graph;
    unsigned newest[MOST_BRANCHES];
} GraphPlace;

// Each of these fails if a capture forbids the call, which is one that...
// queues work in a stream;
cudaError_t capture_check_work(const Stream *stream, const char *call);
cudaError_t capture_check_launch(const Stream *stream, const Site *launch);
// queues work that no graph can hold;
cudaError_t capture_check_unrecordable(const Stream *stream, const char *call);
// a graph would not repeat, such as an allocation. The relaxed mode allows those;
cudaError_t capture_check_unsafe(const char *call);
// or waits for, or asks about, a stream, the current device or an event.
cudaError_t capture_check_stream_wait(const Stream *stream, const char *call);
cudaError_t capture_check_device_wait(void);
cudaError_t capture_check_event(const GraphPlace *event, const char *call);
// Timing a captured event fails too, but the capture goes on.
cudaError_t capture_check_timing(const GraphPlace *event);
// A launch that is refused for any reason ruins its stream's capture.
void capture_fail_launch(const Stream *stream);

// Does a node's work in this stream. `site` is where it was captured.
typedef cudaError_t GraphWork(const void *arguments, Stream *stream, Site site);

bool capture_holds(const Stream *stream);
// If the stream is being captured, adds a node with a copy of the arguments, and returns true.
// `launch` is null for other work than a kernel's.
bool capture_takes(const Stream *stream, GraphWork *run, const void *arguments, size_t size,
                   const Site *launch);
// What an event stands for that is recorded in this stream now.
GraphPlace capture_place(const Stream *stream);
// A stream waits for an event, which may bring it into a capture.
cudaError_t capture_wait_event(Stream *stream, const GraphPlace *event, bool recorded);
// The stream is being destroyed.
void capture_forget(const Stream *stream);

// Whether cudaGraphLaunch is at work.
bool graphs_launching(void);
void graphs_close(int device);
void graphs_report_leaks(void);

// -------------------------------------------------------------------------------------------------
// The host waits for work, or asks whether it is done.

// Waits for what a clock knows, or for all of a device's work. Then host functions have run,
// kernels' printing appears, and a kernel's fault is returned.
cudaError_t wait_for(const Clock *work);
cudaError_t wait_for_device(int device);

// Answers cudaStreamQuery or cudaEventQuery.
cudaError_t wait_query(const Clock *work, Queries *queries);

// The current operation writes results that the harness will read.
void wait_expect_results(const Operation *operation);
// Waits for a device as cudaFree does, which is a side effect that the program may not know of.
cudaError_t wait_to_free(int device);
// Sends a note if freeing memory was the last wait, and the results depended on it.
void wait_note_hidden(void);

// -------------------------------------------------------------------------------------------------
// The program's beginning and end: signals that would kill it silently, and what it leaves behind.

// May be called more than once.
void lifetime_begin(void);
// The same for a file that may be built with CHECKS=off. All files must agree.
void lifetime_begin_as(bool checked);

// Shows a library's new findings. It is null unless simcc has linked the code (ending.c).
__attribute__((weak)) void ending_show_new(void);

// A harness checks for unfinished work itself, when the function returns.
void lifetime_leave_to_driver(void);
// The harness has run its case to the end, so what is left at exit has leaked.
void lifetime_driver_finished(void);
// Textbooks often leave streams and events to the end of the program, so that is only a note.
void lifetime_note_undestroyed(Site made, const char *what, const char *call);

// No launch, copy or memset does anything during trace_rehearse (allocate.c).
extern bool sim_rehearsing;

#endif
