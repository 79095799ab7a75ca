// What a lab's harness may ask of the simulator. See harness.h.
#include <string.h>

#include "api/api.h"
#include "core/devices.h"
#include "core/errors.h"
#include "memory/host_memory.h"
#include "memory/region.h"
#include "memory/transfers.h"
#include "simulator.h"
#include "threads/threads.h"

static void label(Region *region, const SimArray *array)
{
    region->name = array->name;
    region->element = array->element;
    region->element_size = array->element_size;
    region->columns = array->width;
}

static void *alloc(MemoryKind kind, const SimArray *array, const void *contents, bool initialized)
{
    lifetime_leave_to_driver();
    Region *region = region_new(kind, OWNER_DRIVER, array->count * array->element_size);
    label(region, array);
    if (contents && region->size) memcpy(region->start, contents, region->size);
    if (initialized) contents_set(region, region->start, region->size);
    return region->start;
}

void *sim_driver_alloc(const SimArray *array, const void *contents, bool initialized)
{
    return alloc(MEMORY_DEVICE, array, contents, initialized);
}

void *sim_driver_alloc_pinned(const SimArray *array, const void *contents, bool initialized)
{
    return alloc(MEMORY_PINNED, array, contents, initialized);
}

cudaStream_t sim_driver_stream(void)
{
    return timeline_open_stream(STREAM_BLOCKING, sim_current_device);
}

void sim_driver_queue_copy(void *to, const void *from, size_t bytes, cudaStream_t stream)
{
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

void sim_driver_host_array(const SimArray *array, const void *start, size_t guard)
{
    lifetime_leave_to_driver();
    Region *pinned = region_near(start);
    if (pinned)
        label(pinned, array);
    else
        host_add_array(array, start, guard);
}

static void check_arrived(const Region *region)
{
    Access whole = {.address = region->start, .size = region->size, .action = ACCESS_READ};
    const Operation *operation = transfers_unwaited(region, &whole);
    Finding *finding = operation ? mistake_at(MISTAKE_MISSING_SYNC, operation->site) : NULL;
    if (!finding) return;
    say(finding->message, "the function returns while %s may still be writing %s",
        describe_operation(operation).text, describe_array(region, 1).text);
    say(finding->advice,
        "%sThe caller will read the results at once. Wait for them first, with "
        "cudaStreamSynchronize or cudaDeviceSynchronize.",
        transfers_false_wait(operation));
}

// Whether the lab needs these elements is for its comparison to say, so this is only a note.
static void explain_poison(const Region *array)
{
    const Operation *copy = host_poisoner(array->start, array->size);
    for (size_t offset = 0; copy && offset < array->size; offset += array->element_size) {
        const char *element = array->start + offset;
        if (!contents_poisoned(element, array->element_size)) continue;
        Finding *finding = mistake_at(MISTAKE_NOTE, copy->site);
        if (!finding) return;
        say(finding->message, "this copy fills %s, from device memory that nothing has written",
            describe_element(array, element, 1).text);
        say(finding->advice, "Which thread should have written it? Are there enough blocks, and is "
                             "this the array that the kernel wrote?");
        return;
    }
}

void sim_driver_returned(void)
{
    lifetime_leave_to_driver();
    const Region *region;
    if (!mistakes_made())
        for (size_t i = 0; (region = host_nth_driver_array(i)); i++) explain_poison(region);
    TAILQ_FOREACH(region, &sim_regions, link)
    {
        if (region->kind == MEMORY_PINNED) check_arrived(region);
        if (region->owner == OWNER_DRIVER && region_take_overrun(region))
            launch_report_overrun(region, (Site){0});
    }
    if (!mistakes_made()) wait_note_hidden();
    if (!errors_faulted()) printing_check_flushed("the function returns");
    mistakes_send();
    for (int device = 0; device < sim_device_count(); device++) wait_for_device(device);
}

void sim_driver_read(void *host, const void *device, size_t size)
{
    if (size) memcpy(host, device, size);
}

void sim_driver_finish(void)
{
    lifetime_driver_finished();
}
