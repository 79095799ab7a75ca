// Launches: checking one against the device's limits, and running it.
#include <stdlib.h>

#include "api/api.h"
#include "checks/checks.h"
#include "checks/races.h"
#include "core/errors.h"
#include "core/storage.h"
#include "memory/describe.h"
#include "memory/region.h"
#include "memory/variables.h"
#include "sim_abi.h"
#include "threads/threads.h"

typedef struct {
    Shape grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    Site site;
} Configuration;

static Configuration *configurations;
static size_t configuration_count;

// The kernels that have asked for a different amount of dynamic shared memory.
typedef struct {
    const void *kernel;
    size_t bytes;
} Allowance;

static Allowance *allowances;
static size_t allowance_count;

typedef struct {
    const void *kernel;
    unsigned threads;
} Bound;

static Bound *bounds;
static size_t bound_count;

// A kernel whose address is unknown gets the benefit of the doubt.
static const Allowance *allowance_of(const void *kernel)
{
    for (size_t i = allowance_count; i-- > 0;)
        if (!kernel || allowances[i].kernel == kernel) return &allowances[i];
    return NULL;
}

static size_t dynamic_limit(const void *kernel)
{
    const Allowance *allowance = allowance_of(kernel);
    return allowance ? allowance->bytes : device_properties()->sharedMemPerBlock;
}

unsigned sim_bound_kernel(const void *function, unsigned max_threads)
{
    bounds = storage_grow(bounds, bound_count, sizeof *bounds);
    bounds[bound_count++] = (Bound){function, max_threads};
    return max_threads;
}

static int thread_limit(const void *kernel)
{
    unsigned most = (unsigned)device_properties()->maxThreadsPerBlock;
    for (size_t i = 0; i < bound_count; i++)
        if (bounds[i].kernel == kernel && bounds[i].threads < most) most = bounds[i].threads;
    return (int)most;
}

void sim_configure(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    if (sim_thread)
        sim_unsupported("launches from inside a kernel. Launch both kernels from the host.");
    configurations = storage_grow(configurations, configuration_count, sizeof *configurations);
    configurations[configuration_count++] = (Configuration){
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream, site_here()};
}

static bool check_shape(const SimKernel *kernel, Site site, Shape shape, const int *most,
                        bool is_grid)
{
    const unsigned sizes[] = {shape.x, shape.y, shape.z};
    int axis = 0;
    while (axis < 3 && sizes[axis] >= 1 && sizes[axis] <= (unsigned)most[axis]) axis++;
    if (axis == 3) return true;
    Finding *finding = errors_refuse_launch(kernel->name, site, cudaErrorInvalidValue);
    if (!finding) return false;
    say(finding->message, "its %s has %u %s along %c, where 1 to %d are allowed",
        is_grid ? "grid" : "block", sizes[axis], is_grid ? "blocks" : "threads", "xyz"[axis],
        most[axis]);
    if (sizes[axis] == 0 && axis == 2)
        say(finding->advice, "A side that is not used has length 1, not 0. dim3(x, y) sets it so.");
    else if (sizes[axis] == 0)
        say(finding->advice, "Integer division rounds down. Do you round up, so that a part of a "
                             "block still gets a whole one? If there is no work at all, skip the "
                             "launch.");
    else if (is_grid && axis > 0)
        say(finding->advice,
            "Only x allows billions of blocks. Let a block cover more along %c, or "
            "number the blocks along x.",
            "xyz"[axis]);
    else
        say(finding->advice,
            "A launch is <<<blocks, threads in each>>>. Keep the block small, such "
            "as 256 threads, and cover the data with blocks along x.");
    return false;
}

static bool check_resources(const SimKernel *kernel, const Configuration *launch)
{
    unsigned most = (unsigned)device_properties()->maxThreadsPerBlock;
    bool bounded = kernel->max_threads && kernel->max_threads < most;
    if (bounded) most = kernel->max_threads;
    unsigned threads = launch->block.x * launch->block.y * launch->block.z;
    size_t shared_limit = dynamic_limit(kernel->function);
    if (threads <= most && launch->shared_bytes <= shared_limit) return true;
    Finding *finding = errors_refuse_launch(kernel->name, launch->site, cudaErrorInvalidValue);
    if (finding && threads > most) {
        say(finding->message, "its block has %u threads, and %s allows %u", threads,
            bounded ? "its __launch_bounds__" : "the device", most);
        say(finding->advice, "The limit is on x * y * z. Use smaller blocks, and more of them.");
    } else if (finding) {
        say(finding->message, "it asks for %zu bytes of shared memory, and may have %zu",
            launch->shared_bytes, shared_limit);
        say(finding->advice, "%s", shared_limit_advice);
    }
    return false;
}

