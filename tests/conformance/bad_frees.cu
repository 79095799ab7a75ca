// Freeing what was not allocated, or not in that way.
// findings: api-error
#include "show.h"

int main()
{
    static int plain[1024];
    int *device = zeros<int>(256), *pinned;
    cudaMallocHost(&pinned, 1024);
    SHOW(cudaFree(plain));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(plain));
    SHOW(cudaHostUnregister(plain));
    SHOW(cudaFree(device));
    SHOW(cudaFree(device));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaMalloc((void **)NULL, 4));
    SHOW(cudaDeviceSynchronize());
}
