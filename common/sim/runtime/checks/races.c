// The race detector, apart from the path that every access takes, which is in races.h, and from
// fences and flags, which are in flags.c. It gets two accesses that nothing orders, forgives those
// that may overlap, and reports the rest.
#include "checks/races.h"

#include <string.h>
#include <unwind.h>

#include "core/state.h"
#include "core/storage.h"
#include "memory/describe.h"
#include "threads/threads.h"

// -------------------------------------------------------------------------------------------------
// Tells a race as a finding: one for each mistake, with the advice that the two accesses support.

// One of the two accesses.
typedef struct {
    Record record;
    bool writes;
} Side;

static inline bool side_is_atomic(Side side)
{
    return record_manner(side.record) >= MANNER_ATOMIC;
}

typedef enum {
    TWO_STREAMS,
    BLOCK_ATOMIC,
    ONE_RESULT,
    NO_BLOCK_INDEX,
    ROWS_OVERLAP,
    SAME_INDEX,
    INDEX_FROM_DATA,
    TWO_STORES,
    LOST_UPDATE,
    NO_FENCE,
    VOLATILE_DATA,
    TOTAL_OF_GRID,
    TWO_BLOCKS,
    WARP_IN_STEP, // the causes from here on may be a missing barrier
    READ_BESIDE_ATOMIC,
    READ_BESIDE_GLOBAL_ATOMIC,
    ONE_VALUE,
    IN_PLACE,
    NEXT_ITERATION,
    NO_BARRIER,
} Cause;

static const char *const advice_for[] = {
    [TWO_STREAMS] = "The two kernels are in different streams, so they may run at the same time. "
                    "If each should have its own part of the array, add that part's offset to its "
                    "pointers. Otherwise use one stream, or order them with an event.",
    [BLOCK_ATOMIC] =
        "An atomic whose name ends in _block is atomic only among the threads of one block.",
    [ONE_RESULT] = "Several threads write this one value, and any of them may be last. Let only "
                   "one write it, or combine their values with an atomic such as atomicAdd.",
    [NO_BLOCK_INDEX] = "Threads at the same place in two blocks write the same element. Does the "
                       "index depend on blockIdx, in each direction that the grid has? If instead "
                       "the blocks' values should add up there, use atomicAdd.",
    [ROWS_OVERLAP] = "Work out both threads' row and column by hand. A column past the end of its "
                     "row lands in the next row, so check the test that guards this store, and "
                     "the row length in its index.",
    [SAME_INDEX] = "Two threads write the same element, in no fixed order. Does each thread work "
                   "out an index of its own?",
    [INDEX_FROM_DATA] = "Two threads have worked out the same index. Do that by hand for both. If "
                        "it comes from an array, such as a scan's results, print those values too: "
                        "the mistake may lie in the step that made them.",
    [TWO_STORES] =
        "Two lines write this element, from different threads. If each line is meant for other "
        "elements, one of the two indices is wrong. If the first only sets a starting value, it "
        "must finish first: in an earlier kernel, or, within one block, before a __syncthreads().",
    [LOST_UPDATE] = "If both read the element, change it and write it back, one's change can be "
                    "lost: give each thread an element of its own, or use an atomic such as "
                    "atomicAdd. If only one changes it, the other must finish reading first.",
    [NO_FENCE] = "Blocks run in no fixed order. To hand data to another block, write it, call "
                 "__threadfence(), and only then set the flag or count with an atomic.",
    [VOLATILE_DATA] = "volatile does not keep two stores in order, so a reader can see the flag "
                      "before the data. Write the data, call __threadfence(), and only then set "
                      "the flag or count with an atomic.",
    [TOTAL_OF_GRID] = "One thread reads the value while others still update it. The launch has "
                      "several blocks, and neither __syncthreads() nor __threadfence() waits for "
                      "another block. Read the final value in another kernel. To give each thread "
                      "a number of its own, use the value that the atomic returns.",
    [TWO_BLOCKS] = "Blocks run in no fixed order, and __syncthreads() does not reach across them. "
                   "If a step needs what other blocks write, or must read it first, put that step "
                   "in another kernel or write its results to another array.",
    [WARP_IN_STEP] = "The threads that meet here are in one warp, but they need not run in step, "
                     "even on volatile memory. In code that only one warp runs, put __syncwarp() "
                     "between one lane's write and another's read, or use a shuffle. Code that "
                     "the whole block runs needs a barrier for the block. If the two should not "
                     "share this element at all, one of the indices is wrong.",
    [READ_BESIDE_ATOMIC] = "One thread reads the value while others still update it. To read the "
                           "final value, put __syncthreads() before the read. To give each thread "
                           "a number of its own, use the value that the atomic returns.",
    [READ_BESIDE_GLOBAL_ATOMIC] =
        "One thread reads the value while others still update it. If other blocks update it too, "
        "read the final value in another kernel. If only this block does, put __syncthreads() "
        "before the read. To give each thread a number of its own, use the value that the atomic "
        "returns.",
    [ONE_VALUE] =
        "Several threads use this one value. If one sets it for the others, let only "
        "that one write it, and put __syncthreads() between the write and the reads. To "
        "combine the values of many threads, use an atomic such as atomicAdd or atomicMax.",
    [IN_PLACE] = "Threads run in no fixed order, so the reader may get the old value or the new "
                 "one. Write the results to another array, or give all the elements that need "
                 "each other to one thread. A __syncthreads() between the two accesses helps only "
                 "if no other block uses these elements.",
    [NEXT_ITERATION] = "The write belongs to the loop's next iteration: a fast thread gets there "
                       "while a slow one still reads this iteration's values. The barrier between "
                       "the two lines does not prevent that. Put a second __syncthreads() after "
                       "the reads, at the end of the loop's body.",
    [NO_BARRIER] = "Threads run in no fixed order. If one needs what another writes, or must read "
                   "before another overwrites, put __syncthreads() between the two accesses, at a "
                   "place that every thread of the block reaches.",
};

