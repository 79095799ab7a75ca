// Lab 04: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Sets c[i] = a[i] + b[i] for each i below n, which is at least 1. The arrays are on the device.
// A grid of grid_x by grid_y blocks, each of block_x by block_y threads, does it, one element a
// thread; n is at most the number of threads.
void add_grid_2d(const float *a, const float *b, float *c, int n, int grid_x, int grid_y,
                 int block_x, int block_y);

#ifdef __cplusplus
}
#endif

#endif
