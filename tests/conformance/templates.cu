// Templated kernels: deduced and stated arguments, a shared array for each, and a functor.
#include "show.h"

template <class T> struct Scale {
    T factor;
    __host__ __device__ T operator()(T value) const
    {
        return value * factor;
    }
};

template <int SIZE, class T, class Change> __global__ void reverse(T *out, Change change)
{
    __shared__ T values[SIZE];
    values[threadIdx.x] = change(threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = values[SIZE - 1 - threadIdx.x];
}

namespace filling
{
template <class T> __global__ void fill(T *out, T value)
{
    out[threadIdx.x] = value;
}
} // namespace filling

int main()
{
    int *ints = zeros<int>(4);
    double *doubles = zeros<double>(6);
    reverse<4><<<1, 4>>>(ints, Scale<int>{3});
    reverse<6, double, Scale<double>><<<1, 6>>>(doubles, Scale<double>{0.5});
    filling::fill<<<1, 1>>>(ints, -1);
    filling::fill<double><<<1, (8 >> 2)>>>(doubles, 7);
    show_array("ints", " %d", ints, 4);
    show_array("doubles", " %g", doubles, 6);
    SHOW_INT(Scale<int>{3}(5));
    cudaFree(ints);
    cudaFree(doubles);
}
