// The reference. No CPU can stand in for the devices, so it asks the runtime too, but by
// attribute wherever there is one.
#include <string.h>

#include "cuda_check.h"
#include "lab.h"

static int attribute(enum cudaDeviceAttr which, int device)
{
    int value;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, which, device));
    return value;
}

int count_devices(void)
{
    int count;
    CUDA_CHECK(cudaGetDeviceCount(&count));
    return count;
}

void describe_device(int device, DeviceFacts *facts)
{
    struct cudaDeviceProp properties;
    CUDA_CHECK(cudaGetDeviceProperties(&properties, device));
    int resident_threads = attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device);
    *facts = (DeviceFacts){
        .global_memory = properties.totalGlobalMem,
        .shared_memory_per_block = attribute(cudaDevAttrMaxSharedMemoryPerBlock, device),
        .multiprocessors = attribute(cudaDevAttrMultiProcessorCount, device),
        .threads_per_block = attribute(cudaDevAttrMaxThreadsPerBlock, device),
        .registers_per_block = attribute(cudaDevAttrMaxRegistersPerBlock, device),
        .threads_per_multiprocessor = resident_threads,
        .warps_per_multiprocessor = resident_threads / attribute(cudaDevAttrWarpSize, device),
    };
    memcpy(facts->name, properties.name, sizeof facts->name);
}

void use_fastest_device(void)
{
    long long best = 0;
    for (int device = 0; device < count_devices(); device++) {
        long long speed = (long long)attribute(cudaDevAttrMultiProcessorCount, device) *
                          attribute(cudaDevAttrClockRate, device);
        if (speed <= best) continue;
        best = speed;
        CUDA_CHECK(cudaSetDevice(device));
    }
}

int choose_device(int major, int minor)
{
    struct cudaDeviceProp wanted = {.major = major, .minor = minor};
    int device;
    CUDA_CHECK(cudaChooseDevice(&device, &wanted));
    return device;
}
