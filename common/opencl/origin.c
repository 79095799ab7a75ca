// The rules of OpenCL labs. Results are followed by value, since the host may move them through any
// number of arrays. The inputs are random, so a value names its element well enough.
#include "origin.h"

#include <math.h>
#include <string.h>

#include "lab_driver.h"
#include "rules/table.h"

enum {
    MOST_FOLLOWED = 16384,    // values followed; a longer array is sampled
    LONGEST_LONE_WORK = 4096, // elements that one work-item may do by itself
    LONGEST_LONE_GROUP = 1000000,
    MANY_WORK_ITEMS = 32,
};

static const char *const USE_THE_KERNEL =
    "The arithmetic is the kernel's job in this lab, for every element. The host may only move the "
    "inputs to it, and the values that it wrote.";

static bool watching, broken, any_shared_local_memory, any_many_groups;
static uint32_t sample_mask;
static Table uploaded, downloaded;
static size_t widest_launch, downloaded_bytes;
static Site widest_site, last_download;

void opencl_watch(const Buffer *results)
{
    watching = true;
    while (results->count / (sample_mask + 1) > MOST_FOLLOWED) sample_mask = 2 * sample_mask + 1;
}

static uint32_t word_in(const void *data, size_t index)
{
    uint32_t word;
    memcpy(&word, (const char *)data + index * sizeof word, sizeof word);
    return word;
}

static bool followed(uint32_t word)
{
    return ((word * 0x9e3779b1u) >> 16 & sample_mask) == 0;
}

// Adds the values that `other` lacks, so that each counts for the side that had it first.
static void add_words(Table *table, const Table *other, const void *data, size_t bytes)
{
    for (size_t i = 0; watching && i < bytes / sizeof(uint32_t); i++) {
        uint32_t word = word_in(data, i);
        if (followed(word) && !table_find(other, word)) table_add(table, (Entry){.key = word});
    }
}

void origin_upload(const void *data, size_t bytes)
{
    add_words(&uploaded, &downloaded, data, bytes);
}

void origin_download(Site site, const void *data, size_t bytes, bool computed)
{
    if (computed) add_words(&downloaded, &uploaded, data, bytes);
    if (watching) downloaded_bytes += bytes;
    last_download = site;
}

void origin_launch(Site site, size_t work_items, size_t group, bool has_local_memory)
{
    if (!watching) return;
    any_many_groups |= group != work_items;
    any_shared_local_memory |= has_local_memory && group != 1;
    if (work_items <= widest_launch) return;
    widest_launch = work_items;
    widest_site = site;
}

#define RULE_BROKEN(site, ...) (broken = true, finding_report("lab-rule", site, __VA_ARGS__))

// Zero, poison and NaN are what is left where nobody computed anything; the diff explains those.
static bool judged(const Buffer *results, size_t index)
{
    float value = ((const float *)results->host)[index];
    return followed(word_in(results->host, index)) && value != 0 && fabsf(value) < 1e30f;
}

static bool any_uploaded(const Buffer *input)
{
    for (size_t i = 0; i < input->count; i++)
        if (table_find(&uploaded, word_in(input->host, i))) return true;
    return false;
}

static bool is_input(uint32_t word, const Buffer *input)
{
    for (size_t i = 0; i < input->count; i++)
        if (word_in(input->host, i) == word) return true;
    return false;
}

void opencl_rule_computed_by_kernels(const Buffer *results, const Buffer *a, const Buffer *b)
{
    enum { MOST_EXCUSED = 64 };
    bool any_judged = false;
    int excused = 0;
    for (size_t i = 0; i < results->count && !broken && excused < MOST_EXCUSED; i++) {
        if (!judged(results, i)) continue;
        any_judged = true;
        uint32_t word = word_in(results->host, i);
        if (table_find(&downloaded, word)) continue;
        // An input's value among the results is chance, or a wrong copy that the diff shows.
        if (is_input(word, a) || is_input(word, b))
            excused++;
        else
            RULE_BROKEN((Site){0}, USE_THE_KERNEL,
                        "%s[%zu] was computed by the host, not by a kernel", results->name, i);
    }
    if (broken || !any_judged || excused > 0) return;
    const Buffer *unsent = any_uploaded(a) ? b : a;
    if (!any_uploaded(unsent))
        RULE_BROKEN(widest_site, USE_THE_KERNEL, "no kernel is given the values of %s",
                    unsent->name);
}

void opencl_rule_many_work_items(size_t elements)
{
    if (broken || elements <= LONGEST_LONE_WORK || widest_launch == 0) return;
    // Two are enough until the array is very long, so that generous chunks pass.
    if (widest_launch < (elements / MANY_WORK_ITEMS > LONGEST_LONE_WORK ? MANY_WORK_ITEMS : 2))
        RULE_BROKEN(widest_site,
                    "One work-item is far slower than a CPU; a GPU is fast because thousands work "
                    "at once. Launch many, and let each find its own elements from its index.",
                    "all %zu elements are left to %zu work-item%s", elements, widest_launch,
                    widest_launch == 1 ? "" : "s");
}

void opencl_rule_many_groups(size_t elements)
{
    if (broken || elements <= LONGEST_LONE_GROUP || widest_launch == 0 || any_many_groups) return;
    RULE_BROKEN(widest_site,
                "A group runs on one compute unit, and leaves the others idle. Let many groups "
                "each take a share.",
                "all %zu elements are left to one work-group", elements);
}

void opencl_rule_kept_on_device(size_t elements)
{
    if (broken || elements <= LONGEST_LONE_WORK || downloaded_bytes <= sizeof(float)) return;
    RULE_BROKEN(last_download,
                "The arithmetic is the kernels' job in this lab, to the end. A second launch can "
                "combine what the groups of the first have left.",
                "the host takes %zu values from the device", downloaded_bytes / sizeof(float));
}

// Some platforms report no local memory for a kernel that has it, so only Oclgrind is believed.
void opencl_rule_local_memory(size_t elements)
{
    if (broken || elements <= LONGEST_LONE_WORK || widest_launch == 0 || !under_oclgrind()) return;
    if (!any_shared_local_memory)
        RULE_BROKEN(widest_site,
                    "This lab is about work-groups: let the work-items of each group combine their "
                    "values in __local memory.",
                    "no launch has work-items that share local memory");
}
