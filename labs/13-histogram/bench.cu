// Lab 13's benchmark, on bytes of all values alike and on bytes that mostly have one value.
#include <cub/device/device_histogram.cuh>

#include "bench/bench.h"
#include "lab.h"

static unsigned char *bytes;
static unsigned *bins, *expected;
static int n;
static void *scratch;
static size_t scratch_size;

static void version(void)
{
    histogram(bytes, bins, n);
}

// Without scratch memory, CUB only says how much it needs.
static void library(void)
{
    CUDA_CHECK(cub::DeviceHistogram::HistogramEven(scratch, scratch_size, bytes, expected, BINS + 1,
                                                   0, BINS, n));
}

static void measure(Filling filling, const char *kind)
{
    bytes = (unsigned char *)bench_input(n / 4, filling, FOR_VERSION);
    Benchmark b = bench_problem("GB/s", n, "%d %s bytes", n, kind);
    b.version = version, b.library = library, b.library_name = "CUB";
    b.output = bins, b.expected = expected, b.count = BINS;
    b.ceiling = MEMORY_CEILING;
    bench_measure(&b);
}

void bench_lab(void)
{
    n = 4 * bench_count();
    bins = (unsigned *)bench_bytes(BINS * sizeof *bins, FOR_VERSION);
    expected = (unsigned *)bench_bytes(BINS * sizeof *expected, DEVICE);
    library();
    scratch = bench_bytes(scratch_size, DEVICE);
    measure(UNIFORM_BYTES, "uniform");
    measure(SKEWED_BYTES, "skewed");
}
