// Copies and fills that are refused.
// findings: api-error
#include "show.h"

int main()
{
    static int host[1024];
    int *device = zeros<int>(256);
    SHOW(cudaMemcpy(device, host, 1028, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device + 1, 1024, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(device, 0, 1025));
    SHOW(cudaMemcpy(NULL, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, NULL, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 4, (cudaMemcpyKind)7));
    SHOW(cudaMemset(NULL, 0, 4));
    SHOW(cudaDeviceSynchronize());
    cudaFree(device);
}
