// The calls that allocate and free device, managed and pinned memory, and those that pin, describe
// or give advice on memory that exists already.
#include <string.h>

#include "api/api.h"
#include "checks/checks.h"
#include "core/errors.h"
#include "core/mistakes.h"
#include "core/storage.h"
#include "memory/describe.h"
#include "memory/host_memory.h"
#include "memory/region.h"
#include "memory/transfers.h"
#include "sim_abi.h"

// -------------------------------------------------------------------------------------------------
// The names of arrays.

static struct {
    const volatile void *pointer;
    SimLabel label;
    int line;
} next;

void sim_name_allocation(const volatile void *pointer, SimLabel label, int line)
{
    next.pointer = pointer;
    next.label = label;
    next.line = line;
}

static Origin *origin_of(const char *name, int line)
{
    static Origin **origins;
    static size_t count;
    for (size_t i = 0; i < count; i++)
        if (origins[i]->line == line && strcmp(origins[i]->name, name) == 0) return origins[i];
    origins = storage_grow(origins, count, sizeof(Origin *));
    origins[count] = storage_new(sizeof(Origin));
    *origins[count] = (Origin){.name = name, .line = line};
    return origins[count++];
}

static void take_name(Region *region, void *const *pointer)
{
    if (next.pointer != (const void *)pointer) return;
    next.pointer = NULL;
    region->element = next.label.element;
    region->element_size = next.label.element_size;
    Origin *origin = origin_of(next.label.name, next.line);
    const Region *before = region_near(origin->newest);
    origin->is_common |= before && !before->freed && before->origin == origin;
    origin->newest = region->start;
    region->origin = origin;
    region->name = origin->name;
}

// Elements are counted from an array's start, so a pointer into its middle cannot name it.
void sim_name_parameter(const volatile void *array, SimLabel label)
{
    Region *region = region_near((const void *)array);
    if (!region || region->start != array || region->owner != OWNER_PROGRAM) return;
    if (!region->origin || region->origin->is_common) region->name = label.name;
    if (region->element_size) return;
    region->element = label.element;
    region->element_size = label.element_size;
}

// -------------------------------------------------------------------------------------------------
// The calls that allocate and free device, managed and pinned memory.

enum { PITCH_ALIGNMENT = 512 };

// No host can pin this much. Managed memory may be as large as the address space, but not here.
#define MOST_HOST_BYTES ((size_t)1 << 40)
#define ADDRESS_SPACE ((size_t)1 << 47)

static size_t free_device_bytes(void)
{
    size_t total = device_properties()->totalGlobalMem, used = region_bytes_on(sim_current_device);
    return used < total ? total - used : 0;
}

// A rehearsal touches no device memory, so a huge array is counted but not made.
enum { MOST_REHEARSED = 16 << 20 };

static TraceFootprint peak;
bool sim_rehearsing;

static void note_footprint(void)
{
    TraceFootprint now = {0};
    size_t largest = 0;
    const Region *region;
    TAILQ_FOREACH(region, &sim_regions, link)
    {
        if (region->owner != OWNER_PROGRAM || region->freed) continue;
        size_t bytes = region->size + region->withheld;
        now.bytes += bytes;
        if (bytes > largest) largest = bytes, now.site = region->made;
    }
    if (now.bytes > peak.bytes) peak = now;
}

TraceFootprint trace_rehearse(void (*call)(int argument), int argument)
{
    peak = (TraceFootprint){0};
    note_footprint();
    sim_rehearsing = true;
    call(argument);
    sim_rehearsing = false;
    return peak;
}

static cudaError_t allocate(void **pointer, size_t size, MemoryKind kind, const char *call)
{
    ENTER_CALL();
    CHECK_RESULT(pointer, call);
    RETURN_IF_FAILED(capture_check_unsafe(call));
    *pointer = NULL;
    if (size == 0) return cudaSuccess;
    size_t withheld = sim_rehearsing && size > MOST_REHEARSED ? size - MOST_REHEARSED : 0;
    size -= withheld;
    if (kind == MEMORY_MANAGED && size > MOST_HOST_BYTES && size < ADDRESS_SPACE)
        sim_unsupported("room for more than 1 TB in one allocation of managed memory");
    if (size > (kind == MEMORY_DEVICE ? free_device_bytes() : MOST_HOST_BYTES))
        return sim_fail(cudaErrorMemoryAllocation,
                        "Is the size what you meant? A negative int turns into a huge one.",
                        "%s asks for %zu bytes, which is more than there is", call, size);
    Region *region = region_new(kind, OWNER_PROGRAM, size);
    region->made = site_here();
    region->withheld = withheld;
    if (sim_rehearsing) note_footprint();
    take_name(region, pointer);
    if (region_host_visible(region)) contents_poison(region);
    *pointer = region->start;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return allocate(pointer, size, MEMORY_DEVICE, "cudaMalloc");
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    CHECK_RESULT(pitch, "cudaMallocPitch");
    size_t size;
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size)) size = SIZE_MAX;
    RETURN_IF_FAILED(allocate(pointer, size, MEMORY_DEVICE, "cudaMallocPitch"));
    if (!*pointer) return cudaSuccess;
    region_near(*pointer)->pitch = *pitch;
    region_near(*pointer)->row_size = width;
    return cudaSuccess;
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return sim_fail(cudaErrorInvalidValue, "Leave the flags out, or pass cudaMemAttachGlobal.",
                        "cudaMallocManaged gets the flags 0x%x", flags);
    return allocate(pointer, size, MEMORY_MANAGED, "cudaMallocManaged");
}

