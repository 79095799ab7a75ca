// Lab 14: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Sets *total to the sum of the n values, added in any order. Both pointers are to the device,
// *total starts out as junk, and n is from 1 to 2^30.
void sum(const float *values, float *total, int n);

#ifdef __cplusplus
}
#endif

#endif
