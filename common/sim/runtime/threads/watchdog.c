// Watches a program that takes long: shows its progress, lets polling threads give way, and ends it
// if it is stuck. Only the work that it has done decides that, and never the clock.
#include <execinfo.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/devices.h"
#include "core/mistakes.h"
#include "core/state.h"
#include "core/storage.h"
#include "simulator.h"
#include "threads/threads.h"

// -------------------------------------------------------------------------------------------------
// How far the running launch has got, in words and on the terminal.

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define ERASE_TO_END "\033[K"

static const double FIRST_SECONDS = 1, PAUSE_SECONDS = 0.2;
static bool shown;

// Such as "launch 3, with 120 of 1024 blocks done". Launches count from 1.
static Phrase progress_describe(void)
{
    Phrase words;
    snprintf(words.text, sizeof words.text,
             "launch %d, with %" PRIu64 " of %" PRIu64 " blocks done", sim_grid.number + 1,
             sim_block.turn, sim_grid.blocks);
    return words;
}

static bool on_terminal(void)
{
    const char *terminal = getenv("TERM");
    return terminal && strcmp(terminal, "dumb") != 0 && isatty(STDERR_FILENO);
}

// A signal handler may get here, so this goes round the locks of stdio.
static bool put(const char *text)
{
    return write(STDERR_FILENO, text, strlen(text)) > 0;
}

// Shows the progress on stderr, if it is a terminal and the program has run for a while.
// The cursor goes back to where it was, which may be in the middle of the program's own line.
static void progress_show(void)
{
    static double last;
    double seconds_used = (double)clock() / CLOCKS_PER_SEC;
    if (seconds_used < FIRST_SECONDS || seconds_used < last + PAUSE_SECONDS) return;
    last = seconds_used;
    if (!on_terminal()) return;
    char line[2 * sizeof(Phrase)];
    snprintf(line, sizeof line, SAVE_CURSOR "[%.24s: %s]" ERASE_TO_END RESTORE_CURSOR,
             sim_grid.trace->kernel, progress_describe().text);
    shown = put(line);
}

void progress_hide(void)
{
    if (shown) shown = !put(ERASE_TO_END);
}

// -------------------------------------------------------------------------------------------------
// Surveys of memory, which show whether a long loop is getting anywhere. They need no hooks, so
// they work with the checks off too.

enum { PIECES_OF_AN_ARRAY = 1024, SMALLEST_PIECE = 256 };

typedef struct {
    const char *start;
    uint64_t sum; // of its words
    bool changed; // at any time since the first survey
} Piece;

typedef struct {
    Piece *pieces;
    size_t count;
    uint64_t digest;  // of all the contents, wherever they lie
    uint64_t counted; // how far sums have grown, as a queue's counter does
} Survey;

// Each kind of progress can happen only so often, so an endless loop runs out of it.
typedef struct {
    bool changed; // anything at all
    bool wrote;   // a piece has changed for the first time
    bool counted; // a sum has grown, and all such growth is still below one for each byte of data
} News;

static size_t data_bytes(void)
{
    size_t bytes = 0;
    const Region *region;
    TAILQ_FOREACH(region, &sim_regions, link) bytes += region->size;
    return bytes;
}

// Other cores may be writing meanwhile. The sum is then old or new, and either will do.
static uint64_t sum_of(const char *start, size_t size)
{
    uint64_t sum = 0;
    size_t done = 0;
    for (uint32_t word; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, start + done, sizeof word);
        sum += word;
    }
    while (done < size) sum += (unsigned char)start[done++];
    return sum;
}

static void add_pieces(Survey *survey, const Region *region)
{
    size_t step = (region->size / PIECES_OF_AN_ARRAY / SMALLEST_PIECE + 1) * SMALLEST_PIECE;
    for (size_t offset = 0; offset < region->size; offset += step) {
        size_t rest = region->size - offset;
        Piece piece = {region->start + offset, 0, false};
        piece.sum = sum_of(piece.start, rest < step ? rest : step);
        survey->pieces = storage_grow(survey->pieces, survey->count, sizeof piece);
        survey->pieces[survey->count++] = piece;
        survey->digest = survey->digest * 31 + piece.sum;
    }
}

