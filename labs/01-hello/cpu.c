// The CPU version: two loops do what one launch does.
#include <stdio.h>

#include "lab.h"

void hello(int blocks, int threads)
{
    int index = 0;
    for (int block = 0; block < blocks; block++)
        for (int thread = 0; thread < threads; thread++)
            printf("Hello from thread %d of block %d: index %d\n", thread, block, index++);
}
