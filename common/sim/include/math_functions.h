// What CUDA adds to the C maths library. The host's library does the work, so the last bits of a
// result may differ from a GPU's, above all for the fast forms such as __expf.
#ifndef SIM_MATH_FUNCTIONS_H
#define SIM_MATH_FUNCTIONS_H

#include <math.h>
#include <stdlib.h>

#include "sim_inline.h"

// ---- min and max ----

// These are templates only so that a program's own min or max wins over them, as under nvcc.
#define SIM_DEFINE_MIN_MAX(least, greatest, Result, First, Second)                                 \
    template <int = 0> SIM_UNWATCHED Result least(First a, Second b)                               \
    {                                                                                              \
        return (Result)a < (Result)b ? (Result)a : (Result)b;                                      \
    }                                                                                              \
    template <int = 0> SIM_UNWATCHED Result greatest(First a, Second b)                            \
    {                                                                                              \
        return (Result)a > (Result)b ? (Result)a : (Result)b;                                      \
    }

// A signed and an unsigned number are compared as unsigned.
#define SIM_DEFINE_INTEGER_MIN_MAX(Signed, Unsigned)                                               \
    SIM_DEFINE_MIN_MAX(min, max, Signed, Signed, Signed)                                           \
    SIM_DEFINE_MIN_MAX(min, max, Unsigned, Unsigned, Unsigned)                                     \
    SIM_DEFINE_MIN_MAX(min, max, Unsigned, Signed, Unsigned)                                       \
    SIM_DEFINE_MIN_MAX(min, max, Unsigned, Unsigned, Signed)

// A NaN loses to a number.
#define SIM_DEFINE_REAL_MIN_MAX(Result, First, Second)                                             \
    template <int = 0> SIM_UNWATCHED Result min(First a, Second b)                                 \
    {                                                                                              \
        return (Result)fmin((double)a, (double)b);                                                 \
    }                                                                                              \
    template <int = 0> SIM_UNWATCHED Result max(First a, Second b)                                 \
    {                                                                                              \
        return (Result)fmax((double)a, (double)b);                                                 \
    }

SIM_DEFINE_INTEGER_MIN_MAX(int, unsigned)
SIM_DEFINE_INTEGER_MIN_MAX(long, unsigned long)
SIM_DEFINE_INTEGER_MIN_MAX(long long, unsigned long long)
SIM_DEFINE_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
SIM_DEFINE_MIN_MAX(llmin, llmax, long long, long long, long long)
SIM_DEFINE_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
SIM_DEFINE_REAL_MIN_MAX(float, float, float)
SIM_DEFINE_REAL_MIN_MAX(double, double, double)
SIM_DEFINE_REAL_MIN_MAX(double, float, double)
SIM_DEFINE_REAL_MIN_MAX(double, double, float)

#undef SIM_DEFINE_MIN_MAX
#undef SIM_DEFINE_INTEGER_MIN_MAX
#undef SIM_DEFINE_REAL_MIN_MAX

// ---- Functions that a C library may lack ----

// Newer C libraries declare some of these, so ours are declared in the same way.
#define SIM_C_FUNCTION(declaration) extern "C" SIM_UNWATCHED declaration noexcept

