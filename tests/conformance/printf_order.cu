// Barriers and launches order printing.
#include "show.h"

__global__ void take_turns(int launch)
{
    for (int turn = 3; turn >= 0; turn--) {
        if (threadIdx.x == turn * 32) printf("launch %d, thread %d\n", launch, threadIdx.x);
        __syncthreads();
    }
}

int main()
{
    take_turns<<<1, 128>>>(1);
    take_turns<<<1, 128>>>(2);
    SHOW(cudaDeviceSynchronize());
}
