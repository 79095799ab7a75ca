// The real names of CUDA that the simulator lacks, each with what to use in its place.
//
// They are declared as deprecated, so the compiler itself tells a true use from a misspelling or a
// variable of the program's own, and unsupported.awk finds our words in its warning. Calls and
// constants are declared as variables, whose every mention is reported, whatever the arguments.
// For C and C++.
#ifndef SIM_LACKING_H
#define SIM_LACKING_H

// No option of the program's may hide that warning.
#pragma GCC diagnostic warning "-Wdeprecated-declarations"

#define SIM_LACKS(feature, advice) __attribute__((deprecated("sim_lacks (" feature "). " advice)))

#define SIM_FEATURE                                                                                \
    SIM_LACKS("graphs that are built or changed node by node",                                     \
              "Capture a stream, and keep values that change in device memory.")
SIM_FEATURE typedef int cudaKernelNodeParams, cudaMemsetParams, cudaHostNodeParams,
    cudaGraphExecUpdateResultInfo;
SIM_FEATURE extern int cudaDeviceGetGraphMemAttribute, cudaDeviceGraphMemTrim,
    cudaDeviceSetGraphMemAttribute, cudaGraphAddChildGraphNode, cudaGraphAddDependencies,
    cudaGraphAddEmptyNode, cudaGraphAddEventRecordNode, cudaGraphAddEventWaitNode,
    cudaGraphAddExternalSemaphoresSignalNode, cudaGraphAddExternalSemaphoresWaitNode,
    cudaGraphAddHostNode, cudaGraphAddKernelNode, cudaGraphAddMemAllocNode, cudaGraphAddMemFreeNode,
    cudaGraphAddMemcpyNode, cudaGraphAddMemcpyNode1D, cudaGraphAddMemcpyNodeFromSymbol,
    cudaGraphAddMemcpyNodeToSymbol, cudaGraphAddMemsetNode, cudaGraphAddNode,
    cudaGraphChildGraphNodeGetGraph, cudaGraphClone, cudaGraphConditionalHandleCreate,
    cudaGraphCreate, cudaGraphDebugDotPrint, cudaGraphDestroyNode, cudaGraphEventRecordNodeGetEvent,
    cudaGraphEventRecordNodeSetEvent, cudaGraphEventWaitNodeGetEvent,
    cudaGraphEventWaitNodeSetEvent, cudaGraphExecChildGraphNodeSetParams,
    cudaGraphExecEventRecordNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent,
    cudaGraphExecExternalSemaphoresSignalNodeSetParams,
    cudaGraphExecExternalSemaphoresWaitNodeSetParams, cudaGraphExecGetFlags,
    cudaGraphExecHostNodeSetParams, cudaGraphExecKernelNodeSetParams,
    cudaGraphExecMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams1D,
    cudaGraphExecMemcpyNodeSetParamsFromSymbol, cudaGraphExecMemcpyNodeSetParamsToSymbol,
    cudaGraphExecMemsetNodeSetParams, cudaGraphExecNodeSetParams, cudaGraphExecUpdate,
    cudaGraphExternalSemaphoresSignalNodeGetParams, cudaGraphExternalSemaphoresSignalNodeSetParams,
    cudaGraphExternalSemaphoresWaitNodeGetParams, cudaGraphExternalSemaphoresWaitNodeSetParams,
    cudaGraphGetEdges, cudaGraphGetRootNodes, cudaGraphHostNodeGetParams,
    cudaGraphHostNodeSetParams, cudaGraphInstantiateWithParams,
    cudaGraphInstantiateFlagDeviceLaunch, cudaGraphKernelNodeCopyAttributes,
    cudaGraphKernelNodeGetAttribute, cudaGraphKernelNodeGetParams, cudaGraphKernelNodeSetAttribute,
    cudaGraphKernelNodeSetParams, cudaGraphMemAllocNodeGetParams, cudaGraphMemFreeNodeGetParams,
    cudaGraphMemcpyNodeGetParams, cudaGraphMemcpyNodeSetParams, cudaGraphMemcpyNodeSetParams1D,
    cudaGraphMemcpyNodeSetParamsFromSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
    cudaGraphMemsetNodeGetParams, cudaGraphMemsetNodeSetParams, cudaGraphNodeFindInClone,
    cudaGraphNodeGetDependencies, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetEnabled,
    cudaGraphNodeGetType, cudaGraphNodeSetEnabled, cudaGraphNodeSetParams,
    cudaGraphReleaseUserObject, cudaGraphRemoveDependencies, cudaGraphRetainUserObject,
    cudaStreamBeginCaptureToGraph, cudaStreamGetCaptureInfo, cudaStreamUpdateCaptureDependencies,
    cudaThreadExchangeStreamCaptureMode, cudaUserObjectCreate, cudaUserObjectRelease,
    cudaUserObjectRetain, cudaEventRecordWithFlags;
