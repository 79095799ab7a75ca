// expect: failed race
// score: 9.54
// A block takes several rows in turn. Its warps store their next sums while thread 0 still reads.
#include "lab.h"

__global__ void multiply(const __nv_bfloat16 *weights, const float *x, float *y, int rows,
                         int columns)
{
    __shared__ float sums[2];
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        float sum = 0;
        for (int i = threadIdx.x; i < columns; i += 64)
            sum += __bfloat162float(weights[row * columns + i]) * x[i];
        for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
        if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
        __syncthreads();
        if (threadIdx.x == 0) y[row] = sums[0] + sums[1];
    }
}

void matvec(const __nv_bfloat16 *weights, const float *x, float *y, int rows, int columns,
            cudaStream_t stream)
{
    multiply<<<min(rows, 1024), 64, 0, stream>>>(weights, x, y, rows, columns);
}
