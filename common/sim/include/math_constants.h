// The constants of CUDA's math_constants.h that programs commonly use.
#ifndef SIM_MATH_CONSTANTS_H
#define SIM_MATH_CONSTANTS_H

#include <float.h>
#include <math.h>

#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_MAX_NORMAL_F FLT_MAX
#define CUDART_PI_F ((float)M_PI)
#define CUDART_INF HUGE_VAL
#define CUDART_NAN ((double)NAN)
#define CUDART_PI M_PI

#endif
