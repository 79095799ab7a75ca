// A kernel's bad address shows at the next wait, and from then on in almost every call.
// findings: wrong-memory
#include "show.h"

__global__ void store(int *target)
{
    *target = 1;
}

int main()
{
    int *good = zeros<int>(1), *more, value, count;
    store<<<1, 1>>>(NULL);
    PEEK(cudaDeviceSynchronize());
    PEEK(cudaGetLastError());
    PEEK(cudaDeviceSynchronize());
    PEEK(cudaMalloc(&more, 4));
    PEEK(cudaMemcpy(&value, good, 4, cudaMemcpyDeviceToHost));
    PEEK(cudaMemset(good, 0, 4));
    SHOW_LAUNCH(store<<<1, 1>>>(good));
    PEEK(cudaGetDeviceCount(&count));
    PEEK(cudaFree(good));
}
