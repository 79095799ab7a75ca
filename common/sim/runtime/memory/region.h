// The memory that kernels can reach. Each array is a region, and each region has a shadow, which
// says who last used each of its cells and whether the cell is set.
#ifndef SIM_REGION_H
#define SIM_REGION_H

#include <stddef.h>
#include <sys/queue.h>

#include "core/timeline.h"
#include "element.h"

// -------------------------------------------------------------------------------------------------
// The bytes that a copy or a fill touches.

// `height` rows of `width` bytes, which start `pitch` bytes apart.
typedef struct {
    char *start;
    size_t width, height, pitch;
} Span;

static inline Span span_flat(const void *start, size_t size)
{
    return (Span){(char *)start, size, 1, size};
}

static inline size_t span_extent(Span span)
{
    return (span.height - 1) * span.pitch + span.width;
}

// -------------------------------------------------------------------------------------------------
// The shadow: for each cell of an array, the accesses that a later one could race with.
//
// A cell is a word until the array's first narrower access splits all of them. Each plane holds one
// record a cell, and exists only once it is needed.

typedef enum { MANNER_PLAIN, MANNER_VOLATILE, MANNER_ATOMIC, MANNER_BLOCK_ATOMIC } Manner;

// From the top: 32 bits of tick, 10 of thread, 2 of manner and 20 of code address. The tick gives
// the launch and the block, since they run one after another.
typedef uint64_t Record;
enum { RECORD_NONE, RECORD_HOST };

// How many unordered launches are remembered for a cell, beside the newest.
enum { EARLIER_LAUNCHES = 32 };

typedef enum {
    PLANE_WRITE,         // the last write or atomic; none means uninitialized
    PLANE_HIDDEN_WRITE,  // a plain write that an atomic or volatile one has replaced
    PLANE_HIDDEN_ATOMIC, // an atomic that an unordered one has replaced
    PLANE_READ,          // the first read that is not ordered before the newest
    PLANE_SECOND_READ,   // one more, unordered with that one
    PLANE_EARLIER,       // from here on: a read or an atomic of a launch in another stream
    PLANE_COUNT = PLANE_EARLIER + EARLIER_LAUNCHES
} Plane;

typedef struct {
    unsigned shift; // a cell has 1 << shift bytes
    size_t cells;
    bool used; // until then all records are none, and a split has nothing to copy
    Record *planes[PLANE_COUNT];
} Shadow;

void shadow_add_plane(Shadow *shadow, Plane plane);
// Splits the cells until `boundary`, an offset or several or-ed together, falls between two.
void shadow_split(Shadow *shadow, size_t boundary);

static inline Record *shadow_plane(Shadow *shadow, Plane plane)
{
    if (!shadow->planes[plane]) shadow_add_plane(shadow, plane);
    return shadow->planes[plane];
}

extern const char __executable_start[]; // NOLINT(bugprone-reserved-identifier): the linker's

// A call is at least four bytes long, so a return address rounded down still names it.
static inline Record record_new(unsigned thread, Manner manner, const void *code)
{
    uintptr_t place = ((uintptr_t)code - (uintptr_t)__executable_start) >> 2 & 0xfffff;
    return (Record)sim_tick << 32 | thread << 22 | (unsigned)manner << 20 | place;
}

static inline Tick record_tick(Record record)
{
    return (Tick)(record >> 32);
}

static inline unsigned record_thread(Record record)
{
    return (uint32_t)record >> 22;
}

static inline Manner record_manner(Record record)
{
    return (Manner)(record >> 20 & 3);
}

static inline const void *record_code(Record record)
{
    return __executable_start + ((record & 0xfffff) << 2);
}

// A return address as a record has it.
static inline const void *code_rounded(const void *code)
{
    return record_code(record_new(0, MANNER_PLAIN, code));
}

static inline bool record_writes(Record record, Plane plane)
{
    return plane < PLANE_READ || (plane >= PLANE_EARLIER && record_manner(record) >= MANNER_ATOMIC);
}

// -------------------------------------------------------------------------------------------------
// Regions: the arrays that kernels can reach, each with its shadow.
//
// They lie far apart in an arena of address space, so an address alone tells which array it is in
// or has run off. Each has harmless guard memory on both sides. A freed region stays known, but has
// no memory behind it.

typedef enum {
    MEMORY_DEVICE,
    MEMORY_CONSTANT,
    MEMORY_SHARED,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_PAGEABLE // ordinary host memory; in the arena only as a variable's host copy
} MemoryKind;

typedef enum {
    OWNER_PROGRAM,  // cudaMalloc and its kin
    OWNER_KERNEL,   // malloc in a kernel
    OWNER_VARIABLE, // __device__, __shared__ and so on
    OWNER_DRIVER,
    OWNER_OPENGL, // a buffer, while it is mapped
    OWNER_HOST    // host memory, lent by cudaHostRegister
} Owner;

enum { ANY_DEVICE = -1, REGION_GUARD = 256 << 10 };

