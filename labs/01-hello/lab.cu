// Lab 01: every thread of a launch says who it is.
#include <stdio.h>

#include "lab.h"

__global__ void greet(void)
{
    // TODO 1: Work out this thread's index in the whole grid. (1 line)

    // TODO 2: Print "Hello from thread T of block B: index I" and a newline, with this thread's
    // numbers for T, B and I. (1 line)
}

void hello(int blocks, int threads)
{
    // TODO 3: Launch greet in `blocks` blocks of `threads` threads. (1 line)

    CUDA_CHECK(cudaGetLastError());

    // TODO 4: Wait until the threads have finished and their lines are printed. (1 line)
}
