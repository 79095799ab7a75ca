// Makes the regions behind __shared__, __device__, __constant__ and __managed__ variables. See
// variables.h.
#include "memory/variables.h"

#include <string.h>

#include "core/errors.h"
#include "core/state.h"
#include "core/storage.h"
#include "memory/region.h"

static void variables_label(Region *region, const SimVariable *variable);
static void symbols_initialize(Region *region, const void *initial);

// -------------------------------------------------------------------------------------------------
// __device__ and __constant__ variables.

// The rewriter turns each name at file scope into a reference in this section.
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern char *__start_sim_references[] __attribute__((weak));
extern char *__stop_sim_references[] __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

static Variable **variables;
static size_t variable_count;

static Region *new_copy(Variable *variable, MemoryKind kind)
{
    Region *region = region_new(kind, OWNER_VARIABLE, variable->declared.size);
    variables_label(region, &variable->declared);
    region->device = sim_current_device;
    region->variable = variable;
    return region;
}

// Returns the address of the host's copy.
static void *symbols_add(const SimVariable *declared)
{
    Variable *variable = storage_new(sizeof *variable);
    variable->declared = *declared;
    variable->on_host = new_copy(variable, MEMORY_PAGEABLE);
    if (declared->initial) {
        void *initial = storage_new(declared->size + 1);
        variable->declared.initial = memcpy(initial, declared->initial, declared->size);
        if (declared->is_const) memcpy(variable->on_host->start, initial, declared->size);
    }
    variables = storage_grow(variables, variable_count, sizeof(Variable *));
    variables[variable_count++] = variable;
    return variable->on_host->start;
}

static Region *device_copy(Variable *variable)
{
    Region **copy = &variable->on_device[sim_current_device];
    if (*copy) return *copy;
    *copy = new_copy(variable,
                     variable->declared.storage == SIM_CONSTANT ? MEMORY_CONSTANT : MEMORY_DEVICE);
    symbols_initialize(*copy, variable->declared.initial);
    return *copy;
}

// The same place in another copy of its variable. An address outside all variables stays as it is.
static char *translate(char *address, bool to_device)
{
    const Region *region = region_near(address);
    if (!region || !region->variable || region_offset(region, address) > region->size)
        return address;
    const Region *copy = to_device ? device_copy(region->variable) : region->variable->on_host;
    return copy->start + region_offset(region, address);
}

// The host has worked out the first value, so `int *p = table` still points to the host's table.
// Gives a fresh region its first value, which is all zeros if `initial` is null.
static void symbols_initialize(Region *region, const void *initial)
{
    contents_set(region, region->start, region->size);
    if (!initial) return;
    memcpy(region->start, initial, region->size);
    if (region->element) return; // it holds only numbers
    char **words = (void *)region->start;
    for (size_t i = 0; i < region->size / sizeof *words; i++) words[i] = translate(words[i], true);
}

void symbols_reset(void)
{
    for (size_t i = 0; i < variable_count; i++) {
        Region *copy = variables[i]->on_device[sim_current_device];
        if (!copy) continue;
        memset(copy->start, 0, copy->size);
        symbols_initialize(copy, variables[i]->declared.initial);
    }
}

void symbols_bind(bool to_device)
{
    for (char **name = __start_sim_references; name < __stop_sim_references; name++)
        *name = translate(*name, to_device);
}

// A variable of a function gets its copy on a device when a thread first comes to it.
void *sim_variable_here(void *address)
{
    core_exclude_others();
    void *here = translate(address, sim_thread != NULL);
    core_share();
    return here;
}

cudaError_t symbols_find(const void *symbol, Region **region)
{
    *region = region_near(symbol);
    ENTER_CALL();
    if (!*region || (*region)->owner != OWNER_VARIABLE || (*region)->start != symbol ||
        !region_host_visible(*region))
        return sim_fail(cudaErrorInvalidSymbol,
                        "Pass the variable itself: without &, without quotes, and not a pointer "
                        "from cudaMalloc or cudaGetSymbolAddress.",
                        "the symbol is not a __device__ or __constant__ variable");
    if ((*region)->variable) *region = device_copy((*region)->variable);
    return cudaSuccess;
}

