// The barriers that count, in a block whose last warp is not full.
#include "show.h"

__global__ void vote()
{
    int thread = threadIdx.x;
    int thirds = __syncthreads_count(thread % 3 == 0), many = __syncthreads_count(thread * 5);
    int all = __syncthreads_and(thread < 70), not_all = __syncthreads_and(thread != 69);
    int one = __syncthreads_or(thread == 40), none = __syncthreads_or(0);
    if (thread == 33)
        printf("count %d %d, and %d %d, or %d %d\n", thirds, many, all, not_all, one, none);
}

int main()
{
    vote<<<1, 70>>>();
    SHOW(cudaDeviceSynchronize());
}