// Replaces a survey with a new one. Regions are listed oldest first, so both are in the same order.
static News survey_again(Survey *survey, size_t bytes)
{
    Survey old = *survey;
    *survey = (Survey){.counted = old.counted};
    const Region *region;
    TAILQ_FOREACH(region, &sim_regions, link)
    if (region->owner != OWNER_HOST) add_pieces(survey, region); // the host may have freed its own

    News news = {.changed = survey->digest != old.digest};
    for (size_t i = 0, j = 0; i < survey->count; i++, j++) {
        Piece *piece = &survey->pieces[i];
        while (j < old.count && old.pieces[j].start != piece->start) j++;
        if (j >= old.count) break;
        uint64_t growth = piece->sum - old.pieces[j].sum;
        piece->changed = old.pieces[j].changed || growth;
        news.wrote |= piece->changed && !old.pieces[j].changed;
        if (growth == 0 || growth > bytes || survey->counted + growth > bytes) continue;
        survey->counted += growth;
        news.counted = true;
    }
    free(old.pieces);
    return news;
}

// -------------------------------------------------------------------------------------------------
// Threads that poll memory.

enum { POLLS_REMEMBERED = 64, REPEATS_OF_A_SPIN = 3 };

static uint64_t value_at(const void *address, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, address, size < sizeof value ? size : sizeof value);
    return value;
}

// A loop may poll several addresses, so one is picked, and watched until the thread has made many
// polls elsewhere.
bool watchdog_is_spinning(const Access *access)
{
    Poll *poll = &sim_thread->poll;
    work_add(WORK_POLL);
    uint64_t value = value_at(access->address, access->size);
    if (poll->address != access->address && poll->patience-- > 0) return false;
    bool repeats = poll->address == access->address && poll->value == value;
    *poll = (Poll){.address = access->address,
                   .value = value,
                   .size = (uint8_t)access->size,
                   .is_atomic = access->action == ACCESS_ATOMIC,
                   .patience = POLLS_REMEMBERED,
                   .repeats = repeats ? poll->repeats + (poll->repeats < REPEATS_OF_A_SPIN) : 0};
    sim_block.spun |= poll->repeats == REPEATS_OF_A_SPIN;
    return poll->repeats == REPEATS_OF_A_SPIN;
}

void watchdog_poll(const Access *access)
{
    bool takes_turns = access->action == ACCESS_ATOMIC;
    if (takes_turns) atomics_wait_turn(access);
    if (watchdog_is_spinning(access) && !takes_turns) thread_wait(THREAD_SPINNING);
}

// The array in which a thread waits for a value to change, or null.
static const Region *awaited_by(const Thread *thread)
{
    bool spins = thread->state != THREAD_ENDED && thread->poll.repeats == REPEATS_OF_A_SPIN;
    const Region *region = sim_block.spun && spins ? region_find(thread->poll.address) : NULL;
    return region && !region->freed ? region : NULL;
}

// -------------------------------------------------------------------------------------------------
// The findings.

enum { DEEPEST_STACK = 200 };

// The program may have stopped deep in a library, or between two threads. So a finding gets the
// whole stack, and after that the launch, to be sure of one line in the program's own files.
typedef struct {
    Finding finding;
    const void *frames[SITE_FRAMES + DEEPEST_STACK + SITE_FRAMES];
} Report;

static void describe_place(Report *report, const char *kind, Site site, const char *advice)
{
    *report = (Report){.finding.kind = kind};
    if (sim_thread)
        say(report->finding.message, "%s of the kernel %s is still running here, in %s",
            describe_actor().text, sim_grid.trace->kernel, progress_describe().text);
    else if (sim_cores_together)
        say(report->finding.message, "the kernel %s is still running", sim_grid.trace->kernel);
    else
        say(report->finding.message, "the host is still running here, after %d launch%s",
            trace_launch_count(), trace_launch_count() == 1 ? "" : "es");
    say(report->finding.advice, "%s", advice);
    memcpy(report->frames, &site, sizeof site);
    backtrace((void **)report->frames + SITE_FRAMES, DEEPEST_STACK);
    if (sim_thread)
        memcpy(report->frames + SITE_FRAMES + DEEPEST_STACK, &sim_grid.trace->site, sizeof(Site));
}

