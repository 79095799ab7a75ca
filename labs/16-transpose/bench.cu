// Lab 16's benchmark. The work is a read and a write for each element.
#include "bench/blas.h"
#include "lab.h"

static float *in, *out, *expected;
static int rows, columns;

static void version(void)
{
    transpose(in, out, rows, columns);
}

static void library(void)
{
    blas_check(cublasSgeam(blas(), CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &ONE, in, columns,
                           &ZERO, expected, rows, expected, rows));
}

static void measure(int height, int width)
{
    rows = height, columns = width;
    Benchmark b = bench_problem("GB/s", 8.0 * rows * columns, "%d by %d", rows, columns);
    b.version = version, b.library = library, b.library_name = "cuBLAS";
    b.output = out, b.expected = expected, b.count = (size_t)rows * columns;
    b.ceiling = MEMORY_CEILING;
    bench_measure(&b);
}

void bench_lab(void)
{
    int side = bench_on_cpu() ? 4096 : 16384;
    while (side * side > bench_count()) side /= 2;
    size_t count = (size_t)side * side;
    in = (float *)bench_input(count, FRACTIONS, FOR_VERSION);
    out = (float *)bench_bytes(count * sizeof *out, FOR_VERSION);
    expected = (float *)bench_bytes(count * sizeof *expected, DEVICE);
    measure(side, side);
    measure(side - 3, side - 95);
}
