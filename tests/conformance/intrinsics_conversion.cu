// Conversions with a stated rounding: ties, values out of range, and NaN.
#include <math.h>

#include "show.h"

#define FOUR_WAYS(format, name, ...)                                                               \
    printf(" " #name " " format " " format " " format " " format "\n", name##_rn(__VA_ARGS__),     \
           name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__))

__global__ void to_integers(float x)
{
    printf("from %g, bits %x\n", x, __float_as_uint(x));
    FOUR_WAYS("%d", __float2int, x);
    FOUR_WAYS("%u", __float2uint, x);
    FOUR_WAYS("%lld", __float2ll, x);
    FOUR_WAYS("%llu", __float2ull, x);
    FOUR_WAYS("%d", __double2int, x);
    FOUR_WAYS("%u", __double2uint, x);
    FOUR_WAYS("%lld", __double2ll, x);
}

__global__ void to_reals(int whole, float x, double fine)
{
    FOUR_WAYS("%.0f", __int2float, whole);
    FOUR_WAYS("%.0f", __uint2float, whole);
    FOUR_WAYS("%.0f", __ull2float, whole);
    FOUR_WAYS("%.9g", __double2float, fine);
    FOUR_WAYS("%.9g", __fadd, x, 1e-9f);
    FOUR_WAYS("%.9g", __fmul, x, 0.7f);
    FOUR_WAYS("%.9g", __fdiv, x, 7);
    FOUR_WAYS("%.9g", __fmaf, x, x, 0.1f);
    FOUR_WAYS("%.9g", __fsqrt, fabsf(x));
    FOUR_WAYS("%.17g", __ddiv, fine, 7);
    printf(" words %x %x %g\n", __double2hiint(fine), __double2loint(fine),
           __hiloint2double(0x40040000, 0));
}

int main()
{
    const float values[] = {2.5f, 3.5f, -2.5f, -0.25f, 3e9f, -3e9f, 1e30f, NAN};
    for (float value : values) to_integers<<<1, 1>>>(value);
    to_reals<<<1, 1>>>(16777217, 1.1f, 0.1);
    to_reals<<<1, 1>>>(-16777219, -3.3f, -1.0 / 3);
    SHOW(cudaDeviceSynchronize());
}
