// __launch_bounds__ limits a kernel's blocks.
// findings: api-error
#include "show.h"

__global__ void __launch_bounds__(128) narrow(int *count)
{
    atomicAdd(count, 1);
}

int main()
{
    int *count = zeros<int>(1);
    SHOW_LAUNCH(narrow<<<1, 128>>>(count));
    SHOW_LAUNCH(narrow<<<1, 129>>>(count));
    SHOW_LAUNCH(narrow<<<1, dim3(16, 16)>>>(count));
    show_array("threads that ran", " %d", count, 1);
    cudaFuncAttributes attributes;
    SHOW(cudaFuncGetAttributes(&attributes, narrow));
    SHOW_INT(attributes.maxThreadsPerBlock);
    cudaFree(count);
}
