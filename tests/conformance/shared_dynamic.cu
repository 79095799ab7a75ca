// All extern shared arrays start at one address, apart from the static ones.
#include "show.h"

__global__ void reverse(float *out, int *same)
{
    extern __shared__ int whole[];
    extern __shared__ char bytes[];
    __shared__ int bias;
    float *halves = (float *)(whole + blockDim.x);
    int mine = threadIdx.x, other = blockDim.x - 1 - mine;
    whole[mine] = mine;
    halves[mine] = mine * 0.5f;
    if (mine == 0) {
        bias = 100;
        *same = (void *)whole == (void *)bytes;
    }
    __syncthreads();
    out[mine] = bias + whole[other] + halves[other];
}

int main()
{
    float *out = zeros<float>(40);
    int *same = zeros<int>(1);
    for (int threads = 5; threads <= 40; threads += 35) {
        reverse<<<1, threads, threads * 8>>>(out, same);
        show_array("reversed", " %g", out, threads);
    }
    show_array("one address", " %d", same, 1);
    cudaFree(out);
    cudaFree(same);
}
