// What a program can ask about a device: cudaDeviceProp and the attribute numbers. For C and C++.
#ifndef SIM_DEVICE_PROPERTIES_H
#define SIM_DEVICE_PROPERTIES_H

#include <stddef.h>

// Marks what CUDA 12 has and CUDA 13 lacks. Most textbooks use these, so they work, with a warning.
#define SIM_REMOVED_IN_13(replacement)                                                             \
    __attribute__((deprecated("CUDA 13 removed this; use " replacement)))
#define SIM_NOW_ATTRIBUTE(attribute) SIM_REMOVED_IN_13("cudaDeviceGetAttribute with " #attribute)

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;

enum cudaComputeMode {
    cudaComputeModeDefault = 0,
    cudaComputeModeExclusive = 1,
    cudaComputeModeProhibited = 2,
    cudaComputeModeExclusiveProcess = 3
};

typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    int major, minor;
    int pciDomainID, pciBusID, pciDeviceID;

    // One launch
    int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], regsPerBlock;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, reservedSharedMemPerBlock;

    // Multiprocessors
    int multiProcessorCount, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
    int regsPerMultiprocessor;
    size_t sharedMemPerMultiprocessor;

    // Memory
    size_t totalGlobalMem, totalConstMem, memPitch;
    int memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize;

    // Textures: their limits can be printed, though the simulator has no textures.
    size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3];
    int maxTexture1DLayered[2], maxTexture2DLayered[3];

    // Abilities
    int asyncEngineCount, concurrentKernels, streamPrioritiesSupported, cooperativeLaunch;
    int computePreemptionSupported, globalL1CacheSupported, localL1CacheSupported, ECCEnabled;
    int unifiedAddressing, canMapHostMemory, hostRegisterSupported, memoryPoolsSupported;
    int canUseHostPointerForRegisteredMem, hostNativeAtomicSupported;
    int managedMemory, concurrentManagedAccess, directManagedMemAccessFromHost;
    int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables;
    int integrated, tccDriver, isMultiGpuBoard, multiGpuBoardGroupID;

    int clockRate SIM_NOW_ATTRIBUTE(cudaDevAttrClockRate);
    int memoryClockRate SIM_NOW_ATTRIBUTE(cudaDevAttrMemoryClockRate);
    int computeMode SIM_NOW_ATTRIBUTE(cudaDevAttrComputeMode);
    int kernelExecTimeoutEnabled SIM_NOW_ATTRIBUTE(cudaDevAttrKernelExecTimeout);
    int singleToDoublePrecisionPerfRatio
        SIM_NOW_ATTRIBUTE(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    int deviceOverlap SIM_REMOVED_IN_13("asyncEngineCount");
    int cooperativeMultiDeviceLaunch SIM_REMOVED_IN_13("cooperativeLaunch");
} cudaDeviceProp;

typedef enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock = 1,
    cudaDevAttrMaxBlockDimX = 2,
    cudaDevAttrMaxBlockDimY = 3,
    cudaDevAttrMaxBlockDimZ = 4,
    cudaDevAttrMaxGridDimX = 5,
    cudaDevAttrMaxGridDimY = 6,
    cudaDevAttrMaxGridDimZ = 7,
    cudaDevAttrMaxSharedMemoryPerBlock = 8,
    cudaDevAttrTotalConstantMemory = 9,
    cudaDevAttrWarpSize = 10,
    cudaDevAttrMaxPitch = 11,
    cudaDevAttrMaxRegistersPerBlock = 12,
    cudaDevAttrClockRate = 13,
    cudaDevAttrTextureAlignment = 14,
    cudaDevAttrGpuOverlap = 15,
    cudaDevAttrMultiProcessorCount = 16,
    cudaDevAttrKernelExecTimeout = 17,
    cudaDevAttrIntegrated = 18,
    cudaDevAttrCanMapHostMemory = 19,
    cudaDevAttrComputeMode = 20,
    cudaDevAttrMaxTexture1DWidth = 21,
    cudaDevAttrMaxTexture2DWidth = 22,
    cudaDevAttrMaxTexture2DHeight = 23,
    cudaDevAttrMaxTexture3DWidth = 24,
    cudaDevAttrMaxTexture3DHeight = 25,
    cudaDevAttrMaxTexture3DDepth = 26,
    cudaDevAttrMaxTexture2DLayeredWidth = 27,
    cudaDevAttrMaxTexture2DLayeredHeight = 28,
    cudaDevAttrMaxTexture2DLayeredLayers = 29,
    cudaDevAttrSurfaceAlignment = 30,
    cudaDevAttrConcurrentKernels = 31,
    cudaDevAttrEccEnabled = 32,
    cudaDevAttrPciBusId = 33,
    cudaDevAttrPciDeviceId = 34,
    cudaDevAttrTccDriver = 35,
    cudaDevAttrMemoryClockRate = 36,
    cudaDevAttrGlobalMemoryBusWidth = 37,
    cudaDevAttrL2CacheSize = 38,
    cudaDevAttrMaxThreadsPerMultiProcessor = 39,
    cudaDevAttrAsyncEngineCount = 40,
    cudaDevAttrUnifiedAddressing = 41,
    cudaDevAttrMaxTexture1DLayeredWidth = 42,
    cudaDevAttrMaxTexture1DLayeredLayers = 43,
    cudaDevAttrPciDomainId = 50,
    cudaDevAttrTexturePitchAlignment = 51,
    cudaDevAttrComputeCapabilityMajor = 75,
    cudaDevAttrComputeCapabilityMinor = 76,
    cudaDevAttrStreamPrioritiesSupported = 78,
    cudaDevAttrGlobalL1CacheSupported = 79,
    cudaDevAttrLocalL1CacheSupported = 80,
    cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
    cudaDevAttrMaxRegistersPerMultiprocessor = 82,
    cudaDevAttrManagedMemory = 83,
    cudaDevAttrIsMultiGpuBoard = 84,
    cudaDevAttrMultiGpuBoardGroupID = 85,
    cudaDevAttrHostNativeAtomicSupported = 86,
    cudaDevAttrSingleToDoublePrecisionPerfRatio = 87,
    cudaDevAttrPageableMemoryAccess = 88,
    cudaDevAttrConcurrentManagedAccess = 89,
    cudaDevAttrComputePreemptionSupported = 90,
    cudaDevAttrCanUseHostPointerForRegisteredMem = 91,
    cudaDevAttrCooperativeLaunch = 95,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
    cudaDevAttrHostRegisterSupported = 99,
    cudaDevAttrPageableMemoryAccessUsesHostPageTables = 100,
    cudaDevAttrDirectManagedMemAccessFromHost = 101,
    cudaDevAttrMaxBlocksPerMultiprocessor = 106,
    cudaDevAttrMaxPersistingL2CacheSize = 108,
    cudaDevAttrReservedSharedMemoryPerBlock = 111,
    cudaDevAttrMemoryPoolsSupported = 115,
} cudaDeviceAttr;

#endif
