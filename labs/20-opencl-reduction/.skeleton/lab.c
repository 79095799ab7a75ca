// Lab 20: add up an array in two launches, on any device. Start with the kernel, in kernel.cl.
#include "lab.h"

#define LARGEST_GROUP 256
#define VALUES_PER_ITEM 32

// How many work-items to put in a group of this kernel.
size_t group_size(cl_kernel kernel, cl_device_id device)
{
    size_t size = LARGEST_GROUP;
    // TODO 4: Ask how many the device allows, and take no more than that. (4 lines)

    return size;
}

// Launches `groups` groups of `local` work-items on the n floats in `from`. Each leaves one in
// `to`.
void launch(cl_command_queue queue, cl_kernel kernel, size_t groups, size_t local, cl_mem from,
            cl_mem to, int n)
{
    // TODO 5: Set the kernel's four arguments, and launch it. (6 lines)
}

void sum(cl_command_queue queue, cl_program program, cl_mem values, cl_mem total, int n)
{
    cl_context context;
    cl_device_id device;
    CL_CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    CL_CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, "add_up", &error);
    CL_CHECK(error);

    size_t local = group_size(kernel, device);
    size_t groups = (n + local * VALUES_PER_ITEM - 1) / (local * VALUES_PER_ITEM);
    cl_mem sums = clCreateBuffer(context, CL_MEM_READ_WRITE, groups * sizeof(float), NULL, &error);
    CL_CHECK(error);

    // TODO 6: Sum the values into `sums`, and then those into `total`. (2 lines)

    // OpenCL keeps a released object until the commands that use it have finished.
    CL_CHECK(clReleaseMemObject(sums));
    CL_CHECK(clReleaseKernel(kernel));
}