// Defines name(double), name(float) and namef(float) from one formula in the double x.
#define SIM_DEFINE_UNARY(name, formula)                                                            \
    SIM_C_FUNCTION(double name(double x))                                                          \
    {                                                                                              \
        return formula;                                                                            \
    }                                                                                              \
    SIM_UNWATCHED float name(float x)                                                              \
    {                                                                                              \
        return (float)name((double)x);                                                             \
    }                                                                                              \
    SIM_C_FUNCTION(float name##f(float x))                                                         \
    {                                                                                              \
        return name(x);                                                                            \
    }                                                                                              \
    template <class Integer> SIM_UNWATCHED double name(Integer x)                                  \
    {                                                                                              \
        return name((double)x);                                                                    \
    }

// Folds x into [-1/2, 1/2] exactly, so that whole numbers give exactly zero.
SIM_UNWATCHED double sim_sine_of_half_turns(double x)
{
    double folded = remainder(x, 2.0);
    if (fabs(folded) > 0.5) folded = copysign(1.0, folded) - folded;
    return folded == 0 ? copysign(0.0, x) : sin(M_PI * folded);
}

SIM_DEFINE_UNARY(rsqrt, 1 / sqrt(x))
SIM_DEFINE_UNARY(sinpi, sim_sine_of_half_turns(x))
SIM_DEFINE_UNARY(cospi, sim_sine_of_half_turns(0.5 - fabs(remainder(x, 2.0))))
SIM_DEFINE_UNARY(rcbrt, 1 / cbrt(x))
SIM_DEFINE_UNARY(normcdf, erfc(-x *M_SQRT1_2) / 2)

#undef SIM_DEFINE_UNARY

#define SIM_DEFINE_LENGTHS(Real, suffix)                                                           \
    SIM_UNWATCHED Real rhypot##suffix(Real x, Real y)                                              \
    {                                                                                              \
        return (Real)(1 / hypotl(x, y));                                                           \
    }                                                                                              \
    SIM_UNWATCHED Real norm3d##suffix(Real x, Real y, Real z)                                      \
    {                                                                                              \
        return (Real)hypotl(hypotl(x, y), z);                                                      \
    }                                                                                              \
    SIM_UNWATCHED Real rnorm3d##suffix(Real x, Real y, Real z)                                     \
    {                                                                                              \
        return (Real)(1 / hypotl(hypotl(x, y), z));                                                \
    }                                                                                              \
    SIM_UNWATCHED Real norm4d##suffix(Real x, Real y, Real z, Real w)                              \
    {                                                                                              \
        return (Real)hypotl(hypotl(x, y), hypotl(z, w));                                           \
    }                                                                                              \
    SIM_UNWATCHED Real rnorm4d##suffix(Real x, Real y, Real z, Real w)                             \
    {                                                                                              \
        return (Real)(1 / hypotl(hypotl(x, y), hypotl(z, w)));                                     \
    }                                                                                              \
    inline Real norm##suffix(int count, const Real *values)                                        \
    {                                                                                              \
        long double length = 0;                                                                    \
        for (int i = 0; i < count; i++) length = hypotl(length, values[i]);                        \
        return (Real)length;                                                                       \
    }                                                                                              \
    inline Real rnorm##suffix(int count, const Real *values)                                       \
    {                                                                                              \
        return 1 / norm##suffix(count, values);                                                    \
    }

SIM_DEFINE_LENGTHS(float, f)
SIM_DEFINE_LENGTHS(double, )

#undef SIM_DEFINE_LENGTHS

// ---- Functions that store a result ----

// The C library's own would store unseen by the checks, and the result would count as unwritten.
// They are inlined, so that both sides of a race have a line of the program.
#define SIM_DEFINE_SINE_AND_COSINE(name, Real, sine_of, cosine_of)                                 \
    __attribute__((always_inline)) inline void name(Real x, Real *sine, Real *cosine)              \
    {                                                                                              \
        *sine = sine_of(x);                                                                        \
        *cosine = cosine_of(x);                                                                    \
    }

SIM_DEFINE_SINE_AND_COSINE(sim_sincos, double, sin, cos)
SIM_DEFINE_SINE_AND_COSINE(sim_sincos, float, sinf, cosf)
SIM_DEFINE_SINE_AND_COSINE(sincospi, double, sinpi, cospi)
SIM_DEFINE_SINE_AND_COSINE(sincospi, float, sinpif, cospif)
SIM_DEFINE_SINE_AND_COSINE(sincospif, float, sinpif, cospif)

#undef SIM_DEFINE_SINE_AND_COSINE

#define sincos sim_sincos
#define sincosf sim_sincos

// ---- The fast forms. The C library declares these names, but does not export them. ----

#define SIM_DEFINE_FAST(name)                                                                      \
    SIM_C_FUNCTION(float __##name(float x))                                                        \
    {                                                                                              \
        return name(x);                                                                            \
    }

SIM_DEFINE_FAST(sinf)
SIM_DEFINE_FAST(cosf)
SIM_DEFINE_FAST(tanf)
SIM_DEFINE_FAST(tanhf)
SIM_DEFINE_FAST(expf)
SIM_DEFINE_FAST(exp10f)
SIM_DEFINE_FAST(logf)
SIM_DEFINE_FAST(log2f)
SIM_DEFINE_FAST(log10f)

// As on a GPU, a negative base gives NaN.
SIM_C_FUNCTION(float __powf(float base, float exponent))
{
    return (float)exp2(exponent * log2((double)base));
}

#undef SIM_DEFINE_FAST
#undef SIM_C_FUNCTION

#define __sincosf sim_sincos

SIM_UNWATCHED double fdivide(double x, double y)
{
    return x / y;
}

SIM_UNWATCHED float fdividef(float x, float y)
{
    return x / y;
}

// A GPU multiplies by 1 / y, which it takes as zero when y is huge.
SIM_UNWATCHED float __fdividef(float x, float y)
{
    return fabsf(y) > ldexpf(1, 126) ? x * copysignf(0, y) : x / y;
}

SIM_UNWATCHED float __saturatef(float x)
{
    return x > 0 ? fminf(x, 1) : 0;
}

#endif
