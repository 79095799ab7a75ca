// What the runtime knows of each kind of pointer.
#include "show.h"

static void describe(const char *title, void *pointer)
{
    cudaPointerAttributes about;
    cudaError_t error = cudaPointerGetAttributes(&about, pointer);
    printf("%s: %s, type %d, device %d, on device %d, on host %d\n", title, cudaGetErrorName(error),
           about.type, about.device, about.devicePointer == pointer, about.hostPointer == pointer);
}

int main()
{
    int *device, *pinned, *managed, plain = 0;
    cudaMalloc(&device, 40);
    cudaMallocHost(&pinned, 40);
    cudaMallocManaged(&managed, 40);
    describe("device", device);
    describe("inside device", device + 3);
    describe("pinned", pinned);
    describe("managed", managed);
    describe("plain", &plain);
    SHOW_INT((size_t)device % 256);
    cudaFree(device);
    cudaFreeHost(pinned);
    cudaFree(managed);
}
