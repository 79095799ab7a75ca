#include "barriers.h"

#include <unwind.h>

#include "describe.h"
#include "mistakes.h"
#include "threads.h"
#include "tracing.h"

static unsigned votes, released_votes, released_count;

// Left for the first thread that wakes to look into, since that takes its own stack.
static const Thread *elsewhere;
static bool some_ended_after_work;

void barrier_release(void)
{
    Thread *first = NULL, *end = sim_block.threads + sim_block.size;
    Tick acquired = 0;
    released_votes = votes;
    votes = released_count = 0;
    for (Thread *thread = sim_block.threads; thread < end; thread++) {
        if (thread->state != THREAD_AT_BARRIER) {
            some_ended_after_work |= thread->last_code != NULL;
            continue;
        }
        if (!first) first = thread;
        if (!elsewhere && !threads_wait_alike(first, thread)) elsewhere = thread;
        if (thread->acquired > acquired) acquired = thread->acquired;
        released_count++;
        thread_wake(thread);
    }
    for (Thread *thread = first; acquired && thread < end; thread++) thread->acquired = acquired;
    tracing_barrier();
    sim_block.barrier = timeline_advance();
    sim_progress++;
}

static const char all_or_none[] = "Every thread of a block must reach the same __syncthreads(). "
                                  "Move it out of the branch or loop "
                                  "that only some of them take, and keep just the work inside.";

static void report_different_barriers(const void *code)
{
    Finding *finding = mistake_in(MISTAKE_BARRIER, code);
    if (!finding) return;
    finding->other = (Site){{elsewhere->wait_code}};
    say(finding->message, "%s waits at this barrier, while %s waits at another, at {other}",
        describe_actor().text, describe_thread(thread_identity(elsewhere)).text);
    say(finding->advice, "%s", all_or_none);
}

// Whether a thread worked at a point past the barrier without having stopped there. Unoptimised
// code is laid out in the order of its source, so within one function addresses tell. A thread that
// has passed this barrier or a later one before is leaving a loop, which is an early return.
static bool went_round(const Thread *thread, const Site *barrier)
{
    if (thread->barrier_code && thread->barrier_code >= barrier->frames[0]) return false;
    void *function = _Unwind_FindEnclosingFunction((void *)thread->last_code);
    for (int i = 0; i < SITE_FRAMES && barrier->frames[i]; i++)
        if (_Unwind_FindEnclosingFunction((void *)barrier->frames[i]) == function)
            return thread->last_code > barrier->frames[i];
    return false;
}

static void report_going_round(const Thread *thread, const void *code)
{
    Finding *finding = mistake_in(MISTAKE_BARRIER, code);
    if (!finding) return;
    finding->other = (Site){{thread->last_code}};
    say(finding->message,
        "only %u of the block's %u threads reach this barrier: %s skips it and works on at {other}",
        released_count, sim_block.size, describe_thread(thread_identity(thread)).text);
    say(finding->advice, "%s", all_or_none);
}

static void check_ended_threads(const void *code)
{
    Site barrier = site_from(code);
    const void *cleared = NULL;
    for (Thread *thread = sim_block.threads; thread < sim_block.threads + sim_block.size;
         thread++) {
        if (thread->state != THREAD_ENDED || !thread->last_code) continue;
        if (thread->last_code != cleared && went_round(thread, &barrier))
            report_going_round(thread, code);
        cleared = thread->last_code;
        thread->last_code = NULL;
    }
}

static void check_release(const void *code)
{
    if (!sim_grid.damaged) {
        if (elsewhere) report_different_barriers(code);
        if (some_ended_after_work) check_ended_threads(code);
    }
    elsewhere = NULL;
    some_ended_after_work = false;
}

unsigned sim_barrier(int predicate, unsigned *arrived, const char *file, int line)
{
    Thread *thread = sim_thread;
    if (!thread) sim_unsupported("__syncthreads in host code, which nvcc rejects too");
    const void *code = __builtin_return_address(0);
    thread->wait_code = code;
    thread->wait_name = file;
    thread->wait_detail = (unsigned)line;
    votes += predicate != 0;
    thread_wait(THREAD_AT_BARRIER);
    if (elsewhere || some_ended_after_work) check_release(code);
    thread->barrier_code = code;
    thread->last_code = NULL;
    if (arrived) *arrived = released_count;
    return released_votes;
}

void barrier_forget(void)
{
    votes = 0;
}
