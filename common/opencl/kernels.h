// A kernel's parameters, and what each has been set to.
#ifndef OPENCL_KERNELS_H
#define OPENCL_KERNELS_H

#include "objects.h"

enum { NAME_BYTES = 256 };

typedef struct {
    char name[NAME_BYTES];
    cl_kernel_arg_address_qualifier space;
    bool is_const, is_set;
    Object *buffer;     // of a __global or __constant parameter; may be null
    size_t local_bytes; // of a __local one
} Parameter;

typedef struct {
    char name[NAME_BYTES];
    cl_uint count;
    Parameter parameters[];
} Kernel;

#endif
