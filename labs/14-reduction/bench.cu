// Lab 14's benchmark. The values are small whole numbers, so the sum is the same in any order.
#include <cub/device/device_reduce.cuh>

#include "bench/bench.h"
#include "lab.h"

static float *values, *total, *expected;
static int n;
static void *scratch;
static size_t scratch_size;

static void version(void)
{
    sum(values, total, n);
}

// Without scratch memory, CUB only says how much it needs.
static void library(void)
{
    CUDA_CHECK(cub::DeviceReduce::Sum(scratch, scratch_size, values, expected, n));
}

void bench_lab(void)
{
    n = bench_count();
    values = (float *)bench_input(n, WHOLE_FLOATS, FOR_VERSION);
    total = (float *)bench_bytes(sizeof *total, FOR_VERSION);
    expected = (float *)bench_bytes(sizeof *expected, DEVICE);
    library();
    scratch = bench_bytes(scratch_size, DEVICE);

    Benchmark b = bench_problem("GB/s", 4.0 * n, "%d floats", n);
    b.version = version, b.library = library, b.library_name = "CUB";
    b.output = total, b.expected = expected, b.count = 1, b.tolerance = 0.25f;
    b.ceiling = MEMORY_CEILING;
    bench_measure(&b);
}
