// The calls on streams and events. The order that they give is kept by core/timeline.h.
#include <math.h>

#include "api/api.h"
#include "checks/checks.h"
#include "core/errors.h"
#include "core/mistakes.h"
#include "core/storage.h"
#include "core/timeline.h"
#include "memory/describe.h"
#include "memory/transfers.h"
#include "threads/threads.h"

// -------------------------------------------------------------------------------------------------
// The calls on streams.

static cudaError_t fail_bad_stream(void)
{
    return sim_fail(cudaErrorInvalidResourceHandle,
                    "A stream exists from cudaStreamCreate until cudaStreamDestroy.",
                    "this stream was never created, or has been destroyed");
}

cudaError_t streams_enter(cudaStream_t handle, Stream **stream)
{
    *stream = timeline_stream(handle);
    ENTER_CALL();
    return *stream ? cudaSuccess : fail_bad_stream();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    ENTER_CALL();
    CHECK_RESULT(stream, "cudaStreamCreate");
    if (flags > cudaStreamNonBlocking)
        return sim_fail(cudaErrorInvalidValue, NULL, "0x%x is no set of stream flags", flags);
    *stream =
        timeline_open_stream(flags ? STREAM_NON_BLOCKING : STREAM_BLOCKING, sim_current_device);
    (*stream)->made = site_here();
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

// A priority is a hint, and promises no order.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    (void)priority;
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
    Stream *stream;
    RETURN_IF_FAILED(streams_enter(handle, &stream));
    CHECK_RESULT(flags, "cudaStreamGetFlags");
    if (capture_holds(stream)) return capture_check_unrecordable(stream, __func__);
    *flags = stream->kind == STREAM_NON_BLOCKING ? cudaStreamNonBlocking : cudaStreamDefault;
    return cudaSuccess;
}

void streams_note_leaks(void)
{
    const Stream *stream;
    for (int i = 0; (stream = timeline_nth_stream(i)); i++)
        if (stream->open && stream->made.frames[0])
            lifetime_note_undestroyed(stream->made, "stream", "cudaStreamDestroy");
}

cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
    Stream *stream;
    RETURN_IF_FAILED(streams_enter(handle, &stream));
    if (stream != handle) return fail_bad_stream();
    capture_forget(stream);
    stream->open = false;
    if (!timeline_host_knows_clock(&stream->clock))
        transfers_note_false_wait("cudaStreamDestroy does not wait for the stream's work. ");
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle)
{
    Stream *stream;
    RETURN_IF_FAILED(streams_enter(handle, &stream));
    RETURN_IF_FAILED(capture_check_stream_wait(stream, __func__));
    Clock work = timeline_work_of_stream(stream);
    return wait_for(&work);
}

cudaError_t cudaStreamQuery(cudaStream_t handle)
{
    Stream *stream;
    RETURN_IF_FAILED(streams_enter(handle, &stream));
    RETURN_IF_FAILED(capture_check_stream_wait(stream, __func__));
    Clock work = timeline_work_of_stream(stream);
    return wait_query(&work, &stream->queries);
}

static cudaError_t replay_on_host(const void *call, Stream *stream, Site site)
{
    host_functions_queue(stream, *(const HostFunction *)call, site);
    return cudaSuccess;
}

static cudaError_t queue_on_host(HostFunction call)
{
    Stream *stream;
    RETURN_IF_FAILED(streams_enter(call.handle, &stream));
    if (!call.function && !call.callback)
        return sim_fail(cudaErrorInvalidValue, NULL, "the function to call is null");
    RETURN_IF_FAILED(call.callback ? capture_check_unrecordable(stream, "cudaStreamAddCallback")
                                   : capture_check_work(stream, "cudaLaunchHostFunc"));
    if (capture_takes(stream, replay_on_host, &call, sizeof call, NULL)) return cudaSuccess;
    if (!errors_faulted()) host_functions_queue(stream, call, site_here());
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    return queue_on_host((HostFunction){function, NULL, stream, data});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags)
{
    if (flags) return sim_fail(cudaErrorInvalidValue, NULL, "a callback's flags must be 0");
    return queue_on_host((HostFunction){NULL, callback, stream, data});
}

// -------------------------------------------------------------------------------------------------
// Events: marks in a stream, which the host or another stream can wait for.

typedef struct CUevent_st {
    bool open, timed;
    int device;
    uint64_t time;
    const Operation *record; // the newest, or null
    Clock clock;
    GraphPlace captured; // if its newest record was in a capture
    Tick before;         // the operation before the record, in its stream
    Queries queries;
    int launches;      // called before it was recorded
    bool follows_last; // it waits for the last of them
    Site made;
    struct CUevent_st *next_spare;
} Event;

static Event **events, *spare;
static Intervals by_address;
static size_t event_count;
static uint64_t now; // in make-believe seconds

void events_pass_second(void)
{
    now++;
}

static void destroy(Event *event)
{
    event->open = false;
    event->next_spare = spare;
    spare = event;
}

void events_close(int device)
{
    for (size_t i = 0; i < event_count; i++)
        if (events[i]->open && events[i]->device == device) destroy(events[i]);
}

void events_note_leaks(void)
{
    for (size_t i = 0; i < event_count; i++)
        if (events[i]->open)
            lifetime_note_undestroyed(events[i]->made, "event", "cudaEventDestroy");
}