_Noreturn static void send_and_exit(const Report *report)
{
    progress_hide();
    mistakes_send();
    finding_locate(finding_send(&report->finding), report->frames,
                   sizeof report->frames / sizeof *report->frames);
    mistakes_exit();
}

_Noreturn static void report_here(const char *kind, Site site, const char *advice)
{
    static Report report;
    describe_place(&report, kind, site, advice);
    send_and_exit(&report);
}

#define CHECK_THE_LOOP                                                                             \
    "If this loop should end, check that the loop's variable moves towards its limit, and can "    \
    "get "                                                                                         \
    "there without wrapping round."

static const char kernel_is_stuck[] =
    "For a long time no thread has ended, and nothing new has been written. " CHECK_THE_LOOP;
static const char block_has_not_started[] =
    "It waits for a value that no block so far has written, and this case starts the blocks from "
    "last to first. CUDA promises no order of blocks, so a block must not wait for one that may "
    "not "
    "have started. Let each block take its number from a counter with atomicAdd, and not from "
    "blockIdx, or use several kernels.";
static const char host_is_stuck[] =
    "For a long time nothing new has been written to device memory. " CHECK_THE_LOOP;

// -------------------------------------------------------------------------------------------------
// A block that spins without end. Either nothing will ever write what it waits for, or a later
// block would, which on a GPU runs beside it. To find out, the block is dropped and the later ones
// are run, until more are dropped than a GPU could hold at once.

static struct {
    Report report; // about the first block that was dropped
    Poll *awaited;
    size_t awaited_count;
    uint64_t room; // the blocks that may still be dropped
    bool is_open;
} trial;

static bool block_spins(void)
{
    for (unsigned i = 0; i < sim_block.started; i++)
        if (awaited_by(&sim_block.threads[i])) return true;
    return false;
}

static void open_trial(Site site)
{
    const cudaDeviceProp *device = &sim_device(sim_current_device)->properties;
    unsigned by_threads = (unsigned)device->maxThreadsPerMultiProcessor / sim_block.size,
             by_blocks = (unsigned)device->maxBlocksPerMultiProcessor;
    trial.room =
        (uint64_t)device->multiProcessorCount * (by_threads < by_blocks ? by_threads : by_blocks);
    trial.is_open = true;
    describe_place(&trial.report, "timeout", site,
                   "It waits for a value that no thread is going to write. Is a lock never "
                   "released, or a flag never set?");
}

_Noreturn static void blame_simulator(const char *lacking)
{
    trial.report.finding = mistakes_unsupported(lacking);
    send_and_exit(&trial.report);
}

// An atomic that waits at a value other than zero is taken for a lock, which is not the host's.
_Noreturn static void close_trial(void)
{
    bool awaits_host = false;
    for (const Poll *poll = trial.awaited; poll < trial.awaited + trial.awaited_count; poll++) {
        const Region *region = region_find(poll->address);
        if (region->freed || value_at(poll->address, poll->size) != poll->value)
            blame_simulator("blocks that run at the same time, and this one waits for a later one");
        awaits_host |= region_host_visible(region) && !(poll->is_atomic && poll->value);
    }
    if (awaits_host) blame_simulator("kernels that run beside the host, and this one waits for it");
    send_and_exit(&trial.report);
}

// In the other schedule the later blocks are those with lower numbers, and it is there to show that
// waiting for them is a mistake.
_Noreturn static void drop_block(Site site)
{
    bool awaits_others = false;
    const void *last = NULL;
    for (unsigned i = 0; i < sim_block.started; i++) {
        const Region *region = awaited_by(&sim_block.threads[i]);
        Poll poll = sim_block.threads[i].poll;
        if (!region || region->kind == MEMORY_SHARED || poll.address == last) continue;
        awaits_others = true;
        last = poll.address;
        poll.value = value_at(poll.address, poll.size);
        trial.awaited = storage_grow(trial.awaited, trial.awaited_count, sizeof poll);
        trial.awaited[trial.awaited_count++] = poll;
    }
    if (awaits_others && sim_backwards && sim_block.index > 0)
        report_here("timeout", site, block_has_not_started);
    if (!awaits_others || trial.room-- <= 1) close_trial();
    threads_drop_block();
}

// -------------------------------------------------------------------------------------------------
// Stalls: how much work has been done since the last sign of progress.

