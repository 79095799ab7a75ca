// Lab 08: the functions to write.
#ifndef LAB_H
#define LAB_H

#include <stddef.h>

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char name[256];
    size_t global_memory;           // in bytes
    size_t shared_memory_per_block; // in bytes
    int multiprocessors;
    int threads_per_block; // this and the rest are the most that the device allows
    int registers_per_block;
    int threads_per_multiprocessor;
    int warps_per_multiprocessor;
} DeviceFacts;

int count_devices(void);

// Fills in every member of *facts for the device with this number.
void describe_device(int device, DeviceFacts *facts);

// Makes current the device whose multiprocessors times clock rate is greatest; any, if several are.
void use_fastest_device(void);

// The device that cudaChooseDevice picks when asked only for compute capability major.minor.
int choose_device(int major, int minor);

#ifdef __cplusplus
}
#endif

#endif