// -------------------------------------------------------------------------------------------------
// __shared__, __device__, __constant__ and __managed__ variables: each is a region of its own, or
// one for each device.

enum { MOST_DYNAMIC_BYTES = 256 << 10 };

static Region *dynamics[SIM_MOST_CORES];
static size_t dynamic_bytes;
static const Region **shared_arrays;
static size_t shared_count;

static Region *new_shared(size_t bytes)
{
    Region *region = region_new(MEMORY_SHARED, OWNER_VARIABLE, bytes);
    shared_arrays = storage_grow(shared_arrays, shared_count, sizeof(Region *));
    shared_arrays[shared_count++] = region;
    return region;
}

const Region *variables_take_overrun(void)
{
    const Region *found = NULL;
    for (size_t i = 0; i < shared_count; i++)
        if (region_take_overrun(shared_arrays[i])) found = shared_arrays[i];
    return found;
}

bool variables_is_dynamic(const Region *region)
{
    return region == dynamics[sim_core];
}

void variables_size_dynamic(size_t bytes)
{
    dynamic_bytes = bytes;
    for (int core = 0; core < SIM_MOST_CORES; core++) {
        if (!dynamics[core]) continue;
        dynamics[core]->size = bytes;
        region_take_overrun(dynamics[core]); // an earlier launch may have had more
    }
}

// Gives a region the name and the element type of a variable, and no device.
static void variables_label(Region *region, const SimVariable *variable)
{
    region->name = variable->name;
    region->element = variable->element;
    region->element_size = variable->element_size;
    region->columns = variable->columns;
    region->is_pointer = variable->is_pointer;
    region->alignment = variable->storage == SIM_DYNAMIC_SHARED ? 0 : variable->alignment;
    region->device = ANY_DEVICE;
}

// Once it has several names, none of them is sure to be the one in use.
static void *dynamic_variable(const SimVariable *variable)
{
    Region *dynamic = dynamics[sim_core];
    if (!dynamic) {
        dynamic = dynamics[sim_core] = new_shared(MOST_DYNAMIC_BYTES);
        dynamic->size = dynamic_bytes;
        variables_label(dynamic, variable);
    }
    if (strcmp(dynamic->name, variable->name) != 0) dynamic->name = "the extern __shared__ memory";
    if (dynamic->element != variable->element || dynamic->element_size != variable->element_size) {
        dynamic->element = NULL;
        dynamic->element_size = 0;
    }
    if (dynamic->columns != variable->columns) dynamic->columns = 0;
    return dynamic->start;
}

// nvcc lays out a function's __shared__ variables in the order of their declarations.
static void link_to_previous(Region *region, const char *function)
{
    static struct Last {
        const char *function;
        const Region *region;
    } * lasts;
    static size_t count;
    size_t i = 0;
    while (i < count && lasts[i].function != function) i++;
    if (i == count) {
        lasts = storage_grow(lasts, count, sizeof *lasts);
        lasts[count++] = (struct Last){function, NULL};
    }
    region->previous = lasts[i].region;
    lasts[i].region = region;
}

// nvcc drops a variable that the kernel does not use.
size_t variables_shared_offset(const Region *region)
{
    const Region *previous = region->previous;
    while (previous && previous->admitted != sim_grid.tick) previous = previous->previous;
    size_t end = previous ? variables_shared_offset(previous) + previous->size : 0;
    return (end + region->alignment - 1) / region->alignment * region->alignment;
}

static void *new_variable(const SimVariable *variable)
{
    if (variable->storage == SIM_DYNAMIC_SHARED) return dynamic_variable(variable);
    if (variable->storage == SIM_DEVICE || variable->storage == SIM_CONSTANT)
        return symbols_add(variable);
    bool is_shared = variable->storage == SIM_SHARED;
    Region *region = is_shared ? new_shared(variable->size)
                               : region_new(MEMORY_MANAGED, OWNER_VARIABLE, variable->size);
    variables_label(region, variable);
    if (is_shared)
        link_to_previous(region, variable->function);
    else
        symbols_initialize(region, variable->initial);
    return region->start;
}

void sim_variable(const SimVariable *variable, void **address)
{
    core_exclude_others();
    if (!*address) __atomic_store_n(address, new_variable(variable), __ATOMIC_RELEASE);
    core_share();
}
