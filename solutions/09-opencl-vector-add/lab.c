// Lab 09: the round trip of lab 05, in OpenCL. Start with the kernel, in kernel.cl.
#include "lab.h"

#define GROUP_SIZE 64

// Prints which platform and device do the work, and the device's version of OpenCL.
void describe(cl_platform_id platform, cl_device_id device)
{
    char text[1024];
    CL_CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof text, text, NULL));
    printf("Platform: %s\n", text);
    CL_CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, NULL));
    printf("Device:   %s\n", text);
    CL_CHECK(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text, text, NULL));
    printf("Version:  %s\n", text);
}

// Compiles kernel.cl for the device. If that fails, prints the compiler's words and stops.
cl_program build_program(cl_context context, cl_device_id device)
{
    const char *source = kernel_source;
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    CL_CHECK(error);
    error = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    if (error == CL_BUILD_PROGRAM_FAILURE) {
        size_t size;
        CL_CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
        char *log = malloc(size);
        CL_CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
        fprintf(stderr, "%s\n", log);
        free(log);
    }
    CL_CHECK(error);
    return program;
}

void vector_add(const float *a, const float *b, float *c, int n)
{
    cl_platform_id platform;
    cl_device_id device;
    CL_CHECK(clGetPlatformIDs(1, &platform, NULL));
    CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    describe(platform, device);

    cl_int error;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CL_CHECK(error);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    CL_CHECK(error);

    size_t bytes = n * sizeof(float);
    cl_mem d_a = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, &error);
    CL_CHECK(error);
    cl_mem d_b = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, &error);
    CL_CHECK(error);
    cl_mem d_c = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, &error);
    CL_CHECK(error);
    CL_CHECK(clEnqueueWriteBuffer(queue, d_a, CL_TRUE, 0, bytes, a, 0, NULL, NULL));
    CL_CHECK(clEnqueueWriteBuffer(queue, d_b, CL_TRUE, 0, bytes, b, 0, NULL, NULL));

    cl_program program = build_program(context, device);
    cl_kernel kernel = clCreateKernel(program, "add", &error);
    CL_CHECK(error);
    CL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &d_a));
    CL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &d_b));
    CL_CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &d_c));
    CL_CHECK(clSetKernelArg(kernel, 3, sizeof(int), &n));

    size_t local = GROUP_SIZE;
    size_t global = (n + local - 1) / local * local;
    CL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));

    CL_CHECK(clEnqueueReadBuffer(queue, d_c, CL_TRUE, 0, bytes, c, 0, NULL, NULL));

    CL_CHECK(clReleaseKernel(kernel));
    CL_CHECK(clReleaseProgram(program));
    CL_CHECK(clReleaseMemObject(d_a));
    CL_CHECK(clReleaseMemObject(d_b));
    CL_CHECK(clReleaseMemObject(d_c));
    CL_CHECK(clReleaseCommandQueue(queue));
    CL_CHECK(clReleaseContext(context));
}
