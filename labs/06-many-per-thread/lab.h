// Lab 06: the functions to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Both set c[i] = a[i] + b[i] for each i below n, which is at least 1. The arrays are on the
// device.

// Each thread takes `per_thread` adjacent elements; the last may get fewer.
void add_chunked(const float *a, const float *b, float *c, int n, int per_thread);

// `blocks` blocks of `threads` threads cover the elements with a grid-stride loop.
void add_strided(const float *a, const float *b, float *c, int n, int blocks, int threads);

#ifdef __cplusplus
}
#endif

#endif
