// Lab 20, tuned: one launch, and no buffer to make and release. The kernel is in tuned.cl.
#include "lab.h"

#define LARGEST_GROUP 256
#define LOADS 32 // of a float4, for each work-item

void sum(cl_command_queue queue, cl_program program, cl_mem values, cl_mem total, int n)
{
    float zero = 0;
    CL_CHECK(clEnqueueFillBuffer(queue, total, &zero, sizeof zero, 0, sizeof zero, 0, NULL, NULL));

    cl_device_id device;
    CL_CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL));
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, "add_up", &error);
    CL_CHECK(error);
    size_t local;
    CL_CHECK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof local,
                                      &local, NULL));
    if (local > LARGEST_GROUP) local = LARGEST_GROUP;

    int loads = LOADS;
    size_t global = ((n - 1) / (local * LOADS * 4) + 1) * local;
    CL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &values));
    CL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &total));
    CL_CHECK(clSetKernelArg(kernel, 2, sizeof n, &n));
    CL_CHECK(clSetKernelArg(kernel, 3, sizeof loads, &loads));
    CL_CHECK(clSetKernelArg(kernel, 4, local * sizeof(float), NULL));
    CL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    CL_CHECK(clReleaseKernel(kernel));
}
