// A kernel's printing appears when the host waits for the device, not at the launch.
#include "show.h"

__global__ void say(int step)
{
    printf("kernel %d\n", step);
}

int main()
{
    int *data = zeros<int>(1), value;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaStreamCreate(&stream);
    cudaEventCreate(&event);

    say<<<1, 1>>>(1);
    puts("launched");
    cudaGetLastError();
    puts("after cudaGetLastError");
    cudaDeviceSynchronize();
    puts("after cudaDeviceSynchronize");

    say<<<1, 1>>>(2);
    cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
    puts("after cudaMemcpy");

    say<<<1, 1, 0, stream>>>(3);
    cudaStreamSynchronize(stream);
    puts("after cudaStreamSynchronize");

    say<<<1, 1>>>(4);
    cudaEventRecord(event);
    cudaEventSynchronize(event);
    puts("after cudaEventSynchronize");

    say<<<1, 1>>>(5);
    cudaFree(data);
    puts("after cudaFree");

    cudaStreamDestroy(stream);
    cudaEventDestroy(event);
    say<<<1, 1>>>(6);
    cudaDeviceReset();
    puts("after cudaDeviceReset");
}
