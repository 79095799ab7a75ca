// The arrays that kernels can reach: their place in the arena, their shadow, and which of their
// bytes are set. See region.h.
#include "memory/region.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/devices.h"
#include "core/state.h"
#include "core/storage.h"
#include "memory/host_memory.h"
#include "memory/transfers.h"
#include "sim_abi.h"

// -------------------------------------------------------------------------------------------------
// The shadow: for each cell of an array, the accesses that a later one could race with.

enum { WORD_SHIFT = 2, UNCHECKED_SHIFT = 31, FEW_CELLS = 8192 };

// With the checks off, a cell covers 2 GB, counts as set, and is never split.
static Shadow shadow_new(size_t bytes)
{
    unsigned shift = sim_checked ? WORD_SHIFT : UNCHECKED_SHIFT;
    Shadow shadow = {.shift = shift, .cells = (bytes >> shift) + 1};
    Record *writes = shadow_plane(&shadow, PLANE_WRITE);
    for (size_t cell = 0; !sim_checked && cell < shadow.cells; cell++) writes[cell] = RECORD_HOST;
    return shadow;
}

void shadow_add_plane(Shadow *shadow, Plane plane)
{
    size_t size = shadow->cells * sizeof(Record);
    shadow->planes[plane] =
        shadow->cells <= FEW_CELLS ? storage_new(size) : storage_map(NULL, size);
}

static void shadow_free(Shadow *shadow)
{
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        if (shadow->cells <= FEW_CELLS)
            free(shadow->planes[plane]);
        else if (shadow->planes[plane])
            munmap(shadow->planes[plane], shadow->cells * sizeof(Record));
        shadow->planes[plane] = NULL;
    }
}

void shadow_split(Shadow *shadow, size_t boundary)
{
    if (!sim_checked || boundary % (1U << shadow->shift) == 0) return;
    unsigned shift = (unsigned)__builtin_ctzl(boundary), levels = shadow->shift - shift;
    Shadow finer = {.shift = shift, .cells = shadow->cells << levels, .used = shadow->used};
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        const Record *from = shadow->planes[plane];
        if (!from) continue;
        Record *to = shadow_plane(&finer, plane);
        for (size_t cell = 0; shadow->used && cell < finer.cells; cell++)
            if (from[cell >> levels]) to[cell] = from[cell >> levels];
    }
    shadow_free(shadow);
    *shadow = finer;
}

// -------------------------------------------------------------------------------------------------
// Regions: the arrays that kernels can reach, each with its shadow.

struct RegionList sim_regions = TAILQ_HEAD_INITIALIZER(sim_regions);
Region *sim_granules[GRANULE_COUNT];

static size_t next_granule;
static Intervals borrowed;
static size_t live_count, largest_ever, device_bytes[SIM_MAX_DEVICES];

// Each region is a mapping, and Linux usually allows a process 65,530 of them.
enum { MOST_REGIONS = 60000 };
enum { STAGGERS = 16, LARGEST_PAGE = 64 << 10 };

#define GIB ((size_t)1 << 30)

static bool is_spare(size_t granule)
{
    return !sim_granules[granule] || sim_granules[granule]->freed;
}

static void forget(Region *region)
{
    for (size_t i = 0; i < region->granules; i++) sim_granules[region->first_granule + i] = NULL;
    free(region);
}

// Goes round the arena, so that a freed region is remembered for as long as possible.
static size_t find_granules(size_t count)
{
    size_t run = 0;
    for (size_t tried = 0; run < count; tried++) {
        if (tried > 2 * (size_t)GRANULE_COUNT)
            sim_unsupported("address space for this many large allocations");
        if (next_granule == GRANULE_COUNT) next_granule = run = 0;
        run = is_spare(next_granule++) ? run + 1 : 0;
    }
    return next_granule - count;
}

