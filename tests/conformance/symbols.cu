// __constant__ and __device__ variables, and the calls that reach them from the host.
#include "show.h"

__constant__ int weights[4] = {1, 2, 3, 4};
__constant__ float scale;
__device__ int results[4];
__device__ int launches = 100;

__global__ void weigh()
{
    results[threadIdx.x] += weights[threadIdx.x] * scale;
    if (threadIdx.x == 0) launches++;
}

int main()
{
    const float ten = 10;
    int pair[2] = {70, 80}, count, *address;
    size_t size;
    SHOW(cudaMemcpyToSymbol(scale, &ten, sizeof ten));
    weigh<<<1, 4>>>();
    SHOW(cudaMemcpyToSymbol(weights, pair, sizeof pair, 2 * sizeof(int)));
    weigh<<<1, 4>>>();
    SHOW(cudaGetSymbolAddress((void **)&address, results));
    show_array("results", " %d", address, 4);
    SHOW(cudaMemcpyFromSymbol(pair, results, sizeof pair, sizeof(int)));
    SHOW(cudaMemcpyFromSymbol(&count, launches, sizeof count));
    SHOW(cudaGetSymbolSize(&size, weights));
    printf("%d %d, launches %d, size %d\n", pair[0], pair[1], count, (int)size);
}