static bool check_stream(const SimKernel *kernel, Site site, const Stream *stream)
{
    if (stream && stream->device == sim_current_device) return true;
    Finding *finding = errors_refuse_launch(kernel->name, site, cudaErrorInvalidResourceHandle);
    if (finding)
        say(finding->message, "its stream %s",
            stream ? "belongs to another device" : "was never created, or has been destroyed");
    return false;
}

void launch_report_overrun(const Region *region, Site site)
{
    // The profiler skips blocks, so a right kernel may work on junk there.
    Finding *finding = sim_profiler ? NULL : mistake_at(MISTAKE_OUT_OF_BOUNDS, site);
    if (!finding) return;
    say(finding->message, "something has written past the end of %s",
        describe_array(region, 1).text);
    say(finding->advice, "Is its size enough for so large an input?");
}

static void run(const SimKernel *kernel, const void *arguments, size_t size,
                const Configuration *launch, Stream *stream)
{
    const cudaDeviceProp *device = device_properties();
    int number = trace_launch_count();
    TraceLaunch *trace = tracing_add_launch(&(TraceLaunch){.kernel = kernel->name,
                                                           .grid = launch->grid,
                                                           .block = launch->block,
                                                           .site = launch->site,
                                                           .in_graph = graphs_launching()});
    const Operation *operation = timeline_begin(stream, kernel->name, number, launch->site);
    sim_grid =
        (Launch){.kernel = kernel,
                 .arguments = arguments,
                 .arguments_size = size,
                 .trace = trace,
                 .number = number,
                 .tick = operation->tick,
                 .settled = timeline_settled(),
                 .shared_bytes = launch->shared_bytes,
                 .shared_limit = allowance_of(kernel->function) ? device->sharedMemPerBlockOptin
                                                                : device->sharedMemPerBlock};
    variables_size_dynamic(launch->shared_bytes);
    handover_begin_launch();
    symbols_bind(true);
    if (sim_profiler)
        sim_profiler->begin_launch(
            &(ProfiledLaunch){trace, kernel->function, arguments, size, launch->shared_bytes});
    threads_run_grid();
    const Region *overrun = variables_take_overrun();
    if (overrun) launch_report_overrun(overrun, launch->site);
    symbols_bind(false);
    events_pass_second();
    tracing_work(operation, stream, (TraceWork){.kind = WORK_KERNEL});
}

// A launch as a node of a graph.
typedef struct {
    SimKernel kernel;
    Configuration launch;
    size_t size;
    char arguments[];
} Captured;

static cudaError_t replay(const void *node, Stream *stream, Site site)
{
    (void)site;
    const Captured *captured = node;
    run(&captured->kernel, captured->arguments, captured->size, &captured->launch, stream);
    mistakes_end_launch();
    return cudaSuccess;
}

static bool is_captured(const SimKernel *kernel, const void *arguments, size_t size,
                        const Configuration *launch, const Stream *stream)
{
    Captured *node = storage_new(sizeof *node + size);
    *node = (Captured){*kernel, *launch, size};
    memcpy(node->arguments, arguments, size);
    bool taken = capture_takes(stream, replay, node, sizeof *node + size, &launch->site);
    free(node);
    return taken;
}

// The kernel has ended by the time this returns, unless it is captured.
void sim_launch(const SimKernel *kernel, const void *arguments, size_t size)
{
    if (configuration_count == 0) {
        sim_fail(cudaErrorMissingConfiguration, "Launch it as in name<<<blocks, threads>>>(...).",
                 "the kernel %s is called like a plain function", kernel->name);
        return;
    }
    Configuration launch = configurations[--configuration_count];
    if (errors_enter() != cudaSuccess || errors_faulted()) return;
    const cudaDeviceProp *device = device_properties();
    Stream *stream = timeline_stream(launch.stream);
    if (sim_rehearsing) return;
    if (check_shape(kernel, launch.site, launch.block, device->maxThreadsDim, false) &&
        check_shape(kernel, launch.site, launch.grid, device->maxGridSize, true) &&
        check_resources(kernel, &launch) && check_stream(kernel, launch.site, stream) &&
        capture_check_launch(stream, &launch.site) == cudaSuccess) {
        if (!is_captured(kernel, arguments, size, &launch, stream))
            run(kernel, arguments, size, &launch, stream);
    } else {
        capture_fail_launch(stream);
        tracing_refused(
            &(TraceLaunch){.kernel = kernel->name, .grid = launch.grid, .block = launch.block});
    }
    mistakes_end_launch();
}

