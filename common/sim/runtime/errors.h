// The state behind every host call: the current device, the last error, and faults in kernels.
//
// A kernel's fault surfaces as on a card: at the host's next wait, and in every call after that.
#ifndef SIM_ERRORS_H
#define SIM_ERRORS_H

#include <stdbool.h>

#include "cuda_runtime_api.h"

// Sets the last error, reports an api-error at the caller, and returns `code`. `advice` may be null.
__attribute__((format(printf, 3, 4))) cudaError_t sim_fail(cudaError_t code, const char *advice,
                                                           const char *format, ...);

int sim_current_device(void);

#endif
