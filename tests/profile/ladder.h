// What the programs in fitting/ and ladders/ share. A STEP is one launch. Built with nvcc -DTIMED,
// a program prints each step's time on the GPU, and NAME.txt holds what NAME.cu printed on an H100.
// Otherwise it only launches each step once.
#ifndef LADDER_H
#define LADDER_H

#include <stdio.h>
#include <stdlib.h>

#include "cuda_check.h"

enum { TIMED_RUNS = 11 };

static inline int ascending(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Prints the median time between two events, after one launch that warms up.
template <class Launch> void time_step(const char *name, Launch launch)
{
    cudaEvent_t start, stop;
    float milliseconds[TIMED_RUNS];
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));
    launch();
    for (int run = 0; run < TIMED_RUNS; run++) {
        CUDA_CHECK(cudaEventRecord(start));
        launch();
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaEventRecord(stop));
        CUDA_CHECK(cudaEventSynchronize(stop));
        CUDA_CHECK(cudaEventElapsedTime(&milliseconds[run], start, stop));
    }
    qsort(milliseconds, TIMED_RUNS, sizeof(float), ascending);
    printf("%s: %.1f\n", name, 1000 * milliseconds[TIMED_RUNS / 2]);
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
}

#ifdef TIMED
#define STEP(name, ...) time_step(name, [&] { __VA_ARGS__; })
#else
#define STEP(name, ...) __VA_ARGS__
#endif

// A device array, in which element i is value(i).
template <class Type, class Value> Type *device_array(size_t count, Value value)
{
    Type *host = (Type *)malloc(count * sizeof(Type)), *device;
    for (size_t i = 0; i < count; i++) host[i] = (Type)value(i);
    CUDA_CHECK(cudaMalloc(&device, count * sizeof(Type)));
    CUDA_CHECK(cudaMemcpy(device, host, count * sizeof(Type), cudaMemcpyHostToDevice));
    free(host);
    return device;
}

template <class Type> Type *device_zeros(size_t count)
{
    Type *device;
    CUDA_CHECK(cudaMalloc(&device, count * sizeof(Type)));
    CUDA_CHECK(cudaMemset(device, 0, count * sizeof(Type)));
    return device;
}

// A number that looks random, and is the same on every machine.
__host__ __device__ inline unsigned scrambled(unsigned bits)
{
    bits = (bits ^ bits >> 16) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca77U;
    return bits ^ bits >> 13;
}

#endif
