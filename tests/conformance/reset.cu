// A reset frees all memory, and gives device variables their first values again.
// findings: api-error
#include "show.h"

__device__ int counter = 7;

__global__ void count()
{
    printf("counter %d\n", counter++);
}

int main()
{
    int *stale = zeros<int>(1);
    count<<<1, 1>>>();
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
    SHOW(cudaDeviceReset());
    SHOW(cudaFree(stale));
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
    SHOW(cudaDeviceReset());
}