// The running thread's.
static Side side_of(const Access *access)
{
    return (Side){record_new(sim_thread->index, access->manner, access->code),
                  access->action != ACCESS_READ};
}

static const void *function_of(const void *code)
{
    return _Unwind_FindEnclosingFunction((void *)code);
}

// Whether the earlier thread made this same read, just before its write and in the same turn of
// any loop. Addresses tell that order only within one function.
static bool is_update(const Region *region, const Access *access, Side earlier, Side now)
{
    const Record *reads = region->shadow.planes[PLANE_READ];
    if (!reads || !earlier.writes || now.writes || side_is_atomic(earlier)) return false;
    Record read = reads[region_offset(region, access->address) >> region->shadow.shift];
    return record_thread(read) == record_thread(earlier.record) &&
           record_tick(read) == record_tick(earlier.record) &&
           record_code(read) == record_code(now.record) &&
           (uintptr_t)record_code(read) <= (uintptr_t)record_code(earlier.record) &&
           function_of(record_code(read)) == function_of(record_code(earlier.record));
}

// Whether the running launch has used a scratch array of integers, which may hold indices.
static bool uses_own_integers(const Region *stored)
{
    const Region *region;
    TAILQ_FOREACH(region, &sim_regions, link)
    if (region != stored && region->admitted == sim_grid.tick && region->owner == OWNER_PROGRAM &&
        region->element &&
        (strstr(region->element, "int") || strstr(region->element, "unsigned")) &&
        record_tick(region_last_write(region, region->start)))
        return true;
    return false;
}

// Two threads have run the same store.
static Cause cause_of_same_store(const Region *region, const Access *access, Side earlier)
{
    if (region->size == access->size) return ONE_RESULT;
    if (region->kind != MEMORY_SHARED && uses_own_integers(region)) return INDEX_FROM_DATA;
    if (record_thread(earlier.record) == sim_thread->index) return NO_BLOCK_INDEX;
    bool has_rows = region->columns || sim_grid.trace->block.y > 1;
    return has_rows && region->kind != MEMORY_SHARED ? ROWS_OVERLAP : SAME_INDEX;
}