// A line of the program that allocates memory.
typedef struct {
    const char *name;
    int line;
    const void *newest; // the start of the last array that it made
    bool is_common;     // several of its arrays have existed at once, so its name tells none apart
    bool leak_reported;
} Origin;

typedef struct Region {
    char *start;
    size_t size;
    size_t withheld; // what a rehearsal asked for beyond that size
    Tick admitted;   // the newest launch that may use it
    bool contested;  // a copy that is unordered with that launch touches it
    bool freed;
    MemoryKind kind;
    Owner owner;
    int device;
    const char *name, *element;    // either may be null
    size_t element_size;           // 0 when unknown
    size_t columns;                // elements in a row; 0 unless it is known to have rows
    bool is_pointer;               // a variable that is one pointer
    size_t pitch;                  // 0 unless it is from cudaMallocPitch
    size_t row_size;               // in bytes, without the padding that the pitch adds
    bool stream_ordered;           // it is from cudaMallocAsync
    size_t alignment;              // of a variable, as declared; 0 where it is enough for anything
    size_t assumed_alignment;      // that a kernel has given to __builtin_assume_aligned,
    Tick assumed_in;               // in this launch
    const struct Region *previous; // the __shared__ variable before this one in its function
    Origin *origin;                // null if the allocation gives no name
    struct Transfers *transfers;
    struct Variable *variable; // if it is a copy of a __device__ or __constant__ variable
    const Operation *fill;     // the newest copy or cudaMemset into it, or null
    Span filled;
    Site made, freed_at;
    size_t first_granule, granules;
    struct Flag *flags; // one for each word, once checks/flags.c needs them
    size_t flags_size;
    TAILQ_ENTRY(Region) link;
    Shadow shadow;
} Region;

// The live regions, oldest first.
extern TAILQ_HEAD(RegionList, Region) sim_regions;

Region *region_new(MemoryKind kind, Owner owner, size_t size);
// Makes a pinned region of the host's own memory.
Region *region_borrow(void *start, size_t size);
void region_free(Region *region, Site site);
// Gives a new region of device memory to another device than the current one.
void region_move(Region *region, int device);
// Without the checks, a write just past an array still leaves its mark in the zeros there. Says
// whether there is one, and wipes it.
bool region_take_overrun(const Region *region);
// How many live regions the arena has.
size_t region_count(void);
// The bytes of the largest one so far, even if it has been freed.
size_t region_largest_ever(void);
// The bytes of device memory that are allocated on a device.
size_t region_bytes_on(int device);

// No loader, allocator or sanitizer uses these addresses. Threads' stacks lie just below them.
#define ARENA_START ((uintptr_t)0x300000000000)
enum { GRANULE_SHIFT = 28, GRANULE_COUNT = 1 << 17 };
extern Region *sim_granules[GRANULE_COUNT];

// The region of the arena that `address` is in or near, freed or not. Otherwise null.
static inline Region *region_near(const void *address)
{
    uintptr_t granule = ((uintptr_t)address - ARENA_START) >> GRANULE_SHIFT;
    return granule < GRANULE_COUNT ? sim_granules[granule] : NULL;
}

// The same, but it also finds borrowed memory, and leaves out the host's copies of variables.
Region *region_find(const void *address);
// Whether any of these bytes is borrowed.
bool region_any_borrowed(const void *start, size_t size);

static inline size_t region_offset(const Region *region, const void *address)
{
    return (uintptr_t)address - (uintptr_t)region->start;
}

static inline bool region_holds(const Region *region, const void *address, size_t size)
{
    size_t offset = region_offset(region, address);
    return offset < region->size && size <= region->size - offset;
}

static inline Record region_last_write(const Region *region, const void *address)
{
    const Shadow *shadow = &region->shadow;
    return shadow->planes[PLANE_WRITE][region_offset(region, address) >> shadow->shift];
}

// Whether a stray access would land in the guard memory, and so do no harm.
bool region_guards(const Region *region, const void *address, size_t size);

static inline bool region_host_visible(const Region *region)
{
    return region->kind >= MEMORY_MANAGED;
}

// -------------------------------------------------------------------------------------------------
// Which bytes hold a value, and who made it, as copies move them about.
//
// The shadow says so for memory that only kernels and copies can write. The host can also write
// through library code that has no hooks, so wherever it can, an unset word holds POISON, and
// counts as unset only while it still does.

// Whether every word that these bytes touch holds POISON.
bool contents_poisoned(const void *address, size_t size);
// Only the first 256 MB, since a program may ask for far more memory than it ever touches.
void contents_poison(Region *region);

// True only when none of the bytes is set: a struct with padding is not a fault.
bool contents_unset(const Region *region, const void *address, size_t size);
// The host has given these bytes a value.
void contents_set(Region *region, const void *address, size_t size);

// Copies bytes with their state. A null region means pageable host memory. Returns whether that
// left poison in the host's reach.
bool contents_copy(Region *to_region, char *to, const Region *from_region, const char *from,
                   size_t size);

#endif
