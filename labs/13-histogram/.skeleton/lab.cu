// Lab 13: count how often each byte occurs. Each block counts in shared memory first.
#include "lab.h"

#define THREADS_PER_BLOCK 256
#define BYTES_PER_THREAD 64

__global__ void count(const unsigned char *bytes, unsigned *bins, int n)
{
    // TODO 1: Give the block BINS counters of its own, in shared memory. Clear them, and wait until
    // all are clear. (3 lines)

    // TODO 2: Count this thread's bytes into the block's counters, in a grid-stride loop. (3 lines)

    // TODO 3: When the whole block has finished counting, add its counters to `bins`. (2 lines)
}

void histogram(const unsigned char *bytes, unsigned *bins, int n)
{
    // TODO 4: `bins` holds junk. Clear it. (1 line)

    // TODO 5: Launch enough blocks that no thread has more than BYTES_PER_THREAD bytes. (3 lines)

    CUDA_CHECK(cudaGetLastError());
}