enum {
    CHECK_EVERY = 1 << 22,
    FIRST_CHECK = 1 << 14, // of a launch, at which it calls the other cores
    PATIENCE_A_BYTE = 4,   // enough for a few passes over the data that write nothing
    PASSES_IN_STEP = 16,   // times as much, for a block that reduces each tile of the data in turn
    SURVEYS_A_STALL = 8,   // so a survey costs less than the work before it
    TRIAL_A_THREAD = 2048, // for a block of a trial to show that it spins too
    CERTAIN_A_LAUNCH = 1 << 15,
    MOST_ARRAYS = 50000, // a little below what the simulator has room for
};
static const double LAB_PATIENCE = 1e9, OWN_PATIENCE = 3e9, PATIENCE_A_SECOND = 4e9;
// An endless loop that allocates must not earn patience without end.
static const size_t MOST_BYTES_FOR_HOST = (size_t)256 << 20;

typedef struct {
    uint64_t work, longest; // the latter among those that progress has ended
    uint64_t unsurveyed;    // the work since the last survey
    size_t bytes;           // of data, when they were last added up
    Survey survey;
} Stall;

static Stall kernel_stall, host_stall;
static uint64_t all_work, work_before_launch, launch_work;
static SIM_PER_CORE int64_t granted; // what sim_work_left was after the last check

// The work that a stall may take, in a program with this much data. A lab's time limits are short.
static double patience(size_t bytes)
{
    static double own;
    if (own == 0) {
        const char *given = getenv("SIM_SECONDS");
        double seconds = given ? strtod(given, NULL) : 0;
        own = seconds > 0 ? seconds * PATIENCE_A_SECOND : OWN_PATIENCE;
    }
    return (sim_in_lab ? LAB_PATIENCE : own) + (double)bytes * PATIENCE_A_BYTE;
}

static void end_stall(Stall *stall)
{
    if (stall->work > stall->longest) stall->longest = stall->work;
    stall->work = 0;
}

// Returns the work since the last call.
static uint64_t take_work(void)
{
    uint64_t work = (uint64_t)(granted - sim_work_left);
    granted = sim_work_left = trial.is_open ? TRIAL_A_THREAD * sim_block.size / 2 : CHECK_EVERY;
    all_work += work;
    return work;
}

uint64_t watchdog_work_done(void)
{
    return all_work + (uint64_t)(granted - sim_work_left);
}

// Adding up the data takes time too, so that waits until a survey may be due.
static bool is_survey_due(Stall *stall)
{
    if ((double)stall->unsurveyed < patience(stall->bytes) / SURVEYS_A_STALL) return false;
    stall->bytes = data_bytes();
    if ((double)stall->unsurveyed < patience(stall->bytes) / SURVEYS_A_STALL) return false;
    stall->unsurveyed = 0;
    return true;
}

// Where the earliest block was at the last check.
static struct {
    Tick launch;
    uint64_t turn;
    unsigned ended;
} watched;

static bool has_thread_ended(void)
{
    return watched.launch != sim_grid.tick || watched.turn != sim_block.turn ||
           watched.ended != sim_block.ended;
}

// A lab's long case may be so thin that a block with large tiles works mostly on padding, in each
// of its threads. The lab's time limit ends a loop that only looks like that.
static size_t passes_allowed(void)
{
    bool works_in_step = sim_block.started - sim_block.ended > 1 && !block_spins();
    return works_in_step ? (size_t)PASSES_IN_STEP * (sim_in_lab ? sim_block.size : 1) : 1;
}

// A kernel makes progress when a thread ends, when it writes to a new place, or when a counter
// grows. So one block may take a whole work queue, however long that is.
static bool is_kernel_stuck(uint64_t work)
{
    Stall *stall = &kernel_stall;
    if (has_thread_ended()) {
        watched.launch = sim_grid.tick;
        watched.turn = sim_block.turn;
        watched.ended = sim_block.ended;
        end_stall(stall);
        free(stall->survey.pieces);
        *stall = (Stall){.longest = stall->longest};
        return false;
    }
    stall->work += work;
    stall->unsurveyed += work;
    if (trial.is_open && block_spins()) return true;
    if (!is_survey_due(stall)) return false;
    News news = survey_again(&stall->survey, stall->bytes);
    if (news.wrote || news.counted) end_stall(stall);
    return (double)stall->work > patience(stall->bytes * passes_allowed());
}

