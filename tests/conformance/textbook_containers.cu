// Today's C++: containers, RAII, templates, functors and the standard library on the host.
#include <algorithm>
#include <array>
#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <limits>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

#define gpuErrchk(ans)                                                                             \
    {                                                                                              \
        gpuAssert((ans), __FILE__, __LINE__);                                                      \
    }
inline void gpuAssert(cudaError_t code, const char *file, int line, bool abort = true)
{
    if (code != cudaSuccess && abort)
        throw runtime_error(string(file) + ":" + to_string(line) + cudaGetErrorString(code));
}

template <typename T> class DeviceVector
{
  public:
    explicit DeviceVector(const vector<T> &host) : size_(host.size())
    {
        gpuErrchk(cudaMalloc(&data_, size_ * sizeof(T)));
        gpuErrchk(cudaMemcpy(data_, host.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
    }
    DeviceVector(const DeviceVector &) = delete;
    ~DeviceVector()
    {
        cudaFree(data_);
    }
    T *get() const
    {
        return data_;
    }
    vector<T> to_host() const
    {
        vector<T> host(size_);
        gpuErrchk(cudaMemcpy(host.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }

  private:
    T *data_ = nullptr;
    size_t size_;
};

template <class T> struct SharedMemory {
    __device__ inline operator T *()
    {
        extern __shared__ int __smem[];
        return (T *)__smem;
    }
};

struct Max {
    template <class T> __host__ __device__ T operator()(T a, T b) const
    {
        return max(a, b);
    }
};

template <typename T, unsigned int blockSize, class Op>
__global__ void reduce(const T *__restrict__ in, T *out, size_t n, T identity, Op op)
{
    T *sdata = SharedMemory<T>();
    unsigned int tid = threadIdx.x;
    T mine = identity;
    for (size_t i = blockIdx.x * blockSize + tid; i < n; i += blockSize * gridDim.x)
        mine = op(mine, in[i]);
    sdata[tid] = mine;
    __syncthreads();
    if (blockSize >= 128) {
        if (tid < 64) sdata[tid] = mine = op(mine, sdata[tid + 64]);
        __syncthreads();
    }
    if (tid < 32) {
        mine = op(mine, sdata[tid + 32]);
#pragma unroll
        for (int offset = warpSize / 2; offset > 0; offset /= 2)
            mine = op(mine, __shfl_down_sync(0xffffffff, mine, offset));
    }
    if (tid == 0) out[blockIdx.x] = mine;
}

__global__ void saxpy(int n, float a, float *x, float *y)
{
    auto const i = blockIdx.x * blockDim.x + threadIdx.x;
    auto line = [=](float v) { return std::fma(a, v, y[i]); };
    if (i < n) y[i] = std::sqrt(std::abs(line(x[i])));
}

int main(int argc, char *argv[])
{
    const int N = argc > 1 ? stoi(argv[1]) : 1000;
    vector<double> values(N);
    iota(values.begin(), values.end(), -10.0);
    shuffle(values.begin(), values.end(), mt19937(1));
    DeviceVector<double> in(values), out(vector<double>(4));
    auto start = chrono::high_resolution_clock::now();
    reduce<double, 128><<<4, 128, 128 * sizeof(double)>>>(in.get(), out.get(), N,
                                                          numeric_limits<double>::lowest(), Max());
    gpuErrchk(cudaPeekAtLastError());
    auto partial = out.to_host();
    assert(chrono::high_resolution_clock::now() >= start);
    cout << fixed << setprecision(1) << *max_element(begin(partial), end(partial)) << endl;

    auto managed = [](size_t n) {
        float *p;
        cudaMallocManaged(&p, n * sizeof *p);
        return unique_ptr<float[], cudaError_t (*)(void *)>(p, cudaFree);
    };
    auto x = managed(N), y = managed(N);
    fill(x.get(), x.get() + N, 1.0f);
    fill_n(y.get(), N, 2.0f);
    saxpy<<<(N + 255) / 256, 256>>>(N, 2.0f, x.get(), y.get());
    cudaDeviceSynchronize();
    float maxError = 0.0f;
    for (int i = 0; i < N; i++) maxError = fmax(maxError, fabs(y[i] - 2.0f));
    std::cout << "Max error: " << maxError << std::endl;
}
