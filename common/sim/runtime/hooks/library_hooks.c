// The program's calls of the C library, on the host and in kernels: its allocations, its copies and
// its printing.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "checks/checks.h"
#include "hooks/heap.h"
#include "hooks/hooks.h"
#include "memory/describe.h"
#include "threads/threads.h"

// -------------------------------------------------------------------------------------------------
// The program's own allocations: malloc and new, on the host and in kernels.

static size_t device_heap_used;

void *heap_device_allocate(size_t size, const void *code)
{
    size_t limit = device_heap_limit();
    core_exclude_others();
    if (size > limit || device_heap_used > limit - size) return NULL;
    device_heap_used += size;
    Region *region = region_new(MEMORY_DEVICE, OWNER_KERNEL, size);
    region->made = (Site){{code}};
    return region->start;
}

static void report_bad_free(const Region *region, const char *call, const void *code)
{
    Finding *finding = mistake_in(MISTAKE_WRONG_MEMORY, code);
    if (!finding) return;
    say(finding->message, "%s calls %s on ", describe_actor().text, call);
    if (region && region->freed) {
        finding->other = region->freed_at;
        say(finding->message, "memory that was freed already, at {other}");
    } else {
        say(finding->message, "memory that %s",
            sim_thread ? "no kernel allocated" : "belongs to CUDA");
        say(finding->advice,
            "Each way to allocate has its own way to free: cudaFree for cudaMalloc "
            "and cudaMallocManaged, cudaFreeHost for cudaMallocHost.");
    }
}

static void device_release(void *pointer, const char *call, const void *code)
{
    core_exclude_others();
    Region *region = region_near(pointer);
    if (!region || region->freed || region->owner != OWNER_KERNEL || region->start != pointer) {
        report_bad_free(region, call, code);
        thread_stop(cudaErrorIllegalAddress);
    }
    thread_settle();
    device_heap_used -= region->size;
    region_free(region, (Site){{code}});
}

bool heap_release(void *pointer, const char *call, const void *code)
{
    if (!pointer) return false;
    if (sim_thread) {
        device_release(pointer, call, code);
        return false;
    }
    if (region_near(pointer)) {
        report_bad_free(region_near(pointer), call, code);
        mistakes_exit();
    }
    host_remove_block(pointer);
    return true;
}

void *sim_hook_malloc(size_t size)
{
    if (sim_thread) return heap_device_allocate(size, CALLER);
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
    heap_release(pointer, "realloc", CALLER);
    void *block = realloc(pointer, size);
    host_add_block(block, size, CALLER);
    return block;
}

void sim_hook_free(void *pointer)
{
    if (heap_release(pointer, "free", CALLER)) free(pointer);
}

// -------------------------------------------------------------------------------------------------
// The C library's functions, as the program calls them: its object file is edited to call
// sim_hook_NAME for NAME. In a kernel they act as the device's own; on the host they check what
// they can and pass the call on.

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

// The compiler's own copy of a struct.
void *sim_hook_copy_struct(void *to, const void *from, size_t size)
{
    return move(to, from, size, CALLER);
}

void *sim_assume_aligned(const void *address, size_t alignment, size_t offset)
{
    Region *region = sim_checked && sim_thread ? region_find(address) : NULL;
    if (!region) return (void *)address;
    if (((uintptr_t)address - offset) & (alignment - 1))
        bad_access_misaligned(address, alignment, CALLER);
    if (region->assumed_in != sim_grid.tick || region->assumed_alignment < alignment)
        region->assumed_in = sim_grid.tick, region->assumed_alignment = alignment;
    return (void *)address;
}

// nvcc copies byte by byte for the program's memcpy, whatever the pointers' types, unless it has
// been told their alignment. We cannot follow a pointer, so that holds for its whole array.
static Typed as_copied(const void *address, size_t size)
{
    const Region *region = sim_thread ? region_find(address) : NULL;
    if (!region || region->assumed_in != sim_grid.tick) return (Typed){address, 1};
    size_t bits = (uintptr_t)address | size | region->assumed_alignment | sizeof(float4);
    return (Typed){address, bits & -bits};
}

