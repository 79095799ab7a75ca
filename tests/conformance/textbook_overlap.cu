// Overlapping copies and kernels in streams, timed by events; a block reduction by shuffles.
#include <assert.h>
#include <stdio.h>

inline cudaError_t checkCuda(cudaError_t result)
{
#if defined(DEBUG) || !defined(NDEBUG)
    if (result != cudaSuccess)
        fprintf(stderr, "CUDA Runtime Error: %s\n", cudaGetErrorString(result));
    assert(result == cudaSuccess);
#endif
    return result;
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#else
__device__ double atomicAdd(double *address, double val)
{
    return 0;
}
#endif

__global__ void kernel(float *a, int offset)
{
    int i = offset + threadIdx.x + blockIdx.x * blockDim.x;
    float x = (float)i, s = sinf(x), c = cosf(x);
    a[i] = a[i] + sqrtf(s * s + c * c);
}

__inline__ __device__ double warpReduceSum(double val)
{
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        val += __shfl_down_sync(0xffffffff, val, offset);
    return val;
}

__inline__ __device__ double blockReduceSum(double val)
{
    static __shared__ double shared[32];
    int lane = threadIdx.x % warpSize, wid = threadIdx.x / warpSize;
    val = warpReduceSum(val);
    if (lane == 0) shared[wid] = val;
    __syncthreads();
    val = (threadIdx.x < blockDim.x / warpSize) ? shared[lane] : 0;
    if (wid == 0) val = warpReduceSum(val);
    return val;
}

__device__ __managed__ double total = 0;

extern "C" __global__ void __launch_bounds__(256, 2) sum(const float *in, int N)
{
    double mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N / 4; i += blockDim.x * gridDim.x) {
        float4 val = reinterpret_cast<const float4 *>(in)[i];
        mine += (val.x + val.y) + (val.z + val.w);
    }
    mine = blockReduceSum(mine);
    if (threadIdx.x == 0) atomicAdd(&total, mine);
}

void CUDART_CB done(void *data)
{
    ++*(int *)data;
}

int main(int argc, char **argv)
{
    const int blockSize = 256, nStreams = 4, n = 2 * blockSize * nStreams,
              streamSize = n / nStreams;
    float *a, *d_a, ms;
    checkCuda(cudaMallocHost((void **)&a, n * sizeof(float)));
    checkCuda(cudaMalloc((void **)&d_a, n * sizeof(float)));
    cudaEvent_t startEvent, stopEvent;
    cudaStream_t stream[nStreams];
    checkCuda(cudaEventCreate(&startEvent));
    checkCuda(cudaEventCreate(&stopEvent));
    for (int i = 0; i < nStreams; ++i) checkCuda(cudaStreamCreate(&stream[i]));
    memset(a, 0, n * sizeof(float));
    checkCuda(cudaEventRecord(startEvent, 0));
    for (int i = 0; i < nStreams; ++i) {
        int offset = i * streamSize, bytes = streamSize * sizeof(float);
        checkCuda(
            cudaMemcpyAsync(&d_a[offset], &a[offset], bytes, cudaMemcpyHostToDevice, stream[i]));
        kernel<<<streamSize / blockSize, blockSize, 0, stream[i]>>>(d_a, offset);
        checkCuda(
            cudaMemcpyAsync(&a[offset], &d_a[offset], bytes, cudaMemcpyDeviceToHost, stream[i]));
    }
    int calls = 0;
    checkCuda(cudaLaunchHostFunc(stream[0], done, &calls));
    checkCuda(cudaEventRecord(stopEvent, 0));
    checkCuda(cudaEventSynchronize(stopEvent));
    checkCuda(cudaEventElapsedTime(&ms, startEvent, stopEvent));
    int grid, block;
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, sum, 0, 0);
    sum<<<min(grid, 2), block>>>(d_a, n);
    checkCuda(cudaDeviceSynchronize());
    printf("%.3f %.1f %d %d\n", a[n - 1], total, block, calls);
    for (int i = 0; i < nStreams; ++i) checkCuda(cudaStreamDestroy(stream[i]));
    cudaFree(d_a);
    cudaFreeHost(a);
}
