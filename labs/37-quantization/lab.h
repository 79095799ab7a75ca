// Lab 37: the two functions to write.
//
// In both, `rows` is from 1 to a million, `columns` is a multiple of GROUP_SIZE up to 65,536, and
// there are at most 2^30 weights. Weight i belongs to group i / GROUP_SIZE, and is stored as q[i]
// times that group's scale. The arrays are on the device, and start at multiples of 16 bytes.
//
// They only launch kernels in `stream`. They do not allocate, wait, or copy to or from the host.
#pragma once

#include <stdint.h>

#include "bfloat16.h"
#include "lab_api.h"

enum { GROUP_SIZE = 32 };

// Sets each group's scale to the largest absolute value of its weights, divided by 127. Sets q[i]
// to weights[i] / scale, rounded to the nearest whole number. Where that quotient is within 0.01 of
// halfway between two whole numbers, either is right. In a group of zeros, the scale and q are 0.
// In any other group, the largest absolute value is from 1e-10 to 1000.
LAB_FUNCTION void quantize(const __nv_bfloat16 *weights, int8_t *q, float *scales, int rows,
                           int columns, cudaStream_t stream);

// Lab 32's product, with the weights that q and scales stand for. It sums in float.
LAB_FUNCTION void matvec_int8(const int8_t *q, const float *scales, const float *x, float *y,
                              int rows, int columns, cudaStream_t stream);
