// Operators on vector types, a bitonic sort, and #ifdef __CUDA_ARCH__.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <math_constants.h>
#include <vector_types.h>
#ifndef __CUDACC__
inline float rsqrtf(float x)
{
    return 1.0f / sqrtf(x);
}
#endif
inline __host__ __device__ float3 operator-(float3 a, float3 b)
{
    return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}
inline __host__ __device__ void operator+=(float3 &a, float3 b)
{
    a.x += b.x, a.y += b.y, a.z += b.z;
}
inline __host__ __device__ float3 operator*(float3 a, float s)
{
    return make_float3(a.x * s, a.y * s, a.z * s);
}
inline __host__ __device__ float dot(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline __host__ __device__ float3 make_float3(float4 a)
{
    return make_float3(a.x, a.y, a.z);
}
inline __device__ __host__ float clamp(float f, float a, float b)
{
    return fmaxf(a, fminf(f, b));
}
__host__ __device__ int side()
{
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 0;
#endif
}
constexpr int TILE{32};
namespace physics
{
__constant__ float softening = 0.01f;
__global__ void forces(const float4 *bodies, float3 *out, int n)
{
    extern __shared__ float4 tile[];
    const int i = __mul24(blockIdx.x, blockDim.x) + threadIdx.x;
    float3 me = make_float3(bodies[i]), acc = {0.0f, 0.0f, 0.0f};
    for (int t = 0; t < gridDim.x; t++) {
        tile[threadIdx.x] = __ldg(&bodies[t * blockDim.x + threadIdx.x]);
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < TILE; j++) {
            float3 r = make_float3(tile[j]) - me;
            float inv = rsqrtf(dot(r, r) + softening);
            acc += r * (tile[j].w * inv * inv * inv * side());
        }
        __syncthreads();
    }
    out[i] = acc * clamp(CUDART_PI_F, 0, 1);
}
} // namespace physics
__device__ inline void swap(int &a, int &b)
{
    int t = a;
    a = b;
    b = t;
}
__global__ static void bitonic(int *values)
{
    extern __shared__ int shared[];
    const unsigned int tid = threadIdx.x;
    shared[tid] = values[tid];
    __syncthreads();
    for (unsigned int k = 2; k <= 64; k *= 2)
        for (unsigned int j = k / 2; j > 0; j /= 2) {
            unsigned int ixj = tid ^ j;
            if (ixj > tid && ((tid & k) == 0) == (shared[tid] > shared[ixj]))
                swap(shared[tid], shared[ixj]);
            __syncthreads();
        }
    values[tid] = shared[tid];
}
int main()
{
    float4 *bodies;
    float3 *out;
    int *values;
    cudaMallocManaged(&bodies, 64 * sizeof(float4)), cudaMallocManaged(&out, 64 * sizeof(float3)),
        cudaMallocManaged(&values, 256);
    for (int i = 0; i < 64; i++) bodies[i] = {float(i), 0, 0, 1}, values[i] = i * 37 % 64;
    physics::forces<<<2, TILE, TILE * sizeof(float4)>>>(bodies, out, 64);
    bitonic<<<1, 64, sizeof(int) * 64>>>(values);
    cudaDeviceSynchronize();
    std::printf("%.3f %d %d %d\n", out[0].x, values[1], values[63], side());
    cudaFree(bodies), cudaFree(out), cudaFree(values);
}
