#include "devices.h"

int list_devices(Device devices[MOST_DEVICES])
{
    cl_platform_id platforms[MOST_DEVICES];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MOST_DEVICES, platforms, &platform_count) != CL_SUCCESS) return 0;
    int count = 0;
    for (cl_uint p = 0; p < platform_count && p < MOST_DEVICES; p++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &found)) continue;
        for (cl_uint d = 0; d < found && count < MOST_DEVICES; d++)
            devices[count++] = (Device){platforms[p], ids[d]};
    }
    return count;
}