#undef SIM_FEATURE

#define SIM_FEATURE SIM_LACKS("memory pools and sharing", "Use cudaMalloc or cudaMallocAsync.")
SIM_FEATURE typedef int cudaMemPool_t, cudaIpcMemHandle_t, cudaIpcEventHandle_t;
SIM_FEATURE extern int cudaDestroyExternalMemory, cudaDestroyExternalSemaphore,
    cudaDeviceGetDefaultMemPool, cudaDeviceGetMemPool, cudaDeviceGetNvSciSyncAttributes,
    cudaDeviceSetMemPool, cudaExternalMemoryGetMappedBuffer,
    cudaExternalMemoryGetMappedMipmappedArray, cudaImportExternalMemory,
    cudaImportExternalSemaphore, cudaIpcCloseMemHandle, cudaIpcGetEventHandle, cudaIpcGetMemHandle,
    cudaIpcOpenEventHandle, cudaIpcOpenMemHandle, cudaMallocFromPoolAsync, cudaMemGetDefaultMemPool,
    cudaMemGetMemPool, cudaMemPoolCreate, cudaMemPoolDestroy, cudaMemPoolExportPointer,
    cudaMemPoolExportToShareableHandle, cudaMemPoolGetAccess, cudaMemPoolGetAttribute,
    cudaMemPoolImportFromShareableHandle, cudaMemPoolImportPointer, cudaMemPoolSetAccess,
    cudaMemPoolSetAttribute, cudaMemPoolTrimTo, cudaMemSetMemPool,
    cudaSignalExternalSemaphoresAsync, cudaWaitExternalSemaphoresAsync;
#undef SIM_FEATURE

#define SIM_FEATURE                                                                                \
    SIM_LACKS("textures, surfaces and arrays",                                                     \
              "Use an array from cudaMalloc, and clamp or interpolate in the kernel.")
SIM_FEATURE typedef int cudaTextureObject_t, cudaSurfaceObject_t, cudaArray_t,
    cudaChannelFormatDesc;
SIM_FEATURE extern int cudaArrayGetInfo, cudaArrayGetMemoryRequirements, cudaArrayGetPlane,
    cudaArrayGetSparseProperties, cudaCreateChannelDesc, cudaCreateSurfaceObject,
    cudaCreateTextureObject, cudaDestroySurfaceObject, cudaDestroyTextureObject,
    cudaDeviceGetTexture1DLinearMaxWidth, cudaFreeArray, cudaFreeMipmappedArray, cudaGetChannelDesc,
    cudaGetMipmappedArrayLevel, cudaGetSurfaceObjectResourceDesc, cudaGetTextureObjectResourceDesc,
    cudaGetTextureObjectResourceViewDesc, cudaGetTextureObjectTextureDesc,
    cudaGraphicsGLRegisterImage, cudaGraphicsResourceGetMappedMipmappedArray,
    cudaGraphicsSubResourceGetMappedArray, cudaMalloc3DArray, cudaMallocArray,
    cudaMallocMipmappedArray, cudaMemcpy2DArrayToArray, cudaMemcpy2DFromArray,
    cudaMemcpy2DFromArrayAsync, cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync,
    cudaMemcpyArrayToArray, cudaMemcpyFromArray, cudaMemcpyFromArrayAsync, cudaMemcpyToArray,
    cudaMemcpyToArrayAsync, cudaMipmappedArrayGetMemoryRequirements,
    cudaMipmappedArrayGetSparseProperties, cudaBindTexture, cudaBindTexture2D,
    cudaBindTextureToArray;
