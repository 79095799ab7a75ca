// The functions of cuComplex.h, on numbers whose results are known.
#include <assert.h>
#include <cuComplex.h>
#include <stdio.h>

template <class Complex> __host__ __device__ bool is_near(Complex z, double x, double y)
{
    return fabs(z.x - x) < 1e-6 && fabs(z.y - y) < 1e-6;
}

__host__ __device__ void check()
{
    cuComplex a = make_cuComplex(3, 4), b = make_cuFloatComplex(1, -2);
    assert(cuCrealf(a) == 3 && cuCimagf(a) == 4 && cuCabsf(a) == 5 && is_near(cuConjf(a), 3, -4));
    assert(is_near(cuCaddf(a, b), 4, 2) && is_near(cuCsubf(a, b), 2, 6));
    assert(is_near(cuCmulf(a, b), 11, -2) && is_near(cuCfmaf(a, b, a), 14, 2));
    assert(is_near(cuCdivf(a, b), -1, 2));
    assert(is_near(cuCdivf(make_cuComplex(2e30f, 0), make_cuComplex(0, 1e30f)), 0, -2));
    cuDoubleComplex wide = cuCdiv(cuComplexFloatToDouble(a), make_cuDoubleComplex(1, -2));
    assert(is_near(cuComplexDoubleToFloat(cuCmul(wide, cuConj(wide))), 5, 0));
}

__global__ void check_on_device()
{
    check();
}

int main()
{
    check();
    check_on_device<<<1, 1>>>();
    assert(cudaDeviceSynchronize() == cudaSuccess);
    puts("ok");
}
