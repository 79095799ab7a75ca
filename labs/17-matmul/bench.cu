// Lab 17's benchmark. The work is k multiplications and k additions for each result.
#include "bench/blas.h"
#include "lab.h"

static float *a, *b, *c, *expected;
static int m, n, k;

static void version(void)
{
    matmul(a, b, c, m, n, k);
}

// The transpose of a times b is the transpose of b times that of a.
static void library(void)
{
    blas_check(cublasSgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &ONE, b, n, a, k, &ZERO,
                           expected, n));
}

static void measure(int rows, int columns, int depth)
{
    m = rows, n = columns, k = depth;
    Benchmark product = bench_problem("GFLOP/s", 2.0 * m * n * k, "m=%d n=%d k=%d", m, n, k);
    product.version = version, product.library = library, product.library_name = "cuBLAS";
    product.output = c, product.expected = expected, product.count = (size_t)m * n;
    product.tolerance = 2e-3f;
    product.ceiling = ARITHMETIC_CEILING;
    bench_measure(&product);
}

void bench_lab(void)
{
    int side = bench_on_cpu() ? 384 : 4096;
    size_t count = (size_t)side * side;
    a = (float *)bench_input(count, FRACTIONS, FOR_VERSION);
    b = (float *)bench_input(count, FRACTIONS, FOR_VERSION);
    c = (float *)bench_bytes(count * sizeof *c, FOR_VERSION);
    expected = (float *)bench_bytes(count * sizeof *expected, DEVICE);
    measure(side, side, side);
    measure(side - 3, side - 95, side - 41);
}
