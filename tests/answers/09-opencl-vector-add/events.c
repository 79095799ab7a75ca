// expect: passed
// Nothing blocks: an out-of-order queue, a second queue, and events that order them.
#include "lab.h"

void vector_add(const float *a, const float *b, float *c, int n) {
    size_t bytes = n * sizeof(float), local = 64, global = (n + local - 1) / local * local;
    const char *source = kernel_source;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_command_queue back = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_mem d_a = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, NULL);
    cl_mem d_b = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, NULL);
    cl_mem d_c = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    clSetKernelArg(kernel, 0, sizeof d_a, &d_a);
    clSetKernelArg(kernel, 1, sizeof d_b, &d_b);
    clSetKernelArg(kernel, 2, sizeof d_c, &d_c);
    clSetKernelArg(kernel, 3, sizeof n, &n);
    cl_event done[3];
    clEnqueueWriteBuffer(queue, d_a, CL_FALSE, 0, bytes, a, 0, NULL, &done[0]);
    clEnqueueWriteBuffer(queue, d_b, CL_FALSE, 0, bytes, b, 0, NULL, NULL);
    clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 1, done, &done[1]);
    clFlush(queue);
    clEnqueueReadBuffer(back, d_c, CL_FALSE, 0, bytes, c, 1, &done[1], &done[2]);
    clWaitForEvents(1, &done[2]);
    cl_ulong end;
    CL_CHECK(clGetEventProfilingInfo(done[2], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    for (int i = 0; i < 3; i++) clReleaseEvent(done[i]);
    clReleaseCommandQueue(back);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(d_a);
    clReleaseMemObject(d_b);
    clReleaseMemObject(d_c);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
