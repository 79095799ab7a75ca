// Events that were never recorded, or that keep no time.
// findings: api-error
#include "show.h"

int main()
{
    cudaEvent_t recorded, unused, untimed, odd;
    float milliseconds;
    cudaEventCreate(&recorded);
    cudaEventCreate(&unused);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaEventRecord(recorded);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    SHOW(cudaEventQuery(unused));
    SHOW(cudaEventSynchronize(unused));
    SHOW(cudaStreamWaitEvent(0, unused));
    SHOW(cudaEventElapsedTime(&milliseconds, recorded, unused));
    SHOW(cudaEventElapsedTime(&milliseconds, recorded, untimed));
    SHOW(cudaEventCreateWithFlags(&odd, 0x100));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaStreamDestroy(0));
    cudaEventDestroy(recorded);
    cudaEventDestroy(unused);
    cudaEventDestroy(untimed);
}
