// The C library's functions, as the program calls them: its object file is edited to call
// sim_hook_NAME for NAME. In a kernel they act as the device's own; on the host they check what
// they can and pass the call on.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "access.h"
#include "device.h"
#include "printing.h"

#define CALLER __builtin_return_address(0)

// ---- Copying ----

// On the host, unset bytes may be copied freely.
static void check_bytes(const void *address, size_t size, TraceAction action, const void *code)
{
    if (size == 0) return;
    if (sim_thread)
        access_check(address, size, action, MANNER_PLAIN, code);
    else
        host_access(&(Access){address, size, action, MANNER_PLAIN, false, code});
}

static void *move(void *to, const void *from, size_t size, const void *code)
{
    check_bytes(from, size, ACCESS_READ, code);
    check_bytes(to, size, ACCESS_WRITE, code);
    return size ? memmove(to, from, size) : to;
}

void *sim_hook_memcpy(void *to, const void *from, size_t size)
{
    return move(to, from, size, CALLER);
}

void *sim_hook_memmove(void *to, const void *from, size_t size)
{
    return move(to, from, size, CALLER);
}

void *sim_hook_memset(void *to, int byte, size_t size)
{
    check_bytes(to, size, ACCESS_WRITE, CALLER);
    return size ? memset(to, byte, size) : to;
}

// Newer clangs call these names.
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__tsan_memcpy(void *, const void *, size_t) __attribute__((alias("sim_hook_memcpy")));
void *__tsan_memmove(void *, const void *, size_t) __attribute__((alias("sim_hook_memmove")));
void *__tsan_memset(void *, int, size_t) __attribute__((alias("sim_hook_memset")));
// NOLINTEND(bugprone-reserved-identifier)

// ---- Printing ----

__attribute__((format(printf, 1, 2))) int sim_hook_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = sim_thread ? printing_add(format, arguments) : vprintf(format, arguments);
    va_end(arguments);
    return result;
}

int sim_hook_puts(const char *text)
{
    return sim_thread ? sim_hook_printf("%s\n", text) : puts(text);
}

int sim_hook_putchar(int character)
{
    if (!sim_thread) return putchar(character);
    sim_hook_printf("%c", character);
    return character;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): made from the C library's name
_Noreturn void sim_hook___assert_fail(const char *condition, const char *file, unsigned line,
                                      const char *function)
{
    Finding *finding = mistake_in(MISTAKE_CRASH, CALLER);
    if (finding) say(finding->message, "%s fails assert(%s)", describe_actor().text, condition);
    if (sim_thread) thread_stop(cudaErrorAssert);
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    mistakes_exit();
}

// ---- Allocating ----

static size_t device_heap_used;

static void *device_malloc(size_t size, const void *code)
{
    size_t limit = device_heap_limit();
    if (size > limit || device_heap_used > limit - size) return NULL;
    device_heap_used += size;
    Region *region = region_new(MEMORY_DEVICE, OWNER_KERNEL, size);
    region->made = (Site){{code}};
    return region->start;
}

static void report_bad_free(const Region *region, const void *code)
{
    Finding *finding = mistake_in(MISTAKE_WRONG_MEMORY, code);
    if (!finding) return;
    say(finding->message, "%s calls free on ", describe_actor().text);
    if (region && region->freed) {
        finding->other = region->freed_at;
        say(finding->message, "memory that was freed already, at {other}");
    } else {
        say(finding->message, "memory that is not from %s malloc",
            sim_thread ? "a kernel's" : "its");
        say(finding->advice,
            "Each way to allocate has its own way to free: cudaFree for cudaMalloc "
            "and cudaMallocManaged, cudaFreeHost for cudaMallocHost.");
    }
}

static void device_free(void *pointer, const void *code)
{
    Region *region = region_near(pointer);
    if (!region || region->freed || region->owner != OWNER_KERNEL || region->start != pointer) {
        report_bad_free(region, code);
        thread_stop(cudaErrorIllegalAddress);
    }
    device_heap_used -= region->size;
    region_free(region, (Site){{code}});
}

// Says that the host is done with a block, which must not be the simulator's.
static void release_host_block(void *pointer, const void *code)
{
    if (region_near(pointer)) {
        report_bad_free(region_near(pointer), code);
        mistakes_exit();
    }
    host_remove_block(pointer);
}

void *sim_hook_malloc(size_t size)
{
    if (sim_thread) return device_malloc(size, CALLER);
    void *block = malloc(size);
    host_add_block(block, size, CALLER);
    return block;
}

void *sim_hook_calloc(size_t count, size_t size)
{
    if (sim_thread) sim_unsupported("calloc in a kernel, which nvcc rejects too");
    void *block = calloc(count, size);
    host_add_block(block, count * size, CALLER);
    return block;
}

void *sim_hook_realloc(void *pointer, size_t size)
{
    if (sim_thread) sim_unsupported("realloc in a kernel, which nvcc rejects too");
    release_host_block(pointer, CALLER);
    void *block = realloc(pointer, size);
    host_add_block(block, size, CALLER);
    return block;
}

void sim_hook_free(void *pointer)
{
    if (!pointer) return;
    if (sim_thread) {
        device_free(pointer, CALLER);
        return;
    }
    release_host_block(pointer, CALLER);
    free(pointer);
}
