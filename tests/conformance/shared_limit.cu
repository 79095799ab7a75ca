// A block may have 48 KB of shared memory, and more only when its kernel opts in.
// findings: api-error
#include "show.h"

__global__ void use(int *out, int last)
{
    extern __shared__ int words[];
    words[last] = last;
    *out = words[last];
}

__global__ void use_both(int *out, int index)
{
    __shared__ volatile int fixed[1024];
    fixed[index] = 7;
    *out = fixed[index];
}

int main()
{
    int *out = zeros<int>(1);
    SHOW_LAUNCH(use<<<1, 1, 49152>>>(out, 12287));
    SHOW_LAUNCH(use<<<1, 1, 49153>>>(out, 0));
    show_array("last word", " %d", out, 1);
    SHOW(cudaFuncSetAttribute(use, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    SHOW_LAUNCH(use<<<1, 1, 65536>>>(out, 16383));
    SHOW_LAUNCH(use<<<1, 1, 65537>>>(out, 0));
    show_array("last word", " %d", out, 1);
    SHOW(cudaFuncSetAttribute(use, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW_LAUNCH(use_both<<<1, 1, 45056>>>(out, 1));
    SHOW_LAUNCH(use_both<<<1, 1, 45057>>>(out, 1));
    SHOW(cudaDeviceSynchronize());
    cudaFree(out);
}