static cudaError_t enter_with(const Event *event)
{
    ENTER_CALL();
    if (intervals_at(&by_address, (uintptr_t)event).value && event->open) return cudaSuccess;
    return sim_fail(cudaErrorInvalidResourceHandle,
                    "An event exists from cudaEventCreate until cudaEventDestroy.",
                    "this event was never created, or has been destroyed");
}

static Event *spare_event(void)
{
    Event *event = spare;
    if (event) {
        spare = event->next_spare;
        return event;
    }
    event = storage_new(sizeof *event);
    intervals_set(&by_address, (Interval){(uintptr_t)event, (uintptr_t)event + 1, event});
    events = storage_grow(events, event_count, sizeof(Event *));
    return events[event_count++] = event;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    ENTER_CALL();
    CHECK_RESULT(event, "cudaEventCreate");
    if (flags & ~(unsigned)(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess))
        return sim_fail(cudaErrorInvalidValue, NULL, "0x%x is no set of event flags", flags);
    *event = spare_event();
    **event = (Event){.open = true,
                      .timed = !(flags & cudaEventDisableTiming),
                      .device = sim_current_device,
                      .made = site_here()};
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    RETURN_IF_FAILED(enter_with(event));
    destroy(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle)
{
    Stream *stream;
    RETURN_IF_FAILED(enter_with(event));
    RETURN_IF_FAILED(streams_enter(handle, &stream));
    if (event->device != stream->device)
        return sim_fail(cudaErrorInvalidResourceHandle, NULL,
                        "an event of device %d is recorded in a stream of device %d", event->device,
                        stream->device);
    RETURN_IF_FAILED(capture_check_work(stream, __func__));
    event->captured = capture_place(stream);
    if (event->captured.graph) return cudaSuccess;
    Clock before = stream->clock;
    event->record = timeline_mark(stream, "the event", site_here());
    event->before = before.known[event->record->stream];
    event->clock = stream->clock;
    event->time = now;
    event->launches = trace_launch_count();
    const Operation *last = event->launches ? timeline_operation_at(sim_grid.tick) : NULL;
    event->follows_last = last && event->clock.known[last->stream] >= last->tick;
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags)
{
    Stream *stream;
    RETURN_IF_FAILED(enter_with(event));
    RETURN_IF_FAILED(streams_enter(handle, &stream));
    if (flags > 1) return sim_fail(cudaErrorInvalidValue, NULL, "0x%x is no set of flags", flags);
    RETURN_IF_FAILED(capture_wait_event(stream, &event->captured, event->record != NULL));
    if (!capture_holds(stream)) clock_join(&stream->clock, &event->clock);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    RETURN_IF_FAILED(enter_with(event));
    RETURN_IF_FAILED(capture_check_event(&event->captured, __func__));
    RETURN_IF_FAILED(capture_check_unsafe(__func__));
    return wait_for(&event->clock);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    RETURN_IF_FAILED(enter_with(event));
    RETURN_IF_FAILED(capture_check_event(&event->captured, __func__));
    RETURN_IF_FAILED(capture_check_unsafe(__func__));
    return wait_query(&event->clock, &event->queries);
}

static cudaError_t check_timeable(const Event *event)
{
    RETURN_IF_FAILED(enter_with(event));
    RETURN_IF_FAILED(capture_check_timing(&event->captured));
    if (event->record && event->timed) return cudaSuccess;
    return sim_fail(cudaErrorInvalidResourceHandle, NULL,
                    "cudaEventElapsedTime gets an event that %s",
                    event->timed ? "was never recorded" : "has cudaEventDisableTiming");
}

// A first event in an idle stream happens within microseconds, so it needs no wait of its own.
static bool has_nothing_ahead(const Event *event)
{
    Clock ahead = event->clock;
    ahead.known[event->record->stream] = event->before;
    return timeline_host_knows_clock(&ahead);
}

static cudaError_t fail_too_soon(const Event *event)
{
    tracing_elapsed(&(TraceInterval){.milliseconds = NAN});
    Finding *finding = mistake_at(MISTAKE_MISSING_SYNC, site_here());
    if (finding) {
        finding->other = event->record->site;
        say(finding->message, "cudaEventElapsedTime asks about an event that may not have happened "
                              "yet (cudaErrorNotReady), so it stores no time");
        say(finding->advice,
            "%sThe cudaEventRecord at {other} only queues the event. Wait for it with "
            "cudaEventSynchronize first.",
            transfers_false_wait(event->record));
        mistakes_send();
    }
    return cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    static bool noted;
    CHECK_RESULT(milliseconds, "cudaEventElapsedTime");
    RETURN_IF_FAILED(check_timeable(end));
    RETURN_IF_FAILED(check_timeable(start));
    if (!timeline_host_knows(end->record->tick)) return fail_too_soon(end);
    if (!has_nothing_ahead(start)) return fail_too_soon(start);
    *milliseconds = (float)(((double)end->time - (double)start->time) * 1000);
    tracing_elapsed(&(TraceInterval){start->launches, end->launches, end->follows_last,
                                     *milliseconds, site_here()});
    if (!noted)
        finding_report("note", site_here(),
                       "Only a run on a GPU measures the time. `make profile` estimates it.",
                       "on the simulator, this is no measurement: there every launch and copy "
                       "takes exactly 1000 ms");
    noted = true;
    return cudaSuccess;
}
