// An event orders one stream after another, and two of them time what lies between.
#include "show.h"

__global__ void append(int *value, int digit)
{
    *value = *value * 10 + digit;
}

int main()
{
    int *value = zeros<int>(1);
    cudaStream_t first, second;
    cudaEvent_t start, handed, stop;
    cudaDeviceSynchronize();
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    SHOW(cudaEventCreateWithFlags(&handed, cudaEventDisableTiming));

    SHOW(cudaEventRecord(start, first));
    append<<<1, 1, 0, first>>>(value, 1);
    SHOW(cudaEventRecord(handed, first));
    SHOW(cudaStreamWaitEvent(second, handed));
    append<<<1, 1, 0, second>>>(value, 2);
    SHOW(cudaEventRecord(stop, second));
    SHOW(cudaEventSynchronize(stop));
    SHOW(cudaEventQuery(handed));
    show_array("value", " %d", value, 1);

    float milliseconds = -1;
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    SHOW_INT(milliseconds > 0);
    SHOW(cudaEventDestroy(start));
    cudaEventDestroy(handed);
    cudaEventDestroy(stop);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaFree(value);
}
