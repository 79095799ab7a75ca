// Prefetching and advice move managed memory about without changing it.
#include "show.h"

#if CUDART_VERSION >= 13000
#define ON_DEVICE                                                                                  \
    cudaMemLocation                                                                                \
    {                                                                                              \
        cudaMemLocationTypeDevice, 0                                                               \
    }
#define ON_HOST                                                                                    \
    cudaMemLocation                                                                                \
    {                                                                                              \
        cudaMemLocationTypeHost, 0                                                                 \
    }
#define prefetch(values, place) cudaMemPrefetchAsync(values, 16, place, 0)
#else
#define ON_DEVICE 0
#define ON_HOST cudaCpuDeviceId
#define prefetch(values, place) cudaMemPrefetchAsync(values, 16, place)
#endif

__global__ void negate_all(int *values)
{
    values[threadIdx.x] *= -1;
}

int main()
{
    int *values;
    cudaMallocManaged(&values, 16);
    for (int i = 0; i < 4; i++) values[i] = i + 1;
    SHOW(cudaMemAdvise(values, 16, cudaMemAdviseSetPreferredLocation, ON_DEVICE));
    SHOW(prefetch(values, ON_DEVICE));
    negate_all<<<1, 4>>>(values);
    SHOW(prefetch(values, ON_HOST));
    SHOW(cudaDeviceSynchronize());
    printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
    cudaFree(values);
}
