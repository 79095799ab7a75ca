// CL_CHECK(call): when an OpenCL call fails, say which call, where and why, and stop the program.
// A call that returns an object leaves its error in a variable: check that, with CL_CHECK(error).
#ifndef CL_CHECK_H
#define CL_CHECK_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
// clCreateCommandQueue is deprecated, but it is the only form that OpenCL 1.2 devices have.
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#include "cl_error_name.h"

#define CL_CHECK(call) cl_check((call), #call, __FILE__, __LINE__)

static inline void cl_check(cl_int error, const char *call, const char *file, int line)
{
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "%s:%d: %s failed with %s (%d)\n", file, line, call, cl_error_name(error),
            error);
    exit(EXIT_FAILURE);
}

#endif