void *sim_hook_memcpy(void *to, const void *from, size_t size)
{
    if (sim_typed[0].address != from) sim_typed[0] = as_copied(from, size);
    if (sim_typed[1].address != to) sim_typed[1] = as_copied(to, size);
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

// ---- Strings, files and sorting. Host code may hand them a device pointer by mistake. ----

size_t sim_hook_strlen(const char *text)
{
    check_bytes(text, 1, ACCESS_READ, CALLER);
    return strlen(text);
}

int sim_hook_strcmp(const char *left, const char *right)
{
    check_bytes(left, 1, ACCESS_READ, CALLER);
    check_bytes(right, 1, ACCESS_READ, CALLER);
    return strcmp(left, right);
}

char *sim_hook_strcpy(char *to, const char *from)
{
    return move(to, from, strlen(from) + 1, CALLER);
}

int sim_hook_memcmp(const void *left, const void *right, size_t size)
{
    check_bytes(left, size, ACCESS_READ, CALLER);
    check_bytes(right, size, ACCESS_READ, CALLER);
    return memcmp(left, right, size);
}

// A program may ask for more than the file has, so only what arrives counts.
size_t sim_hook_fread(void *to, size_t size, size_t count, FILE *file)
{
    size_t arrived = fread(to, size, count, file);
    check_bytes(to, size * arrived, ACCESS_WRITE, CALLER);
    return arrived;
}

size_t sim_hook_fwrite(const void *from, size_t size, size_t count, FILE *file)
{
    check_bytes(from, size * count, ACCESS_READ, CALLER);
    return fwrite(from, size, count, file);
}

void sim_hook_qsort(void *array, size_t count, size_t size,
                    int (*compare)(const void *, const void *))
{
    check_bytes(array, size * count, ACCESS_READ, CALLER);
    qsort(array, count, size, compare);
}

// ---- Maths that stores a part of its result ----

// NOLINTBEGIN(bugprone-macro-parentheses): types
#define HOOK_STORING(name, Real, Part)                                                             \
    Real sim_hook_##name(Real x, Part *part)                                                       \
    {                                                                                              \
        check_bytes(part, sizeof *part, ACCESS_WRITE, CALLER);                                     \
        return name(x, part);                                                                      \
    }
#define HOOK_QUOTIENT(name, Real)                                                                  \
    Real sim_hook_##name(Real x, Real y, int *quotient)                                            \
    {                                                                                              \
        check_bytes(quotient, sizeof *quotient, ACCESS_WRITE, CALLER);                             \
        return name(x, y, quotient);                                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

HOOK_STORING(modf, double, double)
HOOK_STORING(modff, float, float)
HOOK_STORING(frexp, double, int)
HOOK_STORING(frexpf, float, int)
HOOK_QUOTIENT(remquo, double)
HOOK_QUOTIENT(remquof, float)

// ---- Exponentials, which the picture of a softmax shows ----

#define HOOK_EXPONENTIAL(name, Real)                                                               \
    Real sim_hook_##name(Real x)                                                                   \
    {                                                                                              \
        Real result = name(x);                                                                     \
        if (sim_thread) tracing_exponential(x, result, CALLER);                                    \
        return result;                                                                             \
    }

HOOK_EXPONENTIAL(exp, double)
HOOK_EXPONENTIAL(expf, float)
HOOK_EXPONENTIAL(exp2f, float)

// ---- Printing ----

__attribute__((format(printf, 1, 2))) int sim_hook_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = sim_thread ? printing_add(format, arguments) : vprintf(format, arguments);
    va_end(arguments);
    if (!sim_thread || !format || sim_junk.block != sim_block.tick) return result;
    va_start(arguments, format);
    unset_check_printed(format, arguments, CALLER);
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
    // After a mistake, the host's own check of the results is expected to fail.
    Finding *finding = !sim_thread && mistakes_made() ? NULL : mistake_in(MISTAKE_CRASH, CALLER);
    if (finding) say(finding->message, "%s fails assert(%s)", describe_actor().text, condition);
    if (sim_thread) thread_stop(cudaErrorAssert);
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    mistakes_exit();
}