static cudaError_t enter_in_order(cudaStream_t handle, Stream **stream, const char *call)
{
    RETURN_IF_FAILED(streams_enter(handle, stream));
    if (capture_holds(*stream))
        sim_unsupported("graphs that allocate or free memory. Allocate before the capture.");
    return capture_check_work(*stream, call);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t handle)
{
    Stream *stream;
    RETURN_IF_FAILED(enter_in_order(handle, &stream, __func__));
    RETURN_IF_FAILED(allocate(pointer, size, MEMORY_DEVICE, "cudaMallocAsync"));
    if (*pointer) region_near(*pointer)->stream_ordered = true;
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    return allocate(pointer, size, MEMORY_PINNED, "cudaMallocHost");
}

// With unified addressing all pinned memory is mapped and portable, whatever the flags say.
cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return sim_fail(cudaErrorInvalidValue, NULL, "cudaHostAlloc gets the flags 0x%x", flags);
    return allocate(pointer, size, MEMORY_PINNED, "cudaHostAlloc");
}

// Why this memory cannot be freed by cudaFreeHost, if `pinned`, or by cudaFree. Null if it can.
static const char *obstacle(const Region *region, const void *pointer, bool pinned)
{
    if (!region) return "memory that CUDA did not allocate";
    if (region->owner == OWNER_DRIVER) return "memory that belongs to the function's caller";
    if (region->owner == OWNER_OPENGL) return "a buffer that OpenGL has only lent: unmap it";
    if (region->owner != OWNER_PROGRAM) return "memory that it cannot free";
    if (region->start != pointer) return "a pointer that is not the start of its allocation";
    if ((region->kind == MEMORY_PINNED) == pinned) return NULL;
    return pinned ? "device memory" : "pinned host memory";
}

static cudaError_t fail_second_free(const Region *region, const char *call)
{
    Finding *finding = mistake_at(MISTAKE_API_ERROR, site_here());
    if (finding) {
        finding->other = region->freed_at;
        say(finding->message,
            "%s gets memory that was freed already, at {other} (cudaErrorInvalidValue)", call);
        say(finding->advice, "Free each allocation once. Is this the pointer that you meant?");
        mistakes_send();
    }
    return errors_set(cudaErrorInvalidValue);
}

static cudaError_t check_freeable(const void *pointer, bool pinned)
{
    const Region *region = region_near(pointer);
    const char *call = pinned ? "cudaFreeHost" : "cudaFree";
    if (region && region->freed) return fail_second_free(region, call);
    const char *reason = obstacle(region, pointer, pinned);
    if (!reason) return cudaSuccess;
    return sim_fail(cudaErrorInvalidValue,
                    "Free only what you allocated, once, and in the matching way: cudaFree for "
                    "cudaMalloc, cudaFreeHost for cudaMallocHost, and free for malloc. Pass the "
                    "pointer itself, without &.",
                    "%s gets %s", call, reason);
}

static void check_unused(const Region *region)
{
    Access whole = {.address = region->start, .size = region->size, .action = ACCESS_WRITE};
    const Operation *operation = transfers_unwaited(region, &whole);
    transfers_note_false_wait("cudaFree does not wait when its memory is from cudaMallocAsync. ");
    Finding *finding = operation ? mistake_at(MISTAKE_MISSING_SYNC, site_here()) : NULL;
    if (!finding) return;
    finding->other = operation->site;
    say(finding->message, "cudaFree frees %s, while %s from {other} may still be at work on it",
        describe_array(region, 1).text, describe_operation(operation).text);
    say(finding->advice, "%sUse cudaFreeAsync in the same stream, or wait first.",
        transfers_false_wait(operation));
    mistakes_send();
}

static void check_end(const Region *region)
{
    if (!region_take_overrun(region)) return;
    Finding *finding = mistake_at(MISTAKE_OUT_OF_BOUNDS, region->made);
    if (!finding) return;
    say(finding->message, "something has written past the end of the %zu bytes allocated here",
        region->size);
    say(finding->advice, "Is this size enough for so large an input?");
    mistakes_send();
}

// Freeing waits for the device, unless the memory is from cudaMallocAsync.
static cudaError_t release(void *pointer, bool pinned)
{
    ENTER_CALL();
    RETURN_IF_FAILED(capture_check_unsafe(pinned ? "cudaFreeHost" : "cudaFree"));
    if (!pointer) return cudaSuccess;
    RETURN_IF_FAILED(check_freeable(pointer, pinned));
    Region *region = region_near(pointer);
    if (region->stream_ordered)
        check_unused(region);
    else
        RETURN_IF_FAILED(wait_to_free(region->device));
    check_end(region);
    region_free(region, site_here());
    return cudaSuccess;
}