#undef SIM_FEATURE

#define SIM_FEATURE                                                                                \
    SIM_LACKS("3D memory",                                                                         \
              "Use one array from cudaMalloc, with the index (z * height + y) * width + x.")
SIM_FEATURE typedef int cudaExtent, cudaPitchedPtr, cudaPos, cudaMemcpy3DParms;
SIM_FEATURE extern int cudaMalloc3D, cudaMemcpy3D, cudaMemcpy3DAsync, cudaMemcpy3DBatchAsync,
    cudaMemcpy3DPeer, cudaMemcpy3DPeerAsync, cudaMemset3D, cudaMemset3DAsync, make_cudaExtent,
    make_cudaPitchedPtr, make_cudaPos;
#undef SIM_FEATURE

SIM_LACKS("a sync of the whole grid", "End the kernel there, and launch a second one.")
extern int cudaLaunchCooperativeKernel;

#define SIM_FEATURE SIM_LACKS("launch attributes and kernel libraries", "Launch with <<<...>>>.")
SIM_FEATURE typedef int cudaLaunchAttribute, cudaKernel_t;
SIM_FEATURE extern int cudaFuncGetName, cudaFuncGetParamInfo, cudaGetFuncBySymbol, cudaGetKernel,
    cudaKernelSetAttributeForDevice, cudaLaunchKernelExC, cudaLibraryEnumerateKernels,
    cudaLibraryGetGlobal, cudaLibraryGetKernel, cudaLibraryGetKernelCount, cudaLibraryGetManaged,
    cudaLibraryGetUnifiedFunction, cudaLibraryLoadData, cudaLibraryLoadFromFile, cudaLibraryUnload;
#undef SIM_FEATURE

SIM_LACKS("thread block clusters",
          "Let blocks share data through global memory, between two launches.")
extern int cudaOccupancyMaxActiveClusters, cudaOccupancyMaxPotentialClusterSize,
    cudaFuncAttributeNonPortableClusterSizeAllowed;

SIM_LACKS("a form of the occupancy calls", "Use cudaOccupancyMaxActiveBlocksPerMultiprocessor.")
extern int cudaOccupancyAvailableDynamicSMemPerBlock,
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    cudaOccupancyMaxPotentialBlockSizeVariableSMem,
    cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags,
    cudaOccupancyMaxPotentialBlockSizeWithFlags;

SIM_LACKS("batches of copies", "Make one call for each copy.")
extern int cudaMemPrefetchBatchAsync, cudaMemcpyBatchAsync;

