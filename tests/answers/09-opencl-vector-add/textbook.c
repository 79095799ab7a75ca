// expect: passed
// Searches for a GPU, reads kernel.cl from its file, and has short arrays for names.
#define CL_TARGET_OPENCL_VERSION 220
#include <CL/cl.h>
#include "lab.h"

void vector_add(const float *a, const float *b, float *c, int n) {
    size_t bytes = n * sizeof(float), local = 64, global = (n + local - 1) / local * local;
    static char text[9000];
    FILE *file = fopen("kernel.cl", "r");
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    const char *source = text;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL) != CL_SUCCESS)
        CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    cl_device_type type;
    char name[24];
    CL_CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    CL_CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    if (type != CL_DEVICE_TYPE_GPU) exit(1);
    cl_context_properties wanted[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context context = clCreateContextFromType(wanted, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem d_a = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, (void *)a, NULL);
    cl_mem d_b = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, (void *)b, NULL);
    cl_mem d_c = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    clSetKernelArg(kernel, 0, sizeof d_a, &d_a);
    clSetKernelArg(kernel, 1, sizeof d_b, &d_b);
    clSetKernelArg(kernel, 2, sizeof d_c, &d_c);
    clSetKernelArg(kernel, 3, sizeof n, &n);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, d_c, CL_TRUE, 0, bytes, c, 0, NULL, NULL);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(d_a);
    clReleaseMemObject(d_b);
    clReleaseMemObject(d_c);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
