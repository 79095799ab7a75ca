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
    // TODO 2: Take the first platform and its first GPU, and describe() them. (5 lines)

    // TODO 3: Make a context and a command queue for the device. (5 lines)

    // TODO 4: Make three buffers of n floats, d_a, d_b and d_c, and copy the inputs in. (9 lines)

    // TODO 5: Call build_program(), take the kernel from it, and set its arguments. (7 lines)

    // TODO 6: Launch enough whole groups to give every element a work-item. (3 lines)

    // TODO 7: Read the sum back into c. (1 line)

    // TODO 8: Release everything that you made. (7 lines)
}