// Whether the last barrier stands between the write and the read, so that the writer has come round
// a loop since. Unoptimised code is laid out in the order of its source.
static bool has_looped(Record write, Record read)
{
    const void *first = record_code(write), *barrier = sim_thread->wait_code;
    return sim_thread->passed_barrier && sim_thread->wait_name &&
           strcmp(sim_thread->wait_name, "__syncthreads") == 0 && first < barrier &&
           barrier < record_code(read) && function_of(first) == function_of(record_code(read));
}

static Cause cause_within_block(const Region *region, const Access *access, Side earlier, Side now)
{
    bool one_value = region->size == access->size;
    bool other_blocks = region->kind != MEMORY_SHARED && sim_grid.blocks > 1;
    if (side_is_atomic(earlier) ? !now.writes : side_is_atomic(now) && !earlier.writes) {
        if (!other_blocks) return READ_BESIDE_ATOMIC;
        return one_value ? TOTAL_OF_GRID : READ_BESIDE_GLOBAL_ATOMIC;
    }
    bool same_warp = record_thread(earlier.record) / WARP == sim_thread->index / WARP;
    bool is_volatile = record_manner(now.record) == MANNER_VOLATILE;
    if (same_warp && is_volatile && !one_value) return WARP_IN_STEP;
    if (earlier.writes != now.writes) {
        if (other_blocks && !one_value) return IN_PLACE;
        if (now.writes ? has_looped(now.record, earlier.record)
                       : has_looped(earlier.record, now.record))
            return NEXT_ITERATION;
    }
    if (one_value) return ONE_VALUE;
    // In a block of one warp, __syncthreads is as good, and still right when the block grows.
    return same_warp && sim_block.size > WARP ? WARP_IN_STEP : NO_BARRIER;
}

static Cause cause_of(const Region *region, const Access *access, Side earlier)
{
    Side now = side_of(access);
    Tick tick = record_tick(earlier.record);
    if (tick < sim_grid.tick) return TWO_STREAMS;
    if (side_is_atomic(earlier) && side_is_atomic(now)) return BLOCK_ATOMIC;
    if (earlier.writes && flags_announced(earlier.record)) return VOLATILE_DATA;
    if (earlier.writes && now.writes && record_code(earlier.record) == record_code(now.record))
        return cause_of_same_store(region, access, earlier);
    if (is_update(region, access, earlier, now)) return LOST_UPDATE;
    bool are_stores =
        earlier.writes && now.writes && !side_is_atomic(earlier) && !side_is_atomic(now);
    if (are_stores && region->kind != MEMORY_SHARED && region->size > access->size &&
        sim_thread->last_read != access->address && access->manner == MANNER_PLAIN)
        return TWO_STORES;
    if (tick >= sim_block.tick) return cause_within_block(region, access, earlier, now);
    if (now.writes || side_is_atomic(earlier)) return TWO_BLOCKS;
    if (access->manner == MANNER_VOLATILE) return VOLATILE_DATA;
    return sim_thread->poll.address ? NO_FENCE : TWO_BLOCKS;
}

typedef struct Race {
    const void *code, *rounded, *other; // its two places, the last two as records have them
    struct Race *told_as;               // itself, or an earlier race with the same cause
    Cause cause;
    Tick volatile_in;     // its launch, if the access is volatile
    Tick barrier;         // the last one before it
    const Region *memory; // null for all of shared memory
    Finding *finding;
} Race;

// Two places that race are one mistake, whichever comes first. So are all the races that show
// between two barriers, in one array or in shared memory, for want of a third barrier,
// and all on volatile memory that follow from a missing fence.
static bool is_same_mistake(const Race *known, const Race *race)
{
    if (known->rounded == race->other && known->other == race->rounded) return true;
    if (known->cause == VOLATILE_DATA && known->volatile_in &&
        known->volatile_in == race->volatile_in)
        return true;
    return known->cause >= WARP_IN_STEP && race->cause >= WARP_IN_STEP &&
           known->barrier == race->barrier && known->memory == race->memory;
}

