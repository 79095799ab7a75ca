// Lab 18: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Sets out[i] = in[0] + ... + in[i] for each i below n, which is from 1 to 2^30. The two arrays are
// on the device and do not overlap. No sum overflows.
void scan(const int *in, int *out, int n);

#ifdef __cplusplus
}
#endif

#endif
