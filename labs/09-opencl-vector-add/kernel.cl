// Lab 09: the kernel, in OpenCL C. It is compiled while your program runs.
__kernel void add(__global const float *a, __global const float *b, __global float *c, int n)
{
    // TODO 1: Find this work-item's element, and add it if there is one. (2 lines)
}
