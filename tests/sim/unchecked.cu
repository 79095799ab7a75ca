// Kernels that an optimiser or a cheaper scheduler could get wrong. Usage: unchecked [MISTAKE]
// Without an argument it prints the same with the checks on and off.
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 5, THREADS = 96, ALL = BLOCKS * THREADS };

#ifdef SPINS
__global__ void last_thread_goes_first(int *out)
{
    __shared__ volatile int turn;
    if (threadIdx.x == 0) turn = THREADS - 1;
    __syncthreads();
    while (turn != threadIdx.x) continue;
    out[blockIdx.x * THREADS + threadIdx.x] = turn;
    __threadfence_block();
    turn = threadIdx.x - 1;
}

__global__ void blocks_hand_on_a_sum(int *out)
{
    volatile int *sums = out;
    if (threadIdx.x != 0) return;
    while (blockIdx.x > 0 && sums[blockIdx.x - 1] == 0) continue;
    int before = blockIdx.x > 0 ? sums[blockIdx.x - 1] : 0;
    __threadfence();
    sums[blockIdx.x] = before + blockIdx.x + 1;
}
#endif

#ifdef ACTIVE_MASK
__device__ int active_lanes(void)
{
    return __popc(__activemask());
}

__global__ void branches_have_their_own_masks(int *out)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (threadIdx.x % 4 == 0)
        out[i] = active_lanes();
    else
        out[i] = active_lanes();
}
#endif

__global__ void spin_on_an_atomic(int *out)
{
    if (threadIdx.x == 0)
        while (atomicAdd(&out[blockIdx.x], 0) < THREADS - 1) continue;
    atomicAdd(&out[blockIdx.x], 1);
}

__device__ void rotate(int *__restrict__ ring)
{
    ring[threadIdx.x] = threadIdx.x;
    for (int round = 0; round < 7; round++) {
        __syncthreads();
        int next = ring[(threadIdx.x + 1) % THREADS];
        __syncthreads();
        ring[threadIdx.x] = next;
    }
}

__global__ void restrict_across_barriers(int *out)
{
    rotate(out + blockIdx.x * THREADS);
}

__global__ void shuffles_and_votes(int *out)
{
    double sum = threadIdx.x;
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x >= 80) return;
    int odd = __syncthreads_count(threadIdx.x % 2);
    out[blockIdx.x * THREADS + threadIdx.x] = (int)sum + odd + __any_sync(~0u, threadIdx.x == 70);
}

__constant__ int factor;

__global__ void punning_and_wrapping(int *out)
{
    int i = blockIdx.x * THREADS + threadIdx.x, large = INT_MAX - 3 + threadIdx.x % 4;
    *(float *)&out[i] = 2.0f;
    out[i] = (out[i] >> 23) * factor + (large + 2 < large);
}

static void show(const char *name, void (*kernel)(int *))
{
    int *out, host[ALL];
    long sum = 0;
    cudaMalloc(&out, sizeof host);
    cudaMemset(out, 0, sizeof host);
    kernel<<<BLOCKS, THREADS>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(out);
    for (int i = 0; i < ALL; i++) sum += (long)host[i] * (i % THREADS + 1);
    printf("%s %ld\n", name, sum);
}
#define SHOW(kernel) show(#kernel, kernel)

__global__ void wild(int *out)
{
    out[threadIdx.x + 100000000] = 1; // wild
}

__global__ void stuck(int *out)
{
    for (unsigned i = threadIdx.x + 1; i != 0; i += 2) out[0] += i; // stuck
}

__global__ void half_a_warp(int *out)
{
    if (threadIdx.x % 32 < 16) out[threadIdx.x] = __shfl_sync(~0u, 1, 0); // half_a_warp
    __syncthreads();
}

__global__ void count_up(int fixed, int dynamic)
{
    __shared__ int few[8];
    extern __shared__ int more[];
    for (int i = 0; i < fixed; i++) few[i] = i + 1;
    for (int i = 0; i < dynamic; i++) more[i] = i + 1;
}

int main(int count, char **arguments)
{
    if (count > 1) {
        const char *name = arguments[1];
        if (!strcmp(name, "past_shared"))
            count_up<<<1, 1>>>(9, 0); // past_shared
        else if (!strcmp(name, "past_dynamic"))
            count_up<<<1, 1, 16>>>(8, 5); // past_dynamic
        else
            show(name, !strcmp(name, "wild") ? wild : !strcmp(name, "stuck") ? stuck : half_a_warp);
        return cudaDeviceSynchronize();
    }
    count_up<<<1, 1, 64>>>(8, 16);
    count_up<<<1, 1, 16>>>(8, 4); // what the launch before has left is no overrun
    int three = 3;
    cudaMemcpyToSymbol(factor, &three, sizeof three);
#ifdef SPINS
    SHOW(last_thread_goes_first);
    SHOW(blocks_hand_on_a_sum);
#endif
#ifdef ACTIVE_MASK
    SHOW(branches_have_their_own_masks);
#endif
    SHOW(spin_on_an_atomic);
    SHOW(restrict_across_barriers);
    SHOW(shuffles_and_votes);
    SHOW(punning_and_wrapping);
}
