// Lab 17: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Sets c to the matrix product of a and b. a has m rows of k floats, b has k rows of n, and c has m
// rows of n, each stored one row after another. A side is from 1 to 500,000, and an int can count
// each matrix's elements. The arrays are on the device, and each starts at a multiple of 256 bytes.
void matmul(const float *a, const float *b, float *c, int m, int n, int k);

#ifdef __cplusplus
}
#endif

#endif
