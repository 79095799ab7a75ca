// Recursion, per-thread arrays, function pointers, and code shared with the host.
#include "show.h"

__device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__host__ __device__ __forceinline__ int digit_sum(int n)
{
    int digits[10], count = 0, sum = 0;
    for (; n; n /= 10) digits[count++] = n % 10;
#pragma unroll 2
    for (int i = 0; i < count; i++) sum += digits[i];
    return sum;
}

__device__ __noinline__ int negated(int n)
{
    return -n;
}

__global__ void run(const int *__restrict__ in, int *__restrict__ out)
{
    int (*step)(int) = threadIdx.x % 2 ? negated : fibonacci;
    out[threadIdx.x] = step(digit_sum(threadIdx.x * 101) + __ldg(in));
}

int main()
{
    int *in = zeros<int>(1), *out = zeros<int>(6);
    run<<<1, 6>>>(in, out);
    show_array("results", " %d", out, 6);
    SHOW_INT(digit_sum(9474));
    cudaFree(in);
    cudaFree(out);
}
