// The copies of __pipeline_memcpy_async, from global to shared memory.
//
// A GPU may deliver one at any time between its start and the wait that covers it. Here its bytes
// are read at the start and arrive at that wait, and any use of their place in between is a
// mistake. To the trace, the start is one read and one write. To the race detector both the start
// and the wait are writes, so other threads need a barrier before the one and after the other.
#include <stdlib.h>

#include "checks/checks.h"
#include "core/storage.h"

// A wait leaves no more batches on their way than this, whatever it asks for.
enum { WORD = 4, LARGEST_COPY = 16, MOST_BATCHES = 8 };

typedef struct {
    char *to;
    const char *from;
    size_t size, read; // the bytes after the first `read` are zeros
    size_t batch;      // how many its thread had committed before
    const void *code;
    char bytes[LARGEST_COPY];
} Copy;

// One thread's copies that are on their way, oldest first.
typedef struct {
    int launch;
    uint3 block;
    Copy *copies;
    size_t count, room, batches;
} Queue;

// A thread may end before its copies arrive, so a queue is emptied when a later block needs it.
static Queue *own_queue(void)
{
    static _Thread_local Queue *queues;
    if (!sim_in_kernel())
        sim_unsupported("asynchronous copies in host code, which nvcc rejects too");
    if (!queues) queues = storage_new(MAX_THREADS * sizeof *queues);
    uint3 at = sim_position.thread, size = sim_position.block_size;
    Queue *queue = &queues[(at.z * size.y + at.y) * size.x + at.x];
    if (queue->launch != sim_grid.number ||
        memcmp(&queue->block, &sim_position.block, sizeof queue->block) != 0)
        *queue = (Queue){sim_grid.number, sim_position.block, queue->copies, .room = queue->room};
    return queue;
}

// -------------------------------------------------------------------------------------------------
// The words of shared memory that a copy is on its way to.

typedef struct {
    Tick block; // the mark counts only in this one
    unsigned thread;
    size_t batch;
    const void *code;
    char bytes[WORD];
} Mark;

typedef struct {
    const Region *region;
    size_t size;
    Mark *words;
} Marks;

Tick async_block;

// The mark of the word at `address`. An array's marks are made when they are first `needed`.
static Mark *mark_at(const Region *region, const char *address, bool needed)
{
    static Marks *arrays;
    static size_t count;
    Marks *marks = arrays;
    for (size_t left = count; left > 0 && marks->region != region; left--) marks++;
    if (marks == arrays + count) {
        if (!needed) return NULL;
        arrays = storage_grow(arrays, count, sizeof *arrays);
        marks = &arrays[count++];
        *marks = (Marks){.region = region};
    }
    if (marks->size < region->size) { // dynamic shared memory has a new size in each launch
        free(marks->words);
        marks->words = storage_new((region->size / WORD + 1) * sizeof(Mark));
        marks->size = region->size;
    }
    return &marks->words[region_offset(region, address) / WORD];
}

static const void *used_early; // the line whose copies the last such finding was about

static void report_early_use(const Region *region, const Access *access, const Mark *mark)
{
    // A loop may use a tile in many places, and one missing wait is one mistake.
    if (used_early == mark->code) return;
    used_early = mark->code;
    Finding *finding = describe_mistake(MISTAKE_MISSING_SYNC, region, access);
    if (!finding) return;
    finding->other = (Site){{mark->code}};
    bool own = mark->thread == sim_thread->index;
    TraceThread copier = {sim_grid.number, mark->thread, sim_block.index};
    say(finding->message, ", while a copy that %s started at {other} may still be on its way there",
        own ? "it" : describe_thread(copier).text);
    if (own && mark->batch == own_queue()->batches)
        say(finding->advice, "No __pipeline_commit has put that copy into a batch yet. ");
    else
        say(finding->advice, "If a wait has come since then, count the batches, above all in a "
                             "loop's last iteration. An empty one counts too. ");
    say(finding->advice,
        "A copy has arrived only after its thread has called __pipeline_commit and then "
        "__pipeline_wait_prior(n), which waits for all but the n newest batches.");
    if (!own)
        say(finding->advice, " Other threads need a __syncthreads() after that wait. A barrier "
                             "alone waits for no copy.");
}

void async_check(const Region *region, const Access *access)
{
    const Mark *mark = mark_at(region, access->address, false);
    size_t words = ((uintptr_t)access->address % WORD + access->size + WORD - 1) / WORD;
    for (size_t i = 0; mark && i < words; i++)
        if (mark[i].block == sim_block.tick) report_early_use(region, access, &mark[i]);
}

// Threads may copy the same bytes to one place, as they may store the same value.
static bool is_on_its_way(const Copy *copy, const Mark *marks)
{
    for (size_t i = 0; i < copy->size / WORD; i++)
        if (marks[i].block != sim_block.tick ||
            memcmp(marks[i].bytes, copy->bytes + i * WORD, WORD) != 0)
            return false;
    return true;
}

// -------------------------------------------------------------------------------------------------
// Starting a copy.

static void check_size(const Copy *copy)
{
    bool has_size = copy->size == WORD || copy->size == 8 || copy->size == LARGEST_COPY;
    if (has_size && copy->read <= copy->size) return;
    Finding *finding = mistake_in(MISTAKE_CRASH, copy->code);
    if (finding) {
        say(finding->message, "%s asks __pipeline_memcpy_async for %zu bytes",
            describe_actor().text, copy->size);
        if (has_size) say(finding->message, ", of which %zu are zeros", copy->size - copy->read);
        say(finding->advice, "One call copies 4, 8 or 16 bytes. Its fourth argument says how many "
                             "of those, at their end, are zeros.");
    }
    thread_stop(cudaErrorLaunchFailure);
}

