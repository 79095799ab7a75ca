// Every OpenCL device of every platform. The grader names one by its place in this list.
#ifndef OPENCL_DEVICES_H
#define OPENCL_DEVICES_H

#include "cl_check.h"

enum { MOST_DEVICES = 64 };

typedef struct {
    cl_platform_id platform;
    cl_device_id id;
} Device;

// Returns how many there are.
int list_devices(Device devices[MOST_DEVICES]);

#endif
