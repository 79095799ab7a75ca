// Lab 12's benchmark. The work is two reads and a write for each element.
#include <cub/device/device_transform.cuh>

#include "bench/bench.h"
#include "lab.h"

static float *a, *b, *c, *expected;
static int n;

static void version(void)
{
    add_fast(a, b, c, n);
}

static void library(void)
{
    CUDA_CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), expected, n,
                                               cuda::std::plus<float>()));
}

void bench_lab(void)
{
    n = bench_count();
    a = (float *)bench_input(n, FRACTIONS, FOR_VERSION);
    b = (float *)bench_input(n, FRACTIONS, FOR_VERSION);
    c = (float *)bench_bytes(n * sizeof *c, FOR_VERSION);
    expected = (float *)bench_bytes(n * sizeof *expected, DEVICE);

    Benchmark add = bench_problem("GB/s", 12.0 * n, "%d floats", n);
    add.version = version, add.library = library, add.library_name = "CUB";
    add.output = c, add.expected = expected, add.count = n;
    add.ceiling = MEMORY_CEILING;
    bench_measure(&add);
}
