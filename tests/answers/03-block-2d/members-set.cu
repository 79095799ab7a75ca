// expect: passed
// The shape is set member by member.
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = threadIdx.y * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void add_block_2d(const float *a, const float *b, float *c, int n, int block_x, int block_y) {
    dim3 block;
    block.x = block_x;
    block.y = block_y;
    add<<<dim3(1, 1), block, 0, 0>>>(a, b, c, n);
}
