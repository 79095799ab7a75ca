// expect: failed wrong-output
// Nothing is made current when device 0 is the fastest.
#include <stdio.h>
#include <string.h>

#include "lab.h"

int count_devices(void)
{
    int count = 0;
    CUDA_CHECK(cudaGetDeviceCount(&count));

    return count;
}

void describe_device(int device, DeviceFacts *facts)
{
    cudaDeviceProp properties;
    CUDA_CHECK(cudaGetDeviceProperties(&properties, device));

    snprintf(facts->name, sizeof facts->name, "%s", properties.name);
    facts->global_memory = properties.totalGlobalMem;
    facts->shared_memory_per_block = properties.sharedMemPerBlock;
    facts->multiprocessors = properties.multiProcessorCount;
    facts->threads_per_block = properties.maxThreadsPerBlock;
    facts->registers_per_block = properties.regsPerBlock;
    facts->threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor;
    facts->warps_per_multiprocessor = properties.maxThreadsPerMultiProcessor / properties.warpSize;
}

// A rough measure of a device's speed: its multiprocessors times its clock rate in kilohertz.
long long speed_of(int device)
{
    int multiprocessors = 0, kilohertz = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device));

    return (long long)multiprocessors * kilohertz;
}

void use_fastest_device(void)
{
    int count = count_devices(), fastest = 0;
    for (int device = 1; device < count; device++)
        if (speed_of(device) > speed_of(fastest)) {
            fastest = device;
            cudaSetDevice(device);
        }
}

int choose_device(int major, int minor)
{
    int device = -1;
    cudaDeviceProp wanted;
    memset(&wanted, 0, sizeof wanted);
    wanted.major = major;
    wanted.minor = minor;
    CUDA_CHECK(cudaChooseDevice(&device, &wanted));

    return device;
}
