// The real GPU's back end. Device buffers carry their guard zones with them, except in a case with
// `bare=1`: compute-sanitizer sees an overrun only where the allocation ends.
#include "backend.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "case.h"
#include "finding.h"

static size_t guard;
static bool has_device_buffers;
static cudaStream_t stream;

static void require(cudaError_t error, const char *what)
{
    if (error == cudaErrorMemoryAllocation) case_lacks_memory("the GPU to %s", what);
    if (error != cudaSuccess)
        case_abandon("the GPU could not %s: %s (%s)", what, cudaGetErrorName(error),
                     cudaGetErrorString(error));
}

// After the student's code has run, an error is the student's.
static void blame(cudaError_t error)
{
    if (error == cudaSuccess) return;
    finding_report("api-error", (Site){0},
                   "Wrap each call in CUDA_CHECK, and check cudaGetLastError() after each launch, "
                   "to see which it was.",
                   "a call or a kernel failed with %s (%s)", cudaGetErrorName(error),
                   cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

void backend_begin(void)
{
    guard = case_has(CASE_BARE) ? 0 : GUARD_BYTES;
    require(cudaFree(NULL), "be started");
}

cudaStream_t case_stream(void)
{
    if (!stream) require(cudaStreamCreate(&stream), "make a stream");
    return stream;
}

void case_queue_copy(void *to, const void *from, size_t bytes, cudaStream_t queue)
{
    blame(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, queue));
}

static void place_pinned(Buffer *buffer)
{
    size_t bytes = guard + buffer->bytes + guard;
    void *block;
    require(cudaMallocHost(&block, bytes), "pin this case's arrays");
    memcpy(block, (char *)buffer->host - guard, bytes);
    buffer->data = (char *)block + guard;
}

void backend_place(Buffer *buffer)
{
    if (buffer->place == PINNED) place_pinned(buffer);
    if (buffer->place != ON_DEVICE) return;
    size_t bytes = guard + buffer->bytes + guard;
    void *block;
    require(cudaMalloc(&block, bytes), "hold this case's arrays");
    require(cudaMemcpy(block, (char *)buffer->host - guard, bytes, cudaMemcpyHostToDevice),
            "take this case's inputs");
    // A copy from pageable memory may return early, and the student may use any stream.
    require(cudaDeviceSynchronize(), "take this case's inputs");
    buffer->data = (char *)block + guard;
    has_device_buffers = true;
}

// Results on the host, printed lines among them, are the student's to wait for.
void backend_returned(void)
{
    blame(cudaGetLastError());
    if (has_device_buffers) blame(cudaDeviceSynchronize());
}

void backend_fetch(Buffer *buffer)
{
    if (buffer->place == PINNED)
        memcpy((char *)buffer->host - guard, (char *)buffer->data - guard,
               guard + buffer->bytes + guard);
    if (buffer->place != ON_DEVICE) return;
    blame(cudaMemcpy((char *)buffer->host - guard, (char *)buffer->data - guard,
                     guard + buffer->bytes + guard, cudaMemcpyDeviceToHost));
}

void backend_release(Buffer *buffer)
{
    if (buffer->place == PINNED) blame(cudaFreeHost((char *)buffer->data - guard));
    if (buffer->place == ON_DEVICE) blame(cudaFree((char *)buffer->data - guard));
}

void backend_finish(void)
{
    if (stream) blame(cudaStreamDestroy(stream));
}
