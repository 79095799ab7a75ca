// Programs often include this, for what cuda_runtime.h has already given them.
#include "cuda_runtime.h"

// The driver API, which the real cuda.h declares, is not simulated.
#define CUDA_VERSION CUDART_VERSION