// The race that stands for this one. Null when there are too many.
static Race *first_of_its_kind(Race race)
{
    static Race races[8 * MOST_OF_A_KIND], *end = races;
    for (Race *known = races; known < end; known++)
        if (known->code == race.code) return known->told_as;
    if (end == races + sizeof races / sizeof *races) return NULL;
    Race *known = races;
    while (known < end && !is_same_mistake(known, &race)) known++;
    race.told_as = known < end ? known->told_as : end;
    *end++ = race;
    return race.told_as;
}

static void describe_race(Finding *finding, const Region *region, const Access *access,
                          Side earlier)
{
    TraceThread other = tracing_author(earlier.record);
    TraceAction action = earlier.writes ? ACCESS_WRITE : ACCESS_READ;
    finding->other = (Site){{record_code(earlier.record)}};
    describe_access(finding, region, access);
    say(finding->message, ", and %s", describe_thread(other).text);
    if (other.launch != sim_grid.number)
        say(finding->message, " of the kernel %s", trace_launch(other.launch)->kernel);
    say(finding->message, " %s it at {other}, with nothing to order the two",
        describe_action(side_is_atomic(earlier) ? ACCESS_ATOMIC : action));
}

static Finding *missing_fence; // the newest such note

// A block reads what another wrote, and no flag is seen to announce it. One word may be both.
static void note_missing_fence(const Region *region, const Access *access)
{
    static Tick launch;
    if (launch == sim_grid.tick) return;
    launch = sim_grid.tick;
    Finding *finding = describe_mistake(MISTAKE_NOTE, region, access);
    if (!finding) return;
    say(finding->message, ", which another block wrote, and no thread has called __threadfence");
    say(finding->advice,
        "If a separate flag or counter says that this value is ready, the writer must call "
        "__threadfence() between the two. volatile does not keep them in order.");
    missing_fence = finding;
}

// `advice` may be null, for the usual.
static void races_report(const Region *region, const Access *access, Record record, bool wrote,
                         const char *advice)
{
    Side earlier = {record, wrote};
    tracing_race(region, access, record, wrote);
    mistakes_race_in(region);
    Cause cause = cause_of(region, access, earlier);
    if (cause == VOLATILE_DATA && missing_fence) mistake_withdraw(missing_fence);
    Race *race = first_of_its_kind(
        (Race){.code = access->code,
               .rounded = code_rounded(access->code),
               .other = record_code(record),
               .cause = cause,
               .volatile_in = access->manner == MANNER_VOLATILE ? sim_grid.tick : 0,
               .barrier = sim_block.barrier,
               .memory = region->kind == MEMORY_SHARED ? NULL : region});
    Finding *finding = race ? mistake_in(MISTAKE_RACE, race->code) : NULL;
    if (finding) {
        race->finding = finding;
        describe_race(finding, region, access, earlier);
        say(finding->advice, "%s", advice ? advice : advice_for[cause]);
    } else if (race && race->finding && race->cause == WARP_IN_STEP && cause == NO_BARRIER) {
        // Another warp takes part after all. The finding is held until the launch ends.
        race->cause = cause;
        race->finding->advice[0] = '\0';
        say(race->finding->advice, "%s", advice_for[cause]);
    }
}

// -------------------------------------------------------------------------------------------------
// Unordered stores of one value, as when every thread sets a flag. Their order cannot matter.
//
// A hook runs before its store, so the conflict is held until the value can be seen. It is then
// forgiven, unless the threads go through global memory repeating each other's work.

enum { WIDEST = 16, PLACES = 64 };

typedef struct {
    unsigned char bytes[WIDEST];
} Value;

static struct {
    const Region *region;
    Access store;
    Record earlier;
    Value before;
} held;

