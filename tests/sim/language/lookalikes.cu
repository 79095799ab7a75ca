// Right code that looks, word by word, like the mistakes that the rewriter refuses.
#include <algorithm>
#include <iostream>
#include <vector>

using namespace std;

int n = 5, total, scale = 100, *data_pointer, width, height, item, first, second;
const float half_scale = 0.5f;
constexpr int tens[] = {1, 10};
enum { OFFSET = 2 };
typedef unsigned Count;

int helper(double)
{
    return -1;
}

__device__ int helper(int x)
{
    return x + 1;
}

int operate(int x)
{
    return x;
}

constexpr int square(int x)
{
    return x * x;
}
constexpr int nine = square(3);

__device__ int time(int x, int y)
{
    return x * y;
}

struct Box {
    int scale;
    __host__ __device__ Box(int value) : scale{value}
    {
    }
    __device__ int operator()(int x) const
    {
        return x * scale + size();
    }
    __device__ int size() const;
};

__device__ int Box::size() const
{
    return scale;
}

template <class Type> ostream &operator<<(ostream &, const vector<vector<vector<Type>>> &);
template <class Type> struct Printable {
    friend ostream &operator<< <Type>(ostream &, const vector<vector<vector<Type>>> &);
};

template <class Operation> __global__ void transform(int *out, Operation operate, const int n)
{
    Count total = 0, *data_pointer = &total;
    for (int width = 1, height = 2; width < height; width++) *data_pointer += height;
    constexpr int last = 1, ten = tens[last];
    int pair[2] = {1, 2};
    for (auto &item : pair) total += item;
    auto [first, second] = make_int2(1, 2);
    auto add = [](int scale, Count rand) { return scale + rand; };
    struct {
        int threadIdx;
    } local = {1};
    asm volatile("" ::: "memory");
    *out = operate(n) + helper(n) + time(2, 3) + total + first + second + add(1, 1) + ten + OFFSET +
           nine + local.threadIdx + int(half_scale * 2) + sizeof(::scale) + sizeof scale;
}

__host__ __device__ __noinline__ int side()
{
#ifdef __CUDA_ARCH__
    return threadIdx.x + 1;
#else
    return rand() < 0;
#endif
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double);
#endif

__global__ void add_side(int *out)
{
#if __CUDA_ARCH__ >= 700
    *out += 1000 * side();
#endif
}

int main()
{
    const char *text = "k<<<1, 1>>>() __shared__", *raw = R"x(")" <<< __global__
        )x";
    vector<int> values = {1'000, '<', '"'};
    transform(values.begin(), values.end(), values.begin(), operate);
    int *out, result = 0, gridDim = 1, blockDim = 1;
    cudaMalloc(&out, sizeof *out);
    transform<<<gridDim, blockDim>>>(out, Box(2), n);
#ifndef __CUDA_ARCH__
    add_side<<<1, 1>>>(out);
#endif
    cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(out);
    bool right = result == 1065 && side() == 0 && strlen(text) == 24 && raw[4] == '<';
    cout << (right ? "ok" : to_string(result)) << endl;
}