#define SIM_FEATURE SIM_LACKS("a query or a hint", "Leave it out.")
SIM_FEATURE typedef int cudaStreamAttrValue;
SIM_FEATURE extern int cudaCtxResetPersistingL2Cache, cudaDeviceFlushGPUDirectRDMAWrites,
    cudaDeviceGetByPCIBusId, cudaDeviceGetHostAtomicCapabilities,
    cudaDeviceGetP2PAtomicCapabilities, cudaDeviceGetP2PAttribute, cudaDeviceGetPCIBusId,
    cudaDeviceRegisterAsyncNotification, cudaDeviceUnregisterAsyncNotification,
    cudaGetDriverEntryPoint, cudaGetDriverEntryPointByVersion, cudaGetExportTable, cudaHostGetFlags,
    cudaInitDevice, cudaLogsCurrent, cudaLogsDumpToFile, cudaLogsDumpToMemory,
    cudaLogsRegisterCallback, cudaLogsUnregisterCallback, cudaMemDiscardAndPrefetchBatchAsync,
    cudaMemDiscardBatchAsync, cudaMemRangeGetAttribute, cudaMemRangeGetAttributes,
    cudaSetValidDevices, cudaStreamAttachMemAsync, cudaStreamCopyAttributes, cudaStreamGetAttribute,
    cudaStreamGetDevice, cudaStreamGetId, cudaStreamGetPriority, cudaStreamSetAttribute,
    cudaDevAttrCanFlushRemoteWrites, cudaDevAttrClusterLaunch, cudaDevAttrD3D12CigSupported,
    cudaDevAttrDeferredMappingCudaArraySupported, cudaDevAttrGPUDirectRDMAFlushWritesOptions,
    cudaDevAttrGPUDirectRDMASupported, cudaDevAttrGPUDirectRDMAWritesOrdering,
    cudaDevAttrGpuPciDeviceId, cudaDevAttrGpuPciSubsystemId, cudaDevAttrHostMemoryPoolsSupported,
    cudaDevAttrHostNumaId, cudaDevAttrHostNumaMemoryPoolsSupported,
    cudaDevAttrHostNumaMultinodeIpcSupported, cudaDevAttrHostRegisterReadOnlySupported,
    cudaDevAttrIpcEventSupport, cudaDevAttrMaxAccessPolicyWindowSize,
    cudaDevAttrMaxSurface1DLayeredLayers, cudaDevAttrMaxSurface1DLayeredWidth,
    cudaDevAttrMaxSurface1DWidth, cudaDevAttrMaxSurface2DHeight,
    cudaDevAttrMaxSurface2DLayeredHeight, cudaDevAttrMaxSurface2DLayeredLayers,
    cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface3DDepth,
    cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DWidth,
    cudaDevAttrMaxSurfaceCubemapLayeredLayers, cudaDevAttrMaxSurfaceCubemapLayeredWidth,
    cudaDevAttrMaxSurfaceCubemapWidth, cudaDevAttrMaxTexture1DLinearWidth,
    cudaDevAttrMaxTexture1DMipmappedWidth, cudaDevAttrMaxTexture2DGatherHeight,
    cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DLinearHeight,
    cudaDevAttrMaxTexture2DLinearPitch, cudaDevAttrMaxTexture2DLinearWidth,
    cudaDevAttrMaxTexture2DMipmappedHeight, cudaDevAttrMaxTexture2DMipmappedWidth,
    cudaDevAttrMaxTexture3DDepthAlt, cudaDevAttrMaxTexture3DHeightAlt,
    cudaDevAttrMaxTexture3DWidthAlt, cudaDevAttrMaxTextureCubemapLayeredLayers,
    cudaDevAttrMaxTextureCubemapLayeredWidth, cudaDevAttrMaxTextureCubemapWidth,
    cudaDevAttrMemSyncDomainCount, cudaDevAttrMemoryPoolSupportedHandleTypes, cudaDevAttrMpsEnabled,
    cudaDevAttrNumaConfig, cudaDevAttrNumaId, cudaDevAttrOnlyPartialHostNativeAtomicSupported,
    cudaDevAttrSparseCudaArraySupported, cudaDevAttrTimelineSemaphoreInteropSupported,
    cudaDevAttrVulkanCigSupported;
#undef SIM_FEATURE

