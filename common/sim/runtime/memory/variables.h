// __shared__, __device__, __constant__ and __managed__ variables: each is a region of its own,
// or one for each device.
#ifndef SIM_VARIABLES_H
#define SIM_VARIABLES_H

#include "core/devices.h"
#include "memory/region.h"
#include "sim_abi.h"

// Whether this is the one region behind all extern __shared__ arrays.
bool variables_is_dynamic(const Region *region);
void variables_size_dynamic(size_t bytes);
// A shared array that region_take_overrun finds written past its end, or null.
const Region *variables_take_overrun(void);
// How far a GPU would put a __shared__ variable behind the first one of its function.
size_t variables_shared_offset(const Region *region);

// -------------------------------------------------------------------------------------------------
// __device__ and __constant__ variables. As under nvcc, each has a copy on every device and one
// more in host memory. In host code its name means the host's copy, whose only purpose is to be
// passed to the calls that take a symbol.

typedef struct Variable {
    SimVariable declared;
    Region *on_host, *on_device[SIM_MAX_DEVICES]; // a device's copy is made when it is needed
    bool host_wrote;
    Tick host_wrote_at;
    Site unsent_write; // the host's first write since the last copy to the symbol; may be empty
    Site unsent_read;  // its first read of that write; may be empty
} Variable;

// Gives the current device's copies their first values again.
void symbols_reset(void);

// Makes the variables' names mean the current device's copies, or else the host's.
void symbols_bind(bool to_device);

// The current device's copy of the variable that the host means by `symbol`. Fails if there is
// none.
cudaError_t symbols_find(const void *symbol, Region **region);

#endif
