// Variables in each of CUDA's memory spaces, in the forms that programs declare them.
#include <assert.h>
#include <stdio.h>

struct Settings {
    int scale = 3, offset = 0;
};

extern __device__ int declared_early;
__device__ int declared_early = 7, zeroed, *pointer;
static __constant__ float weights[] = {0.5f, 1.5f};
__device__ __constant__ int filled[4];
__device__ Settings settings;
__device__ const int side = 4;
__device__ __managed__ int results[12];
__shared__ int at_file_scope;
extern __shared__ int dynamic_at_file_scope[];

__device__ int twice(int x)
{
    return 2 * x;
}
__device__ int (*operation)(int) = twice;

template <class Type> __device__ Type *scratch()
{
    __shared__ Type own[2];
    return own;
}

__device__ int next_ticket()
{
    static int ticket = 10;
    static const int steps[] = {1, 2};
    return ticket += steps[ticket % 2];
}

__global__ void use_shared()
{
    static __shared__ volatile int tile[side][side + 1], count;
    __align__(16) __shared__ float4 vector;
    alignas(8) int __shared__ *row;
    extern __shared__ __align__(8) unsigned char bytes[];
    __shared__ struct {
        int x, y;
    } point;

    tile[threadIdx.y][threadIdx.x] = threadIdx.y * side + threadIdx.x;
    bool is_first = threadIdx.x == 0 && threadIdx.y == 0;
    auto corner = [] { return tile[side - 1][side - 1]; };
    auto latest = [=](int extra) { return count + extra; };
    if (is_first) {
        count = at_file_scope = point.y = 5;
        vector = make_float4(1, 2, 3, 4);
        row = dynamic_at_file_scope;
        row[0] = 9;
        scratch<int>()[1] = 1;
        scratch<unsigned>()[1] = 2;
    }
    __syncthreads();
    if (threadIdx.x != 1 || threadIdx.y != 1) return;
    results[0] = corner() + sizeof tile;
    results[1] = latest(at_file_scope) + point.y;
    results[2] = bytes[0] + vector.w;
    results[3] = scratch<int>()[1] * 10 + scratch<unsigned>()[1];
}

__global__ void use_global()
{
    results[4] = declared_early + zeroed + (pointer == NULL);
    results[5] = weights[1] * filled[3];
    results[6] = operation(settings.scale);
    next_ticket();
    results[7] = next_ticket();
    int *heap = new int[2];
    heap[1] = 4;
    results[8] = heap[1];
    delete[] heap;
    zeroed = 42;
}

int main()
{
    int values[side] = {2, 4, 6, 8}, value = 0;
    cudaMemcpyToSymbol(filled, values, sizeof filled);
    use_shared<<<1, dim3(side, side), sizeof(int)>>>();
    use_global<<<1, 1>>>();
    assert(cudaMemcpyFromSymbol(&value, zeroed, sizeof value) == cudaSuccess);
    assert(cudaDeviceSynchronize() == cudaSuccess);

    const int expected[] = {95, 15, 13, 12, 8, 12, 6, 13, 4};
    for (int i = 0; i < 9; i++) assert(results[i] == expected[i]);
    assert(value == 42);
    puts("ok");
}