SIM_LACKS("a rare error code", "The simulator never returns it, so leave it out.")
extern int cudaErrorAddressOfConstant, cudaErrorApiFailureBase, cudaErrorArrayIsMapped,
    cudaErrorCallRequiresNewerDriver, cudaErrorCdpNotSupported, cudaErrorCdpVersionMismatch,
    cudaErrorCompatNotSupportedOnDevice, cudaErrorContained, cudaErrorDeviceNotLicensed,
    cudaErrorDuplicateSurfaceName, cudaErrorDuplicateTextureName, cudaErrorDuplicateVariableName,
    cudaErrorExternalDevice, cudaErrorFileNotFound, cudaErrorFunctionNotLoaded,
    cudaErrorGraphExecUpdateFailure, cudaErrorIncompatibleDriverContext,
    cudaErrorInvalidChannelDescriptor, cudaErrorInvalidClusterSize, cudaErrorInvalidFilterSetting,
    cudaErrorInvalidNormSetting, cudaErrorInvalidResourceConfiguration,
    cudaErrorInvalidResourceType, cudaErrorInvalidSource, cudaErrorInvalidSurface,
    cudaErrorInvalidTexture, cudaErrorInvalidTextureBinding, cudaErrorJitCompilationDisabled,
    cudaErrorJitCompilerNotFound, cudaErrorLaunchFileScopedSurf, cudaErrorLaunchFileScopedTex,
    cudaErrorLaunchIncompatibleTexturing, cudaErrorLaunchMaxDepthExceeded,
    cudaErrorLaunchPendingCountExceeded, cudaErrorLossyQuery, cudaErrorMemoryValueTooLarge,
    cudaErrorMixedDeviceExecution, cudaErrorMpsClientTerminated, cudaErrorMpsConnectionFailed,
    cudaErrorMpsMaxClientsReached, cudaErrorMpsMaxConnectionsReached, cudaErrorMpsRpcFailure,
    cudaErrorMpsServerNotReady, cudaErrorNotYetImplemented, cudaErrorNvlinkUncorrectable,
    cudaErrorPriorLaunchFailure, cudaErrorProfilerAlreadyStarted, cudaErrorProfilerAlreadyStopped,
    cudaErrorProfilerDisabled, cudaErrorProfilerNotInitialized, cudaErrorSharedObjectInitFailed,
    cudaErrorSharedObjectSymbolNotFound, cudaErrorSoftwareValidityNotEstablished,
    cudaErrorStartupFailure, cudaErrorStreamCaptureWrongThread, cudaErrorSyncDepthExceeded,
    cudaErrorSynchronizationError, cudaErrorSystemNotReady, cudaErrorTensorMemoryLeak,
    cudaErrorTextureFetchFailed, cudaErrorTextureNotBound, cudaErrorTimeout, cudaErrorTooManyPeers,
    cudaErrorUnsupportedDevSideSync, cudaErrorUnsupportedExecAffinity;

#if defined(__cplusplus) && defined(__CUDACC__)

SIM_LACKS("textures, surfaces and arrays", "Read and write an array from cudaMalloc.")
extern int tex1Dfetch, tex1DLayered, tex2DLayered, tex2Dgather, tex1DLod, tex2DLod, tex3DLod,
    texCubemap, surf1Dread, surf1Dwrite, surf2Dread, surf2Dwrite, surf3Dread, surf3Dwrite;

SIM_LACKS("intrinsics for packed integers", "Work on each part with shifts and masks.")
extern int __vabs2, __vabs4, __vabsdiffs2, __vabsdiffs4, __vabsdiffu2, __vabsdiffu4, __vabsss2,
    __vabsss4, __vadd2, __vadd4, __vaddss2, __vaddss4, __vaddus2, __vaddus4, __vavgs2, __vavgs4,
    __vavgu2, __vavgu4, __vcmpeq2, __vcmpeq4, __vcmpges2, __vcmpges4, __vcmpgeu2, __vcmpgeu4,
    __vcmpgts2, __vcmpgts4, __vcmpgtu2, __vcmpgtu4, __vcmples2, __vcmples4, __vcmpleu2, __vcmpleu4,
    __vcmplts2, __vcmplts4, __vcmpltu2, __vcmpltu4, __vcmpne2, __vcmpne4, __vhaddu2, __vhaddu4,
    __viaddmax_s16x2, __viaddmax_s16x2_relu, __viaddmax_s32, __viaddmax_s32_relu, __viaddmax_u16x2,
    __viaddmax_u32, __viaddmin_s16x2, __viaddmin_s16x2_relu, __viaddmin_s32, __viaddmin_s32_relu,
    __viaddmin_u16x2, __viaddmin_u32, __vibmax_s16x2, __vibmax_s32, __vibmax_u16x2, __vibmax_u32,
    __vibmin_s16x2, __vibmin_s32, __vibmin_u16x2, __vibmin_u32, __vimax3_s16x2, __vimax3_s16x2_relu,
    __vimax3_s32, __vimax3_s32_relu, __vimax3_u16x2, __vimax3_u32, __vimax_s16x2_relu,
    __vimax_s32_relu, __vimin3_s16x2, __vimin3_s16x2_relu, __vimin3_s32, __vimin3_s32_relu,
    __vimin3_u16x2, __vimin3_u32, __vimin_s16x2_relu, __vimin_s32_relu, __vmaxs2, __vmaxs4,
    __vmaxu2, __vmaxu4, __vmins2, __vmins4, __vminu2, __vminu4, __vneg2, __vneg4, __vnegss2,
    __vnegss4, __vsads2, __vsads4, __vsadu2, __vsadu4, __vseteq2, __vseteq4, __vsetges2, __vsetges4,
    __vsetgeu2, __vsetgeu4, __vsetgts2, __vsetgts4, __vsetgtu2, __vsetgtu4, __vsetles2, __vsetles4,
    __vsetleu2, __vsetleu4, __vsetlts2, __vsetlts4, __vsetltu2, __vsetltu4, __vsetne2, __vsetne4,
    __vsub2, __vsub4, __vsubss2, __vsubss4, __vsubus2, __vsubus4, __dp2a_lo, __dp2a_hi;

