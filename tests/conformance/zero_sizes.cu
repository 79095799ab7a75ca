// Nothing is wrong with allocating, copying or freeing nothing.
#include "show.h"

int main()
{
    int value = 0, *device = &value, *pinned = &value, *real = zeros<int>(1);
    SHOW(cudaMalloc(&device, 0));
    SHOW_INT(device == NULL);
    SHOW(cudaMallocHost(&pinned, 0));
    SHOW_INT(pinned == NULL);
    SHOW(cudaMemcpy(real, &value, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(NULL, 0, 0));
    SHOW(cudaFree(NULL));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaFree(real));
}
