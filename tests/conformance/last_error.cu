// An ordinary error stays until it is fetched, is replaced by a later one, and stops nothing.
// findings: api-error
#include "show.h"

__global__ void idle()
{
}

int main()
{
    PEEK(cudaGetLastError());
    idle<<<1, 2048>>>();
    PEEK(cudaPeekAtLastError());
    PEEK(cudaPeekAtLastError());
    PEEK(cudaDeviceSynchronize());
    idle<<<1, 1>>>();
    PEEK(cudaGetLastError());
    PEEK(cudaGetLastError());

    void *huge = NULL;
    PEEK(cudaMalloc(&huge, (size_t)1 << 50));
    PEEK(cudaPeekAtLastError());
    PEEK(cudaSetDevice(99));
    PEEK(cudaGetLastError());
    PEEK(cudaGetLastError());
    PEEK(cudaDeviceSynchronize());
}
