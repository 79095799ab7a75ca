// cuBLAS, for the benchmarks that measure against it. Its matrices are stored column by column, so
// it sees each of ours transposed.
#ifndef BENCH_BLAS_H
#define BENCH_BLAS_H

#include <cublas_v2.h>

#include "bench.h"

static const float ONE = 1, ZERO = 0;

static inline void blas_check(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        bench_give_up("cuBLAS failed", cublasGetStatusString(status));
}

// In its default mode, which keeps floats at full precision.
static inline cublasHandle_t blas(void)
{
    static cublasHandle_t handle;
    if (!handle) blas_check(cublasCreate(&handle));
    return handle;
}

#endif