SIM_LACKS("thread block clusters",
          "Let blocks share data through global memory, between two launches.")
extern int __clusterDim, __clusterIdx, __clusterRelativeBlockRank, __clusterSizeInBlocks,
    __cluster_barrier_arrive, __cluster_barrier_wait, __threadfence_cluster;

SIM_LACKS("address spaces", "Use plain pointers.")
extern int __isGlobal, __isShared, __isConstant, __isLocal, __isGridConstant,
    __cvta_generic_to_shared, __cvta_generic_to_global, __cvta_shared_to_generic,
    __cvta_global_to_generic;

SIM_LACKS("numbered barriers", "Use __syncthreads.")
extern int __barrier_sync, __barrier_sync_count;

SIM_LACKS("stopping a kernel", "Use assert(false).")
extern int __trap, __brkpt;

SIM_LACKS("an intrinsic", "Write it out in plain C.")
extern int __fns, __fmaf_ieee_rd, __fmaf_ieee_rn, __fmaf_ieee_ru, __fmaf_ieee_rz, __prof_trigger;

#define SIM_FEATURE SIM_LACKS("vectors with a stated alignment", "Use double4 and its kin.")
SIM_FEATURE typedef int double4_16a, double4_32a, long4_16a, long4_32a, ulong4_16a, ulong4_32a,
    longlong4_16a, longlong4_32a, ulonglong4_16a, ulonglong4_32a;
SIM_FEATURE extern int make_double4_16a, make_double4_32a, make_long4_16a, make_long4_32a,
    make_ulong4_16a, make_ulong4_32a, make_longlong4_16a, make_longlong4_32a, make_ulonglong4_16a,
    make_ulonglong4_32a;
#undef SIM_FEATURE

// A program may have functions of its own with the next names, so they are functions too.
#define SIM_LACKS_FETCH(name)                                                                      \
    template <class Type = float>                                                                  \
    SIM_LACKS("textures, surfaces and arrays", "Read an array from cudaMalloc.")                   \
    Type name(unsigned long long texture, ...);
SIM_LACKS_FETCH(tex1D)
SIM_LACKS_FETCH(tex2D)
SIM_LACKS_FETCH(tex3D)
#undef SIM_LACKS_FETCH

#define SIM_LACKS_MATHS(name)                                                                      \
    template <class Real>                                                                          \
    SIM_LACKS("a maths function", "Write an approximation.")                                       \
    Real name(Real);                                                                               \
    template <class Real>                                                                          \
    SIM_LACKS("a maths function", "Write an approximation.")                                       \
    float name##f(Real);
SIM_LACKS_MATHS(erfinv)
SIM_LACKS_MATHS(erfcinv)
SIM_LACKS_MATHS(erfcx)
SIM_LACKS_MATHS(normcdfinv)
SIM_LACKS_MATHS(cyl_bessel_i0)
SIM_LACKS_MATHS(cyl_bessel_i1)
#undef SIM_LACKS_MATHS

#endif

#endif