// The host makes progress when a new place is written. An algorithm may also need many launches
// over the same arrays, so most of a large launch counts only if memory stays exactly as it was.
// Even then it takes several launches to fill a stall, since one launch is no loop of the host's.
static bool is_host_stuck(uint64_t own_work, uint64_t kernels_work)
{
    static uint64_t doubtful;
    Stall *stall = &host_stall;
    uint64_t certain = kernels_work < CERTAIN_A_LAUNCH ? kernels_work : CERTAIN_A_LAUNCH;
    doubtful += kernels_work - certain;
    stall->work += own_work + certain;
    stall->unsurveyed += own_work + kernels_work;
    if (is_survey_due(stall)) {
        News news = survey_again(&stall->survey, stall->bytes);
        uint64_t most = (uint64_t)patience(stall->bytes) / SURVEYS_A_STALL;
        if (!news.changed) stall->work += doubtful < most ? doubtful : most;
        if (news.wrote) end_stall(stall);
        doubtful = 0;
    }
    return (double)stall->work >
           patience(stall->bytes < MOST_BYTES_FOR_HOST ? stall->bytes : MOST_BYTES_FOR_HOST);
}

_Noreturn static void stop_kernel(Site site)
{
    if (sim_grid.damaged && !trial.is_open) threads_abandon();
    printing_blame_flood();
    if (!block_spins()) report_here("timeout", site, kernel_is_stuck);
    if (!trial.is_open) open_trial(site);
    take_work();
    drop_block(site);
}

// Returns the advice if the host is stuck, and else null. A program of the user's own may run for
// as long as it likes, as an animation does.
static const char *judge_host(uint64_t own_work, uint64_t kernels_work)
{
    if (!sim_in_lab) return NULL;
    if (region_count() > MOST_ARRAYS)
        return "It has allocated tens of thousands of arrays, and has not freed "
               "them. " CHECK_THE_LOOP;
    return is_host_stuck(own_work, kernels_work) ? host_is_stuck : NULL;
}

void watchdog_check(const void *code)
{
    if (!sim_thread && gettid() != getpid()) { // another thread of the host's
        sim_work_left = INT64_MAX;
        return;
    }
    if (!sim_thread) {
        const char *advice = judge_host(take_work(), 0);
        if (advice) report_here("timeout", site_from(code), advice);
        return;
    }
    cores_call_others();
    core_exclude_others();
    uint64_t work = take_work();
    launch_work += work;
    // A later block may be waiting for the earliest. If it is stuck, it will become the earliest.
    if (cores_is_earliest()) {
        progress_show();
        if (is_kernel_stuck(work)) stop_kernel(site_from(code));
    }
    sim_block.spun = false;
    core_share();
}

void sim_driver_frame(void)
{
    end_stall(&host_stall);
}

void watchdog_begin_launch(void)
{
    work_before_launch = take_work();
    launch_work = 0;
    granted = sim_work_left = FIRST_CHECK;
}

void watchdog_end_launch(void)
{
    progress_hide();
    if (trial.is_open) close_trial();
    const char *advice = judge_host(work_before_launch, launch_work + take_work());
    if (advice) report_here("timeout", sim_grid.trace->site, advice);
}

// A slow machine may run out of time before a stall has used up its patience. A stall that is a
// good part of the whole run, and much longer than any before it, is not going to end either. But
// it must be longer than a pass over the data: the time may have gone to a library, as in printf.
static bool seems_endless(const Stall *stall)
{
    return stall->work > all_work / 4 && stall->work > 2 * stall->longest &&
           stall->work > region_largest_ever() * PATIENCE_A_BYTE;
}

void watchdog_time_is_up(Site site)
{
    if (trial.is_open) close_trial();
    if (sim_thread && !has_thread_ended() && seems_endless(&kernel_stall))
        report_here("timeout", site, kernel_is_stuck);
    if (seems_endless(&host_stall)) report_here("timeout", site, host_is_stuck);
    report_here("slow", site,
                sim_thread || sim_cores_together
                    ? "The time is up. Work was still getting done, so the kernel is not "
                      "stuck: the launches have more work than the simulator can do in that "
                      "time."
                    : "The time is up. The host has more work than fits in that time, or one "
                      "of its loops never ends.");
}
