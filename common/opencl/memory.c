#include "memory.h"

#include <stdint.h>
#include <string.h>

#include "host_memory.h"
#include "origin.h"

#define HOST_DATA (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)
#define HOST_ACCESS (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY)
#define KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

enum { GUARD_FILL = 0xff };

static bool several(cl_mem_flags flags)
{
    return flags & (flags - 1);
}

static cl_int check_request(cl_mem_flags flags, size_t bytes, const void *host)
{
    cl_ulong most = 0;
    clGetDeviceInfo(chosen_device().id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL);
    if (bytes == 0 || bytes > most) return CL_INVALID_BUFFER_SIZE;
    if (!host != !(flags & HOST_DATA)) return CL_INVALID_HOST_PTR;
    bool clash = several(flags & HOST_DATA) || several(flags & HOST_ACCESS) ||
                 several(flags & KERNEL_ACCESS) ||
                 several(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR));
    return clash ? CL_INVALID_VALUE : CL_SUCCESS;
}

// In a census Oclgrind is made to log every read, or every write, as one against the flags.
static cl_mem_flags real_flags(cl_mem_flags flags)
{
    if (under_oclgrind() && case_has("readers")) return CL_MEM_WRITE_ONLY;
    if (under_oclgrind() && (case_has("writers") || case_has("writes"))) return CL_MEM_READ_ONLY;
    return flags & ~(HOST_DATA | HOST_ACCESS | CL_MEM_ALLOC_HOST_PTR);
}

static cl_mem allocate(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                       cl_int *error)
{
    flags = real_flags(flags);
    if (under_oclgrind())
        return clCreateBuffer(context, flags | (host ? CL_MEM_COPY_HOST_PTR : 0), bytes, host,
                              error);
    uint32_t *start = case_alloc(bytes + GUARD_BYTES, 1);
    if (host) memcpy(start, host, bytes);
    for (size_t i = 0; !host && i < bytes / sizeof *start; i++) start[i] = POISON;
    memset((char *)start + bytes, GUARD_FILL, GUARD_BYTES);
    cl_mem buffer =
        clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, bytes + GUARD_BYTES, start, error);
    free(start);
    return buffer;
}

RECORDS(clCreateBuffer);
cl_mem recorded_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                               cl_int *error_out)
{
    const char *call = "clCreateBuffer";
    object_used(call, CONTEXT, context);
    cl_int error = check_request(flags, bytes, host);
    if (!error && host) {
        host_require(call, host, bytes);
        origin_upload(host, bytes);
    }
    cl_mem buffer = error ? NULL : allocate(context, flags, bytes, host, &error);
    Object *object = object_made(call, MEMORY, buffer, sizeof(Memory), error, error_out);
    if (!object) return NULL;
    Memory *memory = object->details;
    *memory = (Memory){bytes, flags, flags & CL_MEM_USE_HOST_PTR ? host : NULL, memory,
                       .guarded = !under_oclgrind()};
    return buffer;
}

cl_mem recorded_clCreateBufferWithProperties(cl_context context, const cl_ulong *properties,
                                             cl_mem_flags flags, size_t bytes, void *host,
                                             cl_int *error_out)
{
    (void)properties; // OpenCL itself defines none
    return recorded_clCreateBuffer(context, flags, bytes, host, error_out);
}

RECORDS(clCreateSubBuffer);
cl_mem recorded_clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                  const void *info, cl_int *error_out)
{
    const char *call = "clCreateSubBuffer";
    cl_buffer_region region = info ? *(const cl_buffer_region *)info : (cl_buffer_region){0};
    Memory *whole = memory_range(call, parent, region.origin, region.size);
    cl_int error;
    cl_mem buffer = clCreateSubBuffer(parent, real_flags(flags), type, info, &error);
    Object *object = object_made(call, MEMORY, buffer, sizeof(Memory), error, error_out);
    if (!object) return NULL;
    *(Memory *)object->details =
        (Memory){region.size, flags | whole->flags,
                 whole->host ? whole->host + region.origin : NULL, .root = whole};
    return buffer;
}

RECORDS(clGetMemObjectInfo);
cl_int recorded_clGetMemObjectInfo(cl_mem buffer, cl_mem_info what, size_t room, void *value,
                                   size_t *size)
{
    const Memory *memory = memory_range("clGetMemObjectInfo", buffer, 0, 0);
    cl_int error = clGetMemObjectInfo(buffer, what, room, value, size);
    if (error || !value) return checked("clGetMemObjectInfo", error);
    if (what == CL_MEM_SIZE) *(size_t *)value = memory->bytes;
    if (what == CL_MEM_FLAGS) *(cl_mem_flags *)value = memory->flags;
    if (what == CL_MEM_HOST_PTR) *(void **)value = memory->host;
    return CL_SUCCESS;
}

Memory *memory_range(const char *call, cl_mem buffer, size_t offset, size_t bytes)
{
    Memory *memory = object_used(call, MEMORY, buffer)->details;
    if (offset > memory->bytes || bytes > memory->bytes - offset)
        misuse("api-error", "Sizes and offsets count bytes, here and in clCreateBuffer.",
               "%s failed with CL_INVALID_VALUE: it asks for %zu bytes at offset %zu of a buffer "
               "of %zu bytes",
               call, bytes, offset, memory->bytes);
    return memory;
}

void memory_written(Memory *memory, Command *command)
{
    memory->root->writers[memory->root->writer_count++ % WRITERS_KEPT] = command;
}

// Which part a kernel touches is unknown, so one writer that is in order has to be enough.
void memory_read(const Memory *memory, Command *command)
{
    const Memory *root = memory->root;
    if (root->writer_count == 0 || root->writer_count > WRITERS_KEPT) return;
    for (size_t i = 0; i < root->writer_count; i++)
        if (command_precedes(root->writers[i], command)) return;
    const Command *writer = root->writers[root->writer_count - 1];
    Finding finding = {"missing-sync", command->site, writer->site,
                       .advice = "Only the commands of one in-order queue wait for each other. "
                                 "Otherwise pass the first one's event to the second, or call "
                                 "clFinish between them."};
    snprintf(finding.message, sizeof finding.message,
             "%s may start before the %s on {other} has filled its buffer", command->call,
             writer->call);
    finding_send(&finding);
}

bool memory_overrun(const Object *buffer, cl_command_queue queue)
{
    const Memory *memory = buffer->details;
    unsigned char guard[GUARD_BYTES];
    if (!memory->guarded || clEnqueueReadBuffer(queue, buffer->handle, CL_TRUE, memory->bytes,
                                                sizeof guard, guard, 0, NULL, NULL))
        return false;
    return guard[0] != GUARD_FILL || memcmp(guard, guard + 1, sizeof guard - 1) != 0;
}

void memory_returned(const void *results)
{
    for (const Object *object = newest_object(); object; object = object->older) {
        const Memory *memory = object->details;
        if (object->kind != MEMORY || memory->host != results) continue;
        if (memory->computed && !memory->fetched && !any_call_failed())
            finding_report("missing-sync", object->made,
                           "Even with CL_MEM_USE_HOST_PTR a device may work on its own copy. Only "
                           "a read or a map brings the host's array up to date.",
                           "the results in this buffer are never read or mapped");
    }
}