// The first regions get room for any 32-bit index, such as an unsigned -1, on their side of the
// gap.
static void place(Region *region)
{
    static unsigned placed;
    bool roomy = placed < 200;
    placed += roomy;
    size_t before = roomy ? 16 * GIB : GIB / 16, after = roomy ? 64 * GIB : GIB / 16;
    // Arrays whose addresses agree in their low bits would push each other out of some caches.
    static unsigned staggered;
    size_t stagger = (size_t)(staggered++ % STAGGERS) * LARGEST_PAGE;
    region->granules = ((before + stagger + region->size + after) >> GRANULE_SHIFT) + 1;
    region->first_granule = find_granules(region->granules);
    for (size_t i = region->first_granule; i < next_granule; i++) {
        if (sim_granules[i]) forget(sim_granules[i]);
        sim_granules[i] = region;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the arena is at a fixed address
    region->start =
        (char *)(ARENA_START + (region->first_granule << GRANULE_SHIFT) + before + stagger);
}

static Region *enlist(MemoryKind kind, Owner owner, size_t size)
{
    Region *region = storage_new(sizeof *region);
    *region = (Region){.size = size,
                       .shadow = shadow_new(size),
                       .kind = kind,
                       .owner = owner,
                       .device = sim_current_device};
    TAILQ_INSERT_TAIL(&sim_regions, region, link);
    return region;
}

static size_t mapped_size(const Region *region)
{
    return region->size + 2 * (size_t)REGION_GUARD;
}

Region *region_new(MemoryKind kind, Owner owner, size_t size)
{
    if (++live_count > MOST_REGIONS)
        sim_unsupported("room for more than 60,000 allocations at once");
    if (kind == MEMORY_DEVICE) device_bytes[sim_current_device] += size;
    if (size > largest_ever) largest_ever = size;
    Region *region = enlist(kind, owner, size);
    place(region);
    storage_map(region->start - REGION_GUARD, mapped_size(region));
    return region;
}

Region *region_borrow(void *start, size_t size)
{
    Region *region = enlist(MEMORY_PINNED, OWNER_HOST, size);
    region->start = start;
    intervals_set(&borrowed, (Interval){(uintptr_t)start, (uintptr_t)start + size, region});
    return region;
}

static void give_back(Region *region)
{
    uintptr_t start = (uintptr_t)region->start;
    intervals_set(&borrowed, (Interval){start, start + region->size, NULL});
    free(region);
}

void region_free(Region *region, Site site)
{
    TAILQ_REMOVE(&sim_regions, region, link);
    shadow_free(&region->shadow);
    if (region->flags) munmap(region->flags, region->flags_size);
    transfers_drop(region);
    if (region->owner == OWNER_HOST) {
        give_back(region);
        return;
    }
    live_count--;
    if (region->kind == MEMORY_DEVICE) device_bytes[region->device] -= region->size;
    munmap(region->start - REGION_GUARD, mapped_size(region));
    region->freed = true;
    region->freed_at = site;
    region->admitted = 0;
}

void region_move(Region *region, int device)
{
    device_bytes[region->device] -= region->size;
    region->device = device;
    device_bytes[device] += region->size;
}

bool region_take_overrun(const Region *region)
{
    static const char zeros[64];
    char *end = region->start + region->size;
    if (sim_checked || memcmp(end, zeros, sizeof zeros) == 0) return false;
    memset(end, 0, sizeof zeros);
    return true;
}

size_t region_largest_ever(void)
{
    return largest_ever;
}

size_t region_count(void)
{
    return live_count;
}

size_t region_bytes_on(int device)
{
    return device_bytes[device];
}

Region *region_find(const void *address)
{
    Region *region = region_near(address);
    if (region) return region->kind == MEMORY_PAGEABLE ? NULL : region;
    if (!borrowed.root) return NULL;
    return (Region *)intervals_at(&borrowed, (uintptr_t)address).value;
}

bool region_any_borrowed(const void *start, size_t size)
{
    Interval found = intervals_at(&borrowed, (uintptr_t)start);
    return found.value || found.end - (uintptr_t)start < size;
}

bool region_guards(const Region *region, const void *address, size_t size)
{
    size_t offset = region_offset(region, address) + REGION_GUARD;
    return region->owner != OWNER_HOST && !region->freed && offset < mapped_size(region) &&
           size <= mapped_size(region) - offset;
}

// -------------------------------------------------------------------------------------------------
// Which bytes hold a value, and who made it, as copies move them about.

enum { WORD = 4, MOST_POISON = 256 << 20 };
static const uint32_t poison = POISON;

// An aligned word may jut out of a small variable, but never out of its page.
__attribute__((no_sanitize("address"))) bool contents_poisoned(const void *address, size_t size)
{
    const char *end = (const char *)address + size;
    const char *word = (const char *)address - (uintptr_t)address % WORD;
    for (; word < end; word += WORD)
        if (*(const volatile uint32_t *)word != POISON) return false;
    return true;
}

void contents_poison(Region *region)
{
    size_t size = region->size < MOST_POISON ? region->size : MOST_POISON;
    for (size_t i = 0; i < size; i += WORD) memcpy(region->start + i, &poison, WORD);
}

bool contents_unset(const Region *region, const void *address, size_t size)
{
    const Shadow *shadow = &region->shadow;
    size_t offset = region_offset(region, address), last = (offset + size - 1) >> shadow->shift;
    for (size_t cell = offset >> shadow->shift; cell <= last; cell++)
        if (shadow->planes[PLANE_WRITE][cell]) return false;
    return !region_host_visible(region) || contents_poisoned(address, size);
}

// The array's own end needs no split, however ragged.
static void split_around(Region *region, size_t offset, size_t size)
{
    shadow_split(&region->shadow, offset | (offset + size == region->size ? 0 : size));
    region->shadow.used = true;
}

void contents_set(Region *region, const void *address, size_t size)
{
    if (size == 0) return;
    work_add((sim_checked ? 4 * size : size) / BYTES_A_UNIT_OF_WORK);
    size_t offset = region_offset(region, address);
    split_around(region, offset, size);
    Record *writes = region->shadow.planes[PLANE_WRITE];
    unsigned shift = region->shadow.shift;
    size_t last = (offset + size - 1) >> shift;
    for (size_t cell = offset >> shift; cell <= last; cell++) writes[cell] = RECORD_HOST;
}

static Record maker_of(const Region *region, const char *byte)
{
    if (!region) return contents_poisoned(byte, 1) ? RECORD_NONE : RECORD_HOST;
    Record record = region_last_write(region, byte);
    if (record) return record;
    return contents_unset(region, byte, 1) ? RECORD_NONE : RECORD_HOST;
}

// A kernel stays the maker of what is copied within the device, but not of what reaches the host.
static void carry(Region *to_region, const char *to, const Region *from_region, const char *from,
                  size_t size)
{
    size_t offset = region_offset(to_region, to);
    Shadow *shadow = &to_region->shadow;
    split_around(to_region, offset, size);
    if (from_region)
        shadow_split(shadow, region_offset(from_region, from) | 1U << from_region->shadow.shift);
    Record *cell = shadow->planes[PLANE_WRITE] + (offset >> shadow->shift);
    for (size_t done = 0; done < size; done += 1U << shadow->shift) {
        Record maker = maker_of(from_region, from + done);
        *cell++ = maker && to_region->kind == MEMORY_PINNED ? RECORD_HOST : maker;
    }
}

static bool poison_unset(char *to, const Region *from_region, const char *from, size_t size)
{
    bool any = false;
    for (size_t done = -(uintptr_t)to % WORD; done + WORD <= size; done += WORD) {
        if (!contents_unset(from_region, from + done, WORD)) continue;
        memcpy(to + done, &poison, WORD);
        any = true;
    }
    return any;
}

bool contents_copy(Region *to_region, char *to, const Region *from_region, const char *from,
                   size_t size)
{
    if (to_region && (from_region || host_poisoner(from, size)))
        carry(to_region, to, from_region, from, size);
    else if (to_region)
        contents_set(to_region, to, size);
    memmove(to, from, size);
    work_add(size / BYTES_A_UNIT_OF_WORK);
    if (!from_region || (to_region && !region_host_visible(to_region))) return false;
    return sim_checked && poison_unset(to, from_region, from, size);
}
