// expect: passed
// Three pieces, each with buffers of its own.
#include "lab.h"

void vector_add(const float *a, const float *b, float *c, int n) {
    size_t local = 64;
    const char *source = kernel_source;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    for (int at = 0, most = n / 3 + 1; at < n; at += most) {
        int count = n - at < most ? n - at : most;
        size_t bytes = count * sizeof(float), global = (count + local - 1) / local * local;
        cl_mem d[] = {
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, (void *)(a + at), NULL),
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, (void *)(b + at), NULL),
            clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL),
        };
        for (int i = 0; i < 3; i++) clSetKernelArg(kernel, i, sizeof d[i], &d[i]);
        clSetKernelArg(kernel, 3, sizeof count, &count);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, d[2], CL_TRUE, 0, bytes, c + at, 0, NULL, NULL);
        for (int i = 0; i < 3; i++) clReleaseMemObject(d[i]);
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
