// Lab 19: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#define HOST_AND_DEVICE __host__ __device__
#else
#define HOST_AND_DEVICE
#endif

// 1 + x + x^2/2! + ... + x^7/7!, which is close to e^x for x from -1 to 1.
static inline HOST_AND_DEVICE float polynomial(float x)
{
    float high = 1.0f / 24 + x * (1.0f / 120 + x * (1.0f / 720 + x * (1.0f / 5040)));
    return 1.0f + x * (1.0f + x * (1.0f / 2 + x * (1.0f / 6 + x * high)));
}

#ifdef __cplusplus
extern "C" {
#endif

// Sets h_out[i] = polynomial(h_in[i]) for each i below n, which is from 1 to 2^30. The arrays are
// in pinned host memory, and the results are there when the function returns.
void transform(const float *h_in, float *h_out, int n);

#ifdef __cplusplus
}
#endif

#endif
