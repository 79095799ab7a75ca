// expect: passed
// Many launches in global memory, but the work is proportional to n.
#include "lab.h"

__global__ void step(int *v, int first, int distance, int n) {
    long long id = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    for (long long i = first + 2 * distance * id; i < n; i += 2 * distance * threads)
        v[i] += v[i - distance];
}

void scan(const int *in, int *out, int n) {
    cudaMemcpy(out, in, n * sizeof(int), cudaMemcpyDeviceToDevice);
    int d = 1;
    for (; 2 * d <= n; d *= 2) step<<<8, 64>>>(out, 2 * d - 1, d, n);
    for (d /= 2; d >= 1; d /= 2) step<<<8, 64>>>(out, 3 * d - 1, d, n);
}
