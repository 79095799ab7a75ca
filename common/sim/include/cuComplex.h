// Complex numbers, as pairs of floats or doubles. For C and C++.
#ifndef SIM_CU_COMPLEX_H
#define SIM_CU_COMPLEX_H

#include <math.h>

#include "sim_inline.h"
#include "vector_types.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// `f` ends the names for floats, and is empty for doubles.
#define SIM_DEFINE_COMPLEX(Complex, Real, f)                                                       \
    static SIM_UNWATCHED Complex make_##Complex(Real real, Real imaginary)                         \
    {                                                                                              \
        Complex z = {real, imaginary};                                                             \
        return z;                                                                                  \
    }                                                                                              \
    SIM_DEFINE(Real, cuCreal##f(Complex z), z.x)                                                   \
    SIM_DEFINE(Real, cuCimag##f(Complex z), z.y)                                                   \
    SIM_DEFINE(Real, cuCabs##f(Complex z), hypot##f(z.x, z.y))                                     \
    SIM_DEFINE(Complex, cuConj##f(Complex z), make_##Complex(z.x, -z.y))                           \
    SIM_DEFINE(Complex, cuCadd##f(Complex a, Complex b), make_##Complex(a.x + b.x, a.y + b.y))     \
    SIM_DEFINE(Complex, cuCsub##f(Complex a, Complex b), make_##Complex(a.x - b.x, a.y - b.y))     \
    SIM_DEFINE(Complex, cuCmul##f(Complex a, Complex b),                                           \
               make_##Complex((a.x * b.x) - (a.y * b.y), (a.x * b.y) + (a.y * b.x)))               \
    SIM_DEFINE(Complex, cuCfma##f(Complex a, Complex b, Complex c), cuCadd##f(cuCmul##f(a, b), c)) \
    /* Both are scaled first, so that the divisor's square neither overflows nor vanishes. */      \
    static SIM_UNWATCHED Complex cuCdiv##f(Complex a, Complex b)                                   \
    {                                                                                              \
        Real scale = fabs##f(b.x) + fabs##f(b.y);                                                  \
        Complex turn = {b.x / scale, -b.y / scale};                                                \
        Complex z = cuCmul##f(make_##Complex(a.x / scale, a.y / scale), turn);                     \
        Real square = turn.x * turn.x + turn.y * turn.y;                                           \
        return make_##Complex(z.x / square, z.y / square);                                         \
    }

#define SIM_DEFINE(Result, function, value)                                                        \
    static SIM_UNWATCHED Result function                                                           \
    {                                                                                              \
        return value;                                                                              \
    }

SIM_DEFINE_COMPLEX(cuFloatComplex, float, f)
SIM_DEFINE_COMPLEX(cuDoubleComplex, double, )
SIM_DEFINE(cuComplex, make_cuComplex(float x, float y), make_cuFloatComplex(x, y))
SIM_DEFINE(cuDoubleComplex, cuComplexFloatToDouble(cuComplex z), make_cuDoubleComplex(z.x, z.y))
SIM_DEFINE(cuComplex, cuComplexDoubleToFloat(cuDoubleComplex z),
           make_cuComplex((float)z.x, (float)z.y))

#undef SIM_DEFINE
#undef SIM_DEFINE_COMPLEX

#endif