static cudaError_t enter_with(const void *kernel)
{
    ENTER_CALL();
    if (kernel) return cudaSuccess;
    return sim_fail(cudaErrorInvalidDeviceFunction, NULL, "the kernel is a null pointer");
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    RETURN_IF_FAILED(enter_with(kernel));
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100)
        return cudaSuccess;
    size_t most = device_properties()->sharedMemPerBlockOptin;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || (size_t)value > most)
        return sim_fail(cudaErrorInvalidValue,
                        "A block can have no more shared memory than sharedMemPerBlockOptin.",
                        "cudaFuncSetAttribute cannot set attribute %d to %d", (int)attribute,
                        value);
    allowances = storage_grow(allowances, allowance_count, sizeof *allowances);
    allowances[allowance_count++] = (Allowance){kernel, (size_t)value};
    return cudaSuccess;
}

// Only nvcc knows a kernel's registers and static shared memory. These are a small kernel's.
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    RETURN_IF_FAILED(enter_with(kernel));
    CHECK_RESULT(attributes, "cudaFuncGetAttributes");
    const cudaDeviceProp *device = device_properties();
    int version = device->major * 10 + device->minor;
    *attributes =
        (struct cudaFuncAttributes){.maxThreadsPerBlock = thread_limit(kernel),
                                    .numRegs = 32,
                                    .ptxVersion = version,
                                    .binaryVersion = version,
                                    .maxDynamicSharedSizeBytes = (int)dynamic_limit(kernel),
                                    .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    static bool noted;
    if (!noted)
        finding_report("note", site_here(), "Only nvcc knows them; occupancy depends on both.",
                       "the simulator takes each kernel to have 32 registers and no static shared "
                       "memory");
    noted = true;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference)
{
    (void)preference;
    return enter_with(kernel);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig banks)
{
    (void)banks;
    return enter_with(kernel);
}

// -------------------------------------------------------------------------------------------------
// cudaLaunchKernel: a launch by the kernel's address, with a list of its arguments' addresses.

enum { NULL_PAGE = 1 << 16 };

typedef struct {
    const void *function;
    void (*call)(void **arguments);
    size_t parameters;
} Listed;

static Listed *kernels;
static size_t kernel_count;

int sim_list_kernel(const void *function, void (*call)(void **arguments), size_t parameters)
{
    kernels = storage_grow(kernels, kernel_count, sizeof *kernels);
    kernels[kernel_count++] = (Listed){function, call, parameters};
    return 0;
}

static cudaError_t check_arguments(const Listed *kernel, void **arguments)
{
    if (arguments && kernel->parameters)
        CHECK_INPUT(arguments, kernel->parameters, "cudaLaunchKernel");
    for (size_t i = 0; i < kernel->parameters; i++) {
        const Region *region = arguments ? region_near(arguments[i]) : NULL;
        if (arguments && (uintptr_t)arguments[i] >= NULL_PAGE &&
            (!region || region_host_visible(region)))
            continue;
        return sim_fail(cudaErrorInvalidValue,
                        "The list holds the address of each argument, even of a pointer: put & "
                        "before each.",
                        "cudaLaunchKernel's argument %zu is not the address of a host variable", i);
    }
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    ENTER_CALL();
    size_t i = 0;
    while (i < kernel_count && kernels[i].function != function) i++;
    if (i == kernel_count)
        return sim_fail(cudaErrorInvalidDeviceFunction,
                        "Only a __global__ function can be launched.",
                        "cudaLaunchKernel is given something that is not a kernel");
    RETURN_IF_FAILED(check_arguments(&kernels[i], arguments));

    // The result is this launch's alone, and an older error stays for cudaGetLastError.
    cudaError_t older = cudaGetLastError();
    sim_configure(grid, block, shared_bytes, stream);
    kernels[i].call(arguments);
    cudaError_t error = cudaPeekAtLastError();
    errors_set(error ? error : older);
    return error;
}