static void check_ends(const Copy *copy)
{
    const Region *to = region_near(copy->to), *from = region_find(copy->from);
    bool to_shared = to && to->kind == MEMORY_SHARED;
    bool from_global = from ? from->kind != MEMORY_SHARED && from->kind != MEMORY_CONSTANT
                            : !fiber_space_holds(copy->from);
    if (!to_shared || (copy->read && !from_global)) {
        Finding *finding = mistake_in(MISTAKE_WRONG_MEMORY, copy->code);
        if (finding) {
            say(finding->message, "%s gives __pipeline_memcpy_async %s", describe_actor().text,
                to_shared ? "a source that is not in global memory"
                          : "a destination that is not in shared memory");
            say(finding->advice, "It copies from global to shared memory, and in no other "
                                 "direction. The destination comes first.");
        }
        thread_stop(cudaErrorInvalidAddressSpace);
    }
    if ((uintptr_t)copy->to % copy->size) bad_access_misaligned(copy->to, copy->size, copy->code);
    if (copy->read && (uintptr_t)copy->from % copy->size)
        bad_access_misaligned(copy->from, copy->size, copy->code);
}

// A store's check may need its value, so the bytes are in place when this returns.
static void store_checked(const Copy *copy, const void *code)
{
    access_check(copy->to, copy->size, ACCESS_WRITE, MANNER_PLAIN, code);
    memcpy(copy->to, copy->bytes, copy->size);
    thread_settle();
}

// False if the destination is outside its array, so that the copy is to be dropped.
static bool start_checked(const Copy *copy)
{
    const Region *region = region_near(copy->to);
    Access write = {copy->to, copy->size, ACCESS_WRITE, MANNER_PLAIN, false, copy->code};
    if (!region_holds(region, copy->to, copy->size)) {
        kernel_access(&write);
        return false;
    }
    async_block = sim_block.tick;
    Mark *marks = mark_at(region, copy->to, true);
    if (is_on_its_way(copy, marks)) {
        if (sim_accesses_heard) tracing_access(region, &write, true);
        return true;
    }
    char old[LARGEST_COPY];
    memcpy(old, copy->to, copy->size);
    store_checked(copy, copy->code);
    memcpy(copy->to, old, copy->size);
    for (size_t i = 0; i < copy->size / WORD; i++) {
        marks[i] = (Mark){sim_block.tick, sim_thread->index, copy->batch, .code = copy->code};
        memcpy(marks[i].bytes, copy->bytes + i * WORD, WORD);
    }
    return true;
}

void sim_pipeline_copy(void *to, const void *from, size_t size, size_t zeros, const void *caller)
{
    Queue *queue = own_queue();
    Copy copy = {to, from, size, size - zeros, queue->batches, .code = caller};
    check_size(&copy);
    if (sim_checked) check_ends(&copy);
    if (sim_checked && copy.read) {
        sim_typed[0] = (Typed){from, size};
        access_check(from, copy.read, ACCESS_READ, MANNER_PLAIN, caller);
    }
    if (sim_profiler && copy.read)
        access_count(&(Access){from, copy.read, ACCESS_READ, .code = caller}, true);
    if (sim_profiler) access_count(&(Access){to, size, ACCESS_WRITE, .code = caller}, true);
    if (copy.read) memcpy(copy.bytes, from, copy.read);
    if (sim_checked && !start_checked(&copy)) return;
    if (sim_checked) tracing_async_copy(copy.read, false);
    if (queue->count == queue->room)
        queue->copies = storage_grow(queue->copies, queue->room++, sizeof copy);
    queue->copies[queue->count++] = copy;
}

// -------------------------------------------------------------------------------------------------
// Waiting for copies.

static void check_source_unchanged(const Copy *copy, const void *wait)
{
    if (!copy->read || memcmp(copy->from, copy->bytes, copy->read) == 0) return;
    Finding *finding = mistake_in(MISTAKE_RACE, wait);
    if (!finding) return;
    finding->other = (Site){{copy->code}};
    say(finding->message, "%s waits for its copy from {other}, whose source has changed meanwhile",
        describe_actor().text);
    say(finding->advice, "A copy may read its source at any time until the wait.");
}

static void arrive_checked(const Copy *copy, const void *wait)
{
    check_source_unchanged(copy, wait);
    Mark *marks = mark_at(region_near(copy->to), copy->to, true);
    for (size_t i = 0; i < copy->size / WORD; i++) marks[i].block = 0;
    bool heard = sim_accesses_heard;
    sim_accesses_heard = false;   // the listeners have heard of this write at the copy's start
    if (copy->code == used_early) // a race with that use would be the same mistake again
        memcpy(copy->to, copy->bytes, copy->size);
    else
        store_checked(copy, wait);
    sim_accesses_heard = heard;
    tracing_async_copy(copy->read, true);
}

void sim_pipeline_commit(void)
{
    own_queue()->batches++;
}

void sim_pipeline_wait(size_t prior, const void *caller)
{
    Queue *queue = own_queue();
    size_t left = prior < MOST_BATCHES ? prior : MOST_BATCHES, done = 0;
    for (; done < queue->count && queue->copies[done].batch + left < queue->batches; done++) {
        const Copy *copy = &queue->copies[done];
        if (sim_checked)
            arrive_checked(copy, caller);
        else
            memcpy(copy->to, copy->bytes, copy->size);
        if (sim_profiler && sim_is_profiled) sim_profiler->arrival(sim_thread->index);
    }
    queue->count -= done;
    if (done) memmove(queue->copies, queue->copies + done, queue->count * sizeof(Copy));
}
