// Lab 32: the function to write.
#pragma once

#include "bfloat16.h"
#include "lab_api.h"

// Sets y[row] to the sum of weights[row * columns + i] * x[i] over all i, and sums in float.
// `rows` is from 1 to a million, `columns` is a multiple of 8 from 8 to 65,536, and there are at
// most 2^30 weights. The arrays are on the device, and start at multiples of 16 bytes.
//
// It only launches kernels in `stream`. It does not allocate, wait, or copy to or from the host.
LAB_FUNCTION void matvec(const __nv_bfloat16 *weights, const float *x, float *y, int rows,
                         int columns, cudaStream_t stream);
