// The parts of OpenCL that the recorder does not follow. An answer that uses one is not graded.
#include "recorder.h"

#define UNSUPPORTED(name, feature)                                                                 \
    void recorded_##name(void)                                                                     \
    {                                                                                              \
        misuse("unsupported", "The lab can be done with plain buffers, reads and writes.",         \
               "the workbook cannot check %s (%s)", feature, #name);                               \
    }

UNSUPPORTED(clCreateImage, "images")
UNSUPPORTED(clCreateImage2D, "images")
UNSUPPORTED(clCreateImage3D, "images")
UNSUPPORTED(clCreateImageWithProperties, "images")
UNSUPPORTED(clCreatePipe, "pipes")
UNSUPPORTED(clSVMAlloc, "shared virtual memory")
UNSUPPORTED(clSetKernelArgSVMPointer, "shared virtual memory")
UNSUPPORTED(clCreateSubDevices, "parts of a device")
UNSUPPORTED(clCreateUserEvent, "user events")
UNSUPPORTED(clCloneKernel, "copies of kernels")
UNSUPPORTED(clEnqueueNativeKernel, "native kernels")
UNSUPPORTED(clCreateProgramWithBinary, "programs that are not source text")
UNSUPPORTED(clCreateProgramWithIL, "programs that are not source text")
UNSUPPORTED(clCreateProgramWithBuiltInKernels, "programs that are not source text")
UNSUPPORTED(clCompileProgram, "compiling and linking in two steps")
UNSUPPORTED(clEnqueueReadBufferRect, "copies of rectangles")
UNSUPPORTED(clEnqueueWriteBufferRect, "copies of rectangles")
UNSUPPORTED(clEnqueueCopyBufferRect, "copies of rectangles")
