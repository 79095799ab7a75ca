#include "host_memory.h"

#include <malloc.h>
#include <stdint.h>
#include <string.h>

// What memory holds while a read into it is under way: a NaN that keeps its bits through
// arithmetic.
#define NOT_YET 0x7fd1d1d1u

enum { MOST_ARRAYS = 16, STACK_BYTES = 8 << 20 };

typedef struct Copy {
    Command *command;
    bool to_host;
    char *host;
    void *data; // what the host is to get, or what it held when it was sent
    size_t bytes;
    struct Copy *next;
} Copy;

static const char *const HOW_TO_WAIT =
    "With CL_FALSE the call returns before the copy is made. Pass CL_TRUE, or wait with clFinish "
    "first; neither clFlush nor a release waits.";

static const Buffer *arrays[MOST_ARRAYS];
static int array_count;
static Copy *copies; // under way, oldest first
static const Command *last_late_read;

void host_add_array(const Buffer *array)
{
    if (array_count < MOST_ARRAYS) arrays[array_count++] = array;
}

bool host_is_result(const void *host)
{
    for (int i = 0; i < array_count; i++)
        if (arrays[i]->host == host) return arrays[i]->poisoned;
    return false;
}

static bool on_stack(const void *memory)
{
    return (uintptr_t)memory - ((uintptr_t)__builtin_frame_address(0) - STACK_BYTES) <
           2 * (uintptr_t)STACK_BYTES;
}

// `&a` for `a`: a local variable that points to an array of just the copy's size.
static bool points_to(const void *host, size_t bytes, const Buffer *array)
{
    return bytes == array->bytes && on_stack(host) &&
           memcmp(host, (const void *)&array->host, sizeof array->host) == 0;
}

void host_require(const char *call, const void *host, size_t bytes)
{
    if (!host) misuse("api-error", "It needs a host array.", "%s was given a null pointer", call);
    const Object *object = object_find(MEMORY, host);
    if (object && object->references > 0)
        misuse("wrong-memory", "Only clEnqueueCopyBuffer copies from one buffer to another.",
               "%s was given a buffer in place of a host array", call);
    for (int i = 0; i < array_count; i++) {
        if (points_to(host, bytes, arrays[i]))
            misuse("out-of-bounds", "A pointer is already the array's address. Pass it without &.",
                   "%s was given the variable that points to %s, and not the array itself", call,
                   arrays[i]->name);
        size_t offset = (uintptr_t)host - (uintptr_t)arrays[i]->host;
        if (offset > arrays[i]->bytes || bytes <= arrays[i]->bytes - offset) continue;
        misuse("out-of-bounds", "However large the buffer is, the host's array ends where it ends.",
               "%s copies %zu bytes, but the host's array %s has only %zu from there on", call,
               bytes, arrays[i]->name, arrays[i]->bytes - offset);
    }
}

static bool overlaps(const Copy *copy, const char *host, size_t bytes)
{
    return copy->host < host + bytes && host < copy->host + copy->bytes;
}

static void add_copy(Copy copy)
{
    Copy **link = &copies;
    while (*link) link = &(*link)->next;
    *link = memcpy(case_alloc(1, sizeof copy), &copy, sizeof copy);
}

void host_send(Command *command, const void *host, size_t bytes)
{
    // A queue may bring data to the host and send it on, with no wait between.
    for (Copy *copy = copies; copy; copy = copy->next)
        if (copy->to_host && overlaps(copy, host, bytes) &&
            command_precedes(copy->command, command))
            memcpy(copy->host, copy->data, copy->bytes);
    void *data = memcpy(case_alloc(bytes, 1), host, bytes);
    add_copy((Copy){command, false, (char *)host, data, bytes, NULL});
}

void host_receive(Command *command, void *host, void *data, size_t bytes)
{
    for (Copy *copy = copies; copy; copy = copy->next)
        if (!copy->to_host && overlaps(copy, host, bytes)) copy->bytes = 0;
    const uint32_t word = NOT_YET;
    for (size_t at = 0; at + sizeof word <= bytes; at += sizeof word)
        memcpy((char *)host + at, &word, sizeof word);
    add_copy((Copy){command, true, host, data, bytes, NULL});
}

static void report(const Command *command, const char *what)
{
    if (any_call_failed()) return;
    finding_report("missing-sync", command->site, HOW_TO_WAIT, "%s %s", command->call, what);
}

static void complete(const Copy *copy)
{
    if (copy->to_host)
        memcpy(copy->host, copy->data, copy->bytes);
    else if (memcmp(copy->host, copy->data, copy->bytes) != 0)
        report(copy->command, "may still be reading its host array when the host changes it");
}

void host_settle(void)
{
    for (Copy **link = &copies; *link;) {
        Copy *copy = *link;
        if (!copy->command->waited) {
            link = &copy->next;
            continue;
        }
        if (copy->to_host && !copy->command->blocking) last_late_read = copy->command;
        complete(copy);
        *link = copy->next;
        free(copy->data);
        free(copy);
    }
}

RECORDS(free);
void recorded_free(void *memory)
{
    for (const Object *object = newest_object(); object; object = object->older)
        if (object->handle == memory && object->references > 0)
            misuse("wrong-memory",
                   "A handle is not from malloc. Each kind has its own call, such as "
                   "clReleaseMemObject.",
                   "free was given the handle of an OpenCL object");
    for (Copy *copy = copies; copy && memory; copy = copy->next) {
        if (!overlaps(copy, memory, malloc_usable_size(memory))) continue;
        report(copy->command, "may still be using its host array when the host frees it");
        copy->bytes = 0;
    }
    free(memory);
}

static bool holds_early_value(const Buffer *array)
{
    const uint32_t *words = array->host;
    for (size_t i = 0; i < array->bytes / sizeof *words; i++)
        if (words[i] == NOT_YET) return true;
    return false;
}

void host_returned(void)
{
    for (Copy *copy = copies; copy; copy = copy->next) {
        bool gone = on_stack(copy->host);
        if (copy->to_host)
            report(copy->command, "is not waited for before your function returns");
        else if (gone)
            report(copy->command, "may still be reading a local variable after its function ends");
        // One finding is enough: let the diff see the data.
        if (!gone) complete(copy);
    }
    copies = NULL;
    for (int i = 0; i < array_count && last_late_read; i++)
        if (holds_early_value(arrays[i]))
            report(last_late_read, "has not finished when the host uses its data");
}
