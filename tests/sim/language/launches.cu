// Ways of defining and launching a kernel. Each adds its own bit to `seen`.
#include <assert.h>
#include <stdio.h>

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
#define DEFINE_MARKER(name, bit)                                                                   \
    __global__ void name(unsigned *seen)                                                           \
    {                                                                                              \
        *seen |= 1u << bit;                                                                        \
    }

struct Big {
    int values[64];
};

DEFINE_MARKER(from_macro, 0)
DEFINE_MARKER(by_pointer, 1)
DEFINE_MARKER(from_table, 2)

__global__ void defaulted(unsigned *seen, int bit = 3, const float *unused = NULL);

__global__ void overloaded(unsigned *seen, int)
{
    *seen |= 1u << 4;
}

static void __global__ overloaded(unsigned seen[], const float)
{
    *seen |= 1u << 5;
}

template <typename Type, int bit = 6, class = void>
__global__ void __launch_bounds__(64, 2) generic(Type *const __restrict__ seen)
{
    *seen |= 1u << bit;
}

template <> __global__ void generic<unsigned, 0>(unsigned *const __restrict__ seen)
{
    *seen |= 1u << 7;
}

template <class... Bits> __global__ void variadic(unsigned *seen, Bits... bits)
{
    *seen |= ((1u << bits) | ...);
}

namespace outer
{
namespace
{
__global__ void seen(unsigned *seen, Big big, int (*rows)[2], int (*)(int))
{
    if (!rows) *seen |= 1u << big.values[63];
}
} // namespace
__global__ void later(unsigned *seen);
} // namespace outer

__global__ void outer::later(unsigned *seen)
{
    *seen |= 1u << 12;
}

extern "C" __global__ void with_c_linkage(unsigned *seen)
{
    if (__func__[0] == 'w') *seen |= 1u << 13;
}

__global__ void changes_its_argument(unsigned *seen, int bit)
{
    bit += threadIdx.x;
    atomicOr(seen, 1u << bit);
}

struct Owner {
    int bit, *destroyed;
    ~Owner()
    {
        ++*destroyed;
    }
};

__global__ void takes_object(unsigned *seen, Owner owner)
{
    atomicOr(seen, 1u << owner.bit++);
}

__global__ void nothing(void)
{
}

int launch_and_give(int value)
{
    nothing<<<2, 2>>>();
    return value;
}

template <class Kernel> void launch(Kernel kernel, unsigned *seen)
{
    (*kernel)<<<1, 1>>>(seen);
}

int main()
{
    unsigned *seen;
    cudaMallocManaged(&seen, sizeof *seen);
    *seen = 0;
    struct {
        void (*kernel)(unsigned *);
    } table[] = {{from_table}};
    Big big = {};
    big.values[63] = 11;
    dim3 gridDim(1), blockDim(3);

    LAUNCH(from_macro, seen);
    launch(by_pointer, seen);
    table[0].kernel<<<1, 1>>>(seen);
    if (big.values[0] == 0)
        defaulted<<<(8 >> 3), 1, 0, 0>>>(seen);
    else
        nothing<<<1, 1>>>();
    overloaded<<<dim3(1, 1), 1>>>(seen, 1);
    ::overloaded<<<1, 1>>>(seen, 1.0f);
    generic<<<1, 1>>>(seen);
    generic<unsigned, 0><<<1, 1>>>(seen);
    generic<unsigned, (16 >> 1)><<<1, 1>>>(seen);
    variadic<<<1, 1>>>(seen, 9, 10L);
    outer::seen<<<1, 1>>>(seen, big, NULL, 0);
    for (int i = 0; i < 2; i++) outer::later<<<1, 1>>>(seen);
    with_c_linkage<<<1, 1>>>(seen);
    changes_its_argument<<<gridDim, blockDim>>>(seen, launch_and_give(14));
    int destroyed = 0;
    takes_object<<<1, 8>>>(seen, Owner{17, &destroyed});
    int bit = 18;
    void *arguments[] = {&seen, &bit, &bit};
    cudaLaunchKernel(variadic<int, int>, 1, 1, arguments);
    cudaLaunchKernel(nothing, 1, 1, NULL);

    assert(cudaDeviceSynchronize() == cudaSuccess);
    assert(*seen == (1u << 19) - 1 && destroyed < 8);
    cudaFree(seen);
    puts("ok");
}

__global__ void defaulted(unsigned *seen, int bit, const float *unused)
{
    *seen |= 1u << bit;
}
