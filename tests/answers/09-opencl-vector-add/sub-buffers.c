// expect: passed
// The three arrays are parts of one buffer.
#include "lab.h"

void vector_add(const float *a, const float *b, float *c, int n) {
    size_t bytes = n * sizeof(float), local = 64, global = (n + local - 1) / local * local;
    const char *source = kernel_source;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    size_t room = (bytes + 4095) / 4096 * 4096;
    cl_mem all = clCreateBuffer(context, CL_MEM_READ_WRITE, 3 * room, NULL, NULL);
    cl_buffer_region parts[] = {{0, bytes}, {room, bytes}, {2 * room, bytes}};
    cl_mem d_a = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &parts[0], NULL);
    cl_mem d_b = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &parts[1], NULL);
    cl_mem d_c = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &parts[2], NULL);
    clEnqueueWriteBuffer(queue, d_a, CL_TRUE, 0, bytes, a, 0, NULL, NULL);
    clEnqueueWriteBuffer(queue, d_b, CL_TRUE, 0, bytes, b, 0, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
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
    clReleaseMemObject(all);
    clReleaseContext(context);
}
