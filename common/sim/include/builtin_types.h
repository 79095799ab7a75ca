// Programs often include this, for what cuda_runtime.h has already given them.
#include "cuda_runtime.h"
