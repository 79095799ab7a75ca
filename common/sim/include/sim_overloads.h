// The C++ forms of the host calls, which take typed pointers, variables and kernels with no cast.
// C++ files include this too, so it keeps to C++11.
#ifndef SIM_OVERLOADS_H
#define SIM_OVERLOADS_H

#include <type_traits>

#include "cuda_runtime_api.h"

// ---- Typed pointers ----

template <class Type> cudaError_t cudaMalloc(Type **pointer, size_t size)
{
    return cudaMalloc((void **)pointer, size);
}

template <class Type>
cudaError_t cudaMallocPitch(Type **pointer, size_t *pitch, size_t width, size_t height)
{
    return cudaMallocPitch((void **)pointer, pitch, width, height);
}

template <class Type>
cudaError_t cudaMallocManaged(Type **pointer, size_t size, unsigned flags = cudaMemAttachGlobal)
{
    return cudaMallocManaged((void **)pointer, size, flags);
}

template <class Type> cudaError_t cudaMallocAsync(Type **pointer, size_t size, cudaStream_t stream)
{
    return cudaMallocAsync((void **)pointer, size, stream);
}

template <class Type> cudaError_t cudaHostAlloc(Type **pointer, size_t size, unsigned flags)
{
    return cudaHostAlloc((void **)pointer, size, flags);
}

template <class Type> cudaError_t cudaMallocHost(Type **pointer, size_t size)
{
    return cudaMallocHost((void **)pointer, size);
}

template <class Type> cudaError_t cudaMallocHost(Type **pointer, size_t size, unsigned flags)
{
    return cudaHostAlloc((void **)pointer, size, flags);
}

template <class Type>
cudaError_t cudaHostGetDevicePointer(Type **device_pointer, void *host_pointer, unsigned flags)
{
    return cudaHostGetDevicePointer((void **)device_pointer, host_pointer, flags);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

// The real call takes an int, and cuts a fraction off in silence.
template <class Real, class = typename std::enable_if<std::is_floating_point<Real>::value>::type>
cudaError_t cudaMemset(void *pointer, Real value, size_t size)
{
    return sim_memset_real(pointer, value, size);
}

// ---- Variables ----

template <class Type>
cudaError_t cudaMemcpyToSymbol(const Type &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}

template <class Type>
cudaError_t cudaMemcpyFromSymbol(void *to, const Type &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}

template <class Type>
cudaError_t cudaMemcpyToSymbolAsync(const Type &symbol, const void *from, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0)
{
    return cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}

template <class Type>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const Type &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0)
{
    return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}

template <class Type> cudaError_t cudaGetSymbolAddress(void **pointer, const Type &symbol)
{
    return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}

template <class Type> cudaError_t cudaGetSymbolSize(size_t *size, const Type &symbol)
{
    return cudaGetSymbolSize(size, (const void *)&symbol);
}

// ---- Graphs ----

// The form of CUDA 11, which most tutorials use. It reports through the last three only on failure.
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                        cudaGraphNode_t *, char *, size_t)
{
    return cudaGraphInstantiate(executable, graph, 0);
}

// ---- Kernels ----

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

// The second pack is not deduced, so the values are converted as in any call.
template <class... Parameters>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *launch, void (*kernel)(Parameters...),
                               typename std::decay<Parameters>::type... values)
{
    void *arguments[] = {&values..., nullptr};
    return cudaLaunchKernel(kernel, launch->gridDim, launch->blockDim, arguments,
                            launch->dynamicSmemBytes, launch->stream);
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute attribute, int value)
{
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *kernel)
{
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel *kernel, cudaFuncCache preference)
{
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}

template <class Kernel>
cudaError_t cudaFuncSetSharedMemConfig(Kernel *kernel, cudaSharedMemConfig banks)
{
    return cudaFuncSetSharedMemConfig((const void *)kernel, banks);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel kernel,
                                                          int block_size, size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size,
                                                         shared_bytes);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, Kernel kernel,
                                               size_t shared_bytes = 0, int limit = 0)
{
    return sim_best_block_size(grid_size, block_size, (const void *)kernel, shared_bytes, limit);
}

#endif