static Value value_at(const Access *access)
{
    Value value = {0};
    memcpy(value.bytes, access->address, access->size);
    return value;
}

static bool equal(Value a, Value b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

// A flag or a block's result is stored many times in a row. Repeated work has a new value each
// time.
static bool is_repeated_work(const void *code, Value value)
{
    static struct Place {
        const void *code;
        Tick launch;
        Value value;
        unsigned changes;
    } places[PLACES];
    struct Place *place = &places[(uintptr_t)code / 4 % PLACES];
    if (place->code != code || place->launch != sim_grid.tick)
        *place = (struct Place){code, sim_grid.tick, value, 0};
    if (place->changes < 2) place->changes = equal(place->value, value) ? 0 : place->changes + 1;
    place->value = value;
    return place->changes == 2;
}

static const char *advice_on_repeats(void)
{
    if (record_thread(held.earlier) == sim_thread->index)
        return "They store the same value from the same place in two blocks, so the blocks are "
               "repeating each other's work. Does the index include blockIdx? Is a loop's stride "
               "the whole "
               "grid, and not one block?";
    return "They store the same value, so threads are repeating each other's work. Work out both "
           "indices by hand. Does each use the right sizes, and the block's offset? In a loop, "
           "check where each thread starts, its stride, and that it stops with < and not <=.";
}

static void judge(void)
{
    thread_deferred_check = NULL;
    Value stored = value_at(&held.store);
    if (!equal(stored, held.before))
        races_report(held.region, &held.store, held.earlier, true, NULL);
    else if (held.region->kind != MEMORY_SHARED && is_repeated_work(held.store.code, stored))
        races_report(held.region, &held.store, held.earlier, true, advice_on_repeats());
}

// Holds a conflict between the store that is about to happen and an `earlier` one, if it can.
// grading/study/inside_gdb.py sets a breakpoint on this function.
__attribute__((noinline)) static bool repeats_hold(const Region *region, const Access *store,
                                                   Record earlier)
{
    if (store->size > WIDEST || record_tick(earlier) < sim_grid.tick) return false;
    if (thread_deferred_check) return true; // another cell of the same store
    held.region = region;
    held.store = *store;
    held.earlier = earlier;
    held.before = value_at(store);
    thread_deferred_check = judge;
    return true;
}

// Whether the held store decides about this read too: that of a thread which stored first.
// Unoptimised code is laid out in the order of its source.
static bool repeats_cover(Record read)
{
    const void *store = code_rounded(held.store.code);
    return thread_deferred_check && record_code(held.earlier) == store &&
           record_code(read) > store && record_tick(read) >= record_tick(held.earlier);
}

// -------------------------------------------------------------------------------------------------
// The race detector: compares each access of a kernel with those that the shadow remembers.

static Places peeks;

bool places_have(const Places *places, Record record)
{
    for (size_t i = 0; i < places->count; i++)
        if (places->codes[i] == record_code(record)) return true;
    return false;
}

void places_add(Places *places, const void *code)
{
    if (places_have(places, record_new(0, MANNER_PLAIN, code))) return;
    places->codes = storage_grow(places->codes, places->count, sizeof *places->codes);
    places->codes[places->count++] = code_rounded(code);
}

bool races_ordered_slowly(Record earlier)
{
    Tick tick = record_tick(earlier);
    if (tick < sim_grid.tick) return timeline_precedes_current(tick);
    if (tick >= sim_block.tick && warps_ordered(record_thread(earlier), tick)) return true;
    return sim_fenced && handover_ordered(earlier);
}

void races_excuse_peek(const void *code)
{
    places_add(&peeks, code);
}

// Neither access is plain. Volatile memory is a fair flag between blocks, but the data that a flag
// announces needs a fence. Within a block, a word that is not used as a flag shows the old reliance
// on warps that run in step, which they no longer do.
static bool may_overlap_volatile(const Region *region, const Access *access, Side earlier, Side now)
{
    if (earlier.writes && access->action != ACCESS_WRITE && flags_announced(earlier.record))
        return false;
    if (side_is_atomic(earlier) || side_is_atomic(now)) return true;
    if (earlier.writes && now.writes) return handover_of_flag(region, access);
    Tick tick = record_tick(earlier.record);
    if (tick >= sim_block.tick)
        return flags_is_flag(region, access, now.writes ? earlier.record : now.record);
    if (earlier.writes && tick >= sim_grid.tick && !sim_fenced) note_missing_fence(region, access);
    return true;
}

static bool may_overlap(const Region *region, const Access *access, Side earlier)
{
    Side now = side_of(access);
    Manner a = record_manner(earlier.record), b = record_manner(now.record);
    Tick tick = record_tick(earlier.record);
    if (side_is_atomic(earlier) && side_is_atomic(now))
        return tick >= sim_block.tick || (a == MANNER_ATOMIC && b == MANNER_ATOMIC);
    if (a != MANNER_PLAIN && b != MANNER_PLAIN)
        return may_overlap_volatile(region, access, earlier, now);
    if (a == MANNER_PLAIN)
        return side_is_atomic(now) && !earlier.writes && places_have(&peeks, earlier.record);
    if (side_is_atomic(earlier) && !now.writes && places_have(&peeks, now.record)) return true;
    return earlier.writes && tick >= sim_grid.tick && handover_of_flag(region, access);
}

void races_conflict(const Region *region, const Access *access, Record record, Plane plane)
{
    Side earlier = {record, record_writes(record, plane)};
    if (may_overlap(region, access, earlier)) return;
    if (access->action == ACCESS_WRITE && !side_is_atomic(earlier)) {
        if (earlier.writes && repeats_hold(region, access, record)) return;
        if (!earlier.writes && repeats_cover(record)) return;
    }
    races_report(region, access, record, earlier.writes, NULL);
}

void races_check_rare(const Region *region, const Access *access, size_t cell)
{
    Record *const *planes = region->shadow.planes;
    races_check(region, access, cell, PLANE_HIDDEN_WRITE);
    if (access->manner != MANNER_ATOMIC) races_check(region, access, cell, PLANE_HIDDEN_ATOMIC);
    for (Plane plane = PLANE_EARLIER; plane < PLANE_COUNT && planes[plane]; plane++)
        if (access->action != ACCESS_READ || record_writes(planes[plane][cell], plane))
            races_check(region, access, cell, plane);
}

// The running launch stands for an earlier one of its own stream, if both read or both update.
void races_keep_earlier(Region *region, size_t cell, Record earlier)
{
    for (Plane plane = PLANE_EARLIER; plane < PLANE_COUNT; plane++) {
        Record *kept = &shadow_plane(&region->shadow, plane)[cell];
        bool alike = record_writes(*kept, plane) == record_writes(earlier, plane);
        if (record_tick(*kept) >= sim_grid.settled && !(alike && races_ordered(region, *kept)))
            continue;
        *kept = earlier;
        return;
    }
}

void races_hide(Region *region, size_t cell)
{
    Shadow *shadow = &region->shadow;
    Record replaced = shadow->planes[PLANE_WRITE][cell];
    Manner manner = record_manner(replaced);
    if (record_tick(replaced) < sim_grid.settled || manner == MANNER_VOLATILE) return;
    Record *write = &shadow_plane(shadow, PLANE_HIDDEN_WRITE)[cell];
    if (manner == MANNER_PLAIN) {
        *write = replaced;
    } else if (races_ordered(region, replaced)) {
        return;
    } else if (record_tick(replaced) < sim_grid.tick) {
        races_keep_earlier(region, cell, replaced);
    } else {
        Record *atomic = &shadow_plane(shadow, PLANE_HIDDEN_ATOMIC)[cell];
        if (record_tick(*atomic) < sim_grid.tick || races_ordered(region, *atomic))
            *atomic = replaced;
    }
}
