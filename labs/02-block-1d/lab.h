// Lab 02: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Sets c[i] = a[i] + b[i] for each i below n, which is at least 1. The arrays are on the device.
// One block of `threads` threads does it, one element a thread; n is at most `threads`.
void add_block_1d(const float *a, const float *b, float *c, int n, int threads);

#ifdef __cplusplus
}
#endif

#endif
