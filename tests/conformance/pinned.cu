// Kernels reach pinned, mapped and registered host memory.
#include <stdlib.h>

#include "show.h"

__global__ void square(int *values)
{
    values[threadIdx.x] *= values[threadIdx.x];
}

static void square_in_place(const char *title, int *on_host, int *on_device)
{
    for (int i = 0; i < 4; i++) on_host[i] = i + 2;
    square<<<1, 4>>>(on_device);
    cudaDeviceSynchronize();
    printf("%s: %d %d %d %d\n", title, on_host[0], on_host[1], on_host[2], on_host[3]);
}

int main()
{
    int *pinned, *mapped, *view, *plain = (int *)aligned_alloc(4096, 4096);
    SHOW(cudaMallocHost(&pinned, 16));
    square_in_place("pinned", pinned, pinned);
    SHOW(cudaHostAlloc(&mapped, 16, cudaHostAllocMapped));
    SHOW(cudaHostGetDevicePointer(&view, mapped, 0));
    square_in_place("mapped", mapped, view);
    SHOW(cudaHostRegister(plain, 4096, cudaHostRegisterMapped));
    SHOW(cudaHostGetDevicePointer(&view, plain, 0));
    square_in_place("registered", plain, view);
    SHOW(cudaHostUnregister(plain));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFreeHost(mapped));
    free(plain);
}
