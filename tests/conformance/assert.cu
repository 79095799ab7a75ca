// A failed assertion ends the kernel and leaves a sticky error; what was printed before it appears.
// findings: crash
#include <assert.h>

#include "show.h"

__global__ void check(int value)
{
    printf("checking %d\n", value);
    assert(value > 0);
    printf("%d is fine\n", value);
}

int main()
{
    check<<<1, 1>>>(1);
    SHOW(cudaDeviceSynchronize());
    check<<<1, 1>>>(0);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceSynchronize());
}