cudaError_t cudaFree(void *pointer)
{
    return release(pointer, false);
}

cudaError_t cudaFreeHost(void *pointer)
{
    return release(pointer, true);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t handle)
{
    Stream *stream;
    RETURN_IF_FAILED(enter_in_order(handle, &stream, __func__));
    if (!pointer) return cudaSuccess;
    RETURN_IF_FAILED(check_freeable(pointer, false));
    Region *region = region_near(pointer);
    const Operation *operation = timeline_begin(stream, "cudaFreeAsync", -1, site_here());
    transfers_add(operation, region, span_flat(pointer, region->size), true);
    check_end(region);
    region_free(region, operation->site);
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    ENTER_CALL();
    if (free_bytes) CHECK_RESULT(free_bytes, __func__);
    if (total_bytes) CHECK_RESULT(total_bytes, __func__);
    if (free_bytes) *free_bytes = free_device_bytes();
    if (total_bytes) *total_bytes = device_properties()->totalGlobalMem;
    return cudaSuccess;
}

// -------------------------------------------------------------------------------------------------
// The calls about memory that exists already: pinning it, asking about it, and advice on it.

static Region *live_region(const void *pointer)
{
    Region *region = region_find(pointer);
    return region && !region->freed && region_holds(region, pointer, 1) ? region : NULL;
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
    (void)flags;
    ENTER_CALL();
    RETURN_IF_FAILED(capture_check_unsafe(__func__));
    const Region *array = host_array(pointer);
    if (!pointer || size == 0 || region_near(pointer) ||
        (array && !region_holds(array, pointer, size)))
        return sim_fail(cudaErrorInvalidValue,
                        "It pins an ordinary array, such as one from malloc, and no more than its "
                        "bytes. Memory from cudaMallocHost is pinned already, and needs no call.",
                        "cudaHostRegister gets %zu bytes that are not ordinary host memory", size);
    if (region_any_borrowed(pointer, size))
        return sim_fail(cudaErrorHostMemoryAlreadyRegistered, NULL,
                        "cudaHostRegister gets memory that is pinned already");
    Region *region = region_borrow(pointer, size);
    region->made = site_here();
    if (array && array->start == pointer) {
        region->name = array->name;
        region->element = array->element;
        region->element_size = array->element_size;
    }
    contents_set(region, pointer, size);
    host_watch(pointer, size);
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer)
{
    ENTER_CALL();
    RETURN_IF_FAILED(capture_check_unsafe(__func__));
    Region *region = live_region(pointer);
    if (!region || region->owner != OWNER_HOST || region->start != pointer)
        return sim_fail(cudaErrorHostMemoryNotRegistered, NULL,
                        "cudaHostUnregister gets a pointer that cudaHostRegister did not");
    RETURN_IF_FAILED(wait_for_device(region->device));
    tracing_download(region->start, region->size);
    region_free(region, site_here());
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *host_pointer, unsigned flags)
{
    ENTER_CALL();
    CHECK_RESULT(device_pointer, "cudaHostGetDevicePointer");
    const Region *region = live_region(host_pointer);
    if (flags || !region || !region_host_visible(region))
        return sim_fail(cudaErrorInvalidValue,
                        "The memory must be from cudaHostAlloc or cudaHostRegister.",
                        "cudaHostGetDevicePointer needs pinned memory, and flags of 0");
    *device_pointer = host_pointer;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    ENTER_CALL();
    CHECK_RESULT(attributes, "cudaPointerGetAttributes");
    const Region *region = live_region(pointer);
    *attributes = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId,
                                                 NULL, (void *)pointer};
    if (!region) return cudaSuccess;
    attributes->device = region->device == ANY_DEVICE ? sim_current_device : region->device;
    attributes->devicePointer = (void *)pointer;
    if (region_host_visible(region)) {
        attributes->type =
            region->kind == MEMORY_PINNED ? cudaMemoryTypeHost : cudaMemoryTypeManaged;
    } else {
        attributes->type = cudaMemoryTypeDevice;
        attributes->hostPointer = NULL;
    }
    return cudaSuccess;
}

// Where managed pages lie changes no result, so these calls only check their arguments.
static cudaError_t check_managed(const void *pointer, size_t size, struct cudaMemLocation location,
                                 const char *call)
{
    const Region *region = live_region(pointer);
    if (!region || region->kind != MEMORY_MANAGED || !region_holds(region, pointer, size))
        return sim_fail(cudaErrorInvalidValue, "It is for memory from cudaMallocManaged.",
                        "%s gets %zu bytes that are not all managed memory", call, size);
    if (location.type == cudaMemLocationTypeDevice) return errors_need_device(location.id, call);
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t handle)
{
    (void)flags;
    Stream *stream;
    RETURN_IF_FAILED(streams_enter(handle, &stream));
    RETURN_IF_FAILED(capture_check_unrecordable(stream, __func__));
    return check_managed(pointer, size, location, "cudaMemPrefetchAsync");
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    (void)advice;
    ENTER_CALL();
    return check_managed(pointer, size, location, "cudaMemAdvise");
}
