// Lab 18's benchmark. The work is a read and a write for each element, however many passes it took.
#include <cub/device/device_scan.cuh>

#include "bench/bench.h"
#include "lab.h"

static int *in, *out, *expected, n;
static void *scratch;
static size_t scratch_size;

static void version(void)
{
    scan(in, out, n);
}

// Without scratch memory, CUB only says how much it needs.
static void library(void)
{
    CUDA_CHECK(cub::DeviceScan::InclusiveSum(scratch, scratch_size, in, expected, n));
}

void bench_lab(void)
{
    n = bench_count();
    in = (int *)bench_input(n, SMALL_INTS, FOR_VERSION);
    out = (int *)bench_bytes(n * sizeof *out, FOR_VERSION);
    expected = (int *)bench_bytes(n * sizeof *expected, DEVICE);
    library();
    scratch = bench_bytes(scratch_size, DEVICE);

    Benchmark b = bench_problem("GB/s", 8.0 * n, "%d ints", n);
    b.version = version, b.library = library, b.library_name = "CUB";
    b.output = out, b.expected = expected, b.count = n;
    b.ceiling = MEMORY_CEILING;
    bench_measure(&b);
}
