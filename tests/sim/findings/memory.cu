// Bad accesses: out-of-bounds, uninitialized and wrong-memory.
#include "cases.h"

__global__ void add(const float *a, const float *b, float *c)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // ! out-of-bounds x255: thread 1 of block 1 reads element 257 of a, an array of 257 floats.
    //   The launch has 512 threads for 257 elements
    c[i] = a[i] + b[i];
}

CASE(spare_threads)
{
    add<<<2, 256>>>(counting<float>(257), counting<float>(257), zeros<float>(257));
}

__global__ void fill_2d(int *out, int width)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    // ! out-of-bounds x8: thread (0, 3) of block (0, 1) writes element 56 of d_image, an array of
    //   56 ints ... 224 bytes at {other}
    out[y * width + x] = 1;
}

CASE(two_dimensions)
{
    int *d_image;
    cudaMalloc((void **)&d_image, 7 * 8 * sizeof(int)); // other
    fill_2d<<<dim3(2, 2), dim3(4, 4)>>>(d_image, 8);
}

__global__ void fill(float *out, int n)
{
    // ! out-of-bounds x48: writes element 16 of d_out, an array of 16 floats ... sizeof
    if (threadIdx.x < n) out[threadIdx.x] = 1;
}

CASE(size_without_sizeof)
{
    float *d_out;
    cudaMalloc(reinterpret_cast<void **>(&d_out), 64);
    fill<<<1, 64>>>(d_out, 64);
}

__global__ void left_neighbour(const int *in, int *out)
{
    int i = threadIdx.x;
    // ! out-of-bounds: thread 0 of block 0 reads element -1 of ... The index is negative
    out[i] = in[i - 1];
    // ! out-of-bounds: reads element 4294967295 of ... That is -1 as an unsigned number
    out[i] = in[threadIdx.x - 1];
}

CASE(before_the_start)
{
    left_neighbour<<<1, 8>>>(counting(8), zeros(8));
}

__global__ void far_away(int *out)
{
    // ! out-of-bounds: writes element 100000000 of data, an array of 8 ints
    out[100000000] = 1;
}

CASE(far_overrun_fails_the_launch)
{
    far_away<<<1, 1>>>(zeros(8));
    assert(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

__global__ void by_fours(float4 *out)
{
    // ! out-of-bounds: thread 2 of block 0 writes element 10 of data, an array of 10 floats
    out[threadIdx.x] = make_float4(1, 2, 3, 4);
}

CASE(vector_straddles_the_end)
{
    by_fours<<<1, 3>>>((float4 *)zeros<float>(10));
}

__global__ void misaligned(const float *in, float4 *out)
{
    // ! out-of-bounds: misaligned access at byte 4 of in ... multiple of 16 bytes
    *out = *(const float4 *)(in + 1);
}

CASE(misaligned_vector)
{
    misaligned<<<1, 1>>>(zeros<float>(8), (float4 *)zeros<float>(4));
}

__global__ void said_to_be_aligned(const float *in, float4 *out)
{
    memcpy(out, __builtin_assume_aligned(in + 1, 16, 4), sizeof *out);
    // ! out-of-bounds: misaligned access at byte 4 of in ... multiple of 16 bytes
    memcpy(out, __builtin_assume_aligned(in + 1, 16), sizeof *out);
}

CASE(a_false_assumption_of_alignment)
{
    said_to_be_aligned<<<1, 1>>>(zeros<float>(8), (float4 *)zeros<float>(4));
}

__global__ void global_index_in_shared(int *out)
{
    __shared__ int tile[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // ! out-of-bounds x32: thread 0 of block 1 uses 32 as an index of the shared array tile,
    //   where only 0 to 31 exist ... place within the block
    tile[i] = i;
    __syncthreads();
    out[i] = tile[threadIdx.x];
}

CASE(shared_overrun)
{
    global_index_in_shared<<<2, 32>>>(zeros(64));
}

__global__ void long_row()
{
    __shared__ float rows[4][6];
    int order[] = {0, 1, 2, 3, 4, 5, 6};
    // ! out-of-bounds: thread 6 of block 0 uses 6 as the second index of the shared array rows,
    //   where only 0 to 5 exist
    rows[order[0]][order[threadIdx.x]] = 1;
}

CASE(row_overrun)
{
    long_row<<<1, 7>>>();
}

__global__ void digits(int *out, int n)
{
    int digit[3];
    // ! out-of-bounds x4: thread 0 of block 0 uses 3 as an index of the array digit
    for (int i = 0; i < n; i++) digit[i] = i;
    out[threadIdx.x] = digit[0];
}

CASE(local_overrun)
{
    digits<<<1, 4>>>(zeros(4), 4);
}

__global__ void dynamic_shared()
{
    extern __shared__ float partial[];
    // ! out-of-bounds x24: writes element 8 of partial, a shared array of 8 floats ... third
    //   argument
    partial[threadIdx.x] = 0;
}

CASE(dynamic_shared_in_elements)
{
    dynamic_shared<<<1, 32, 32>>>();
}

CASE(copy_past_a_host_array)
{
    int *from_malloc = (int *)malloc(40), *from_new = new int[10], *device = zeros(11);
    // ! out-of-bounds: the copy's destination needs 44 bytes, but its allocation has only 40
    cudaMemcpy(from_malloc, device, 44, cudaMemcpyDeviceToHost);
    // ! out-of-bounds: the copy's source needs 44 bytes, but its allocation has only 40
    cudaMemcpy(device, from_new, 44, cudaMemcpyHostToDevice);
    free(from_malloc);
    delete[] from_new;
}

CASE(host_past_managed_array)
{
    int *values;
    cudaMallocManaged(&values, 10 * sizeof(int));
    // ! out-of-bounds: the host writes element 10 of values, a managed array of 10 ints
    for (int i = 0; i <= 10; i++) values[i] = i;
}

__global__ void accumulate(int *sum)
{
    // ! uninitialized: thread 0 of block 0 atomically updates element 0 of d_sum ... nothing has
    //   set ... allocated at {other}
    atomicAdd(sum, 1);
}

CASE(sum_never_zeroed)
{
    int *d_sum;
    cudaMalloc(&d_sum, sizeof(int)); // other
    accumulate<<<2, 32>>>(d_sum);
}

__global__ void count_threads(int *count)
{
    atomicAdd(count, 1); // other
}

CASE(one_byte_zeroed)
{
    int *d_count;
    cudaMalloc(&d_count, sizeof(int));
    // ! uninitialized: cudaMemset sets only 1 of the 4 bytes of d_count. At {other}
    cudaMemset(d_count, 0, 1);
    count_threads<<<1, 32>>>(d_count);
}

__global__ void mark_letter(int *out, const char *text)
{
    __shared__ int seen[256];
    char letter = *text;
    // ! out-of-bounds: uses -56 as an index of the shared array seen ... read as a plain char
    seen[letter] = 1;
    *out = seen[letter];
}

CASE(negative_shared_index)
{
    char *text;
    cudaMalloc(&text, 1);
    cudaMemset(text, 200, 1);
    mark_letter<<<1, 1>>>(zeros(1), text);
    cudaFree(text);
}

__global__ void twice(float *values)
{
    // ! uninitialized x11: thread 5 of block 0 reads element 5 of d_in, an array of 16 floats
    values[threadIdx.x] *= 2;
}

CASE(input_copied_in_part)
{
    float host[16] = {}, *d_in;
    cudaMalloc(&d_in, sizeof host);
    cudaMemcpy(d_in, host, 20, cudaMemcpyHostToDevice);
    twice<<<1, 16>>>(d_in);
}

__global__ void ragged_tile(const int *in, int *out, int n)
{
    __shared__ int tile[8];
    int i = blockIdx.x * 8 + threadIdx.x;
    if (i < n) tile[threadIdx.x] = in[i];
    __syncthreads();
    // ! uninitialized x3: thread ... of block 1 reads element ... of tile, a shared array of 8 ints
    //   ... junk in every block
    out[i] = tile[7 - threadIdx.x];
}

CASE(shared_left_over_from_another_block)
{
    ragged_tile<<<2, 8>>>(counting(13), zeros(16), 13);
}

__global__ void number(int *out)
{
    out[threadIdx.x] = threadIdx.x;
}

CASE(host_uses_what_no_thread_wrote)
{
    int host[8], *d_out, sum = 0;
    cudaMalloc(&d_out, sizeof host);
    number<<<1, 7>>>(d_out);
    cudaMemcpy(host, d_out, sizeof host, cudaMemcpyDeviceToHost); // other
    // ! uninitialized: element 7 of host ... the copy at {other} took from device memory
    for (int i = 0; i < 8; i++) sum ^= host[i];
    printf("%d\n", sum);
}

__global__ void increment(int *values)
{
    // ! wrong-memory x10: thread 0 of block 0 reads element 0 of a host array of 10 ... cudaMalloc
    values[threadIdx.x]++;
}

CASE(host_pointer_in_kernel)
{
    int *host = (int *)calloc(10, sizeof(int));
    increment<<<1, 10>>>(host);
    assert(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    free(host);
}

struct Matrix {
    int width, *elements;
};

__global__ void through_struct(const Matrix *matrix)
{
    // ! wrong-memory: writes element 0 of elements ... The pointer is stored inside device
    matrix->elements[0] = 1;
}

CASE(shallow_copy_of_a_struct)
{
    int elements[4];
    Matrix host = {2, elements}, *device;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
    through_struct<<<1, 1>>>(device);
}

__global__ void through_null(int *out)
{
    // ! wrong-memory x4: writes through a null pointer
    out[threadIdx.x] = 1;
}

CASE(null_pointer)
{
    through_null<<<1, 4>>>(NULL);
}

__global__ void through_junk(int *out)
{
    // ! wrong-memory: writes through a pointer that holds junk ... cudaMalloc
    *out = 1;
}

CASE(pointer_never_set)
{
    int *never_set[1];
    through_junk<<<1, 1>>>(*never_set);
}

CASE(device_pointer_on_host)
{
    int *device = zeros(4);
    // ! wrong-memory: the host reads element 2 of data, an array of 4 ints, which is in the
    //   device's memory ... cudaMemcpy
    printf("%d\n", device[2]);
}

__global__ void after_free(int *out)
{
    // ! wrong-memory: writes element 0 of data, an array of 4 ints, which was freed at {other}
    *out = 1;
}

CASE(kernel_uses_freed_memory)
{
    int *device = zeros(4);
    cudaFree(device); // other
    after_free<<<1, 1>>>(device);
}

CASE(copy_from_freed_memory)
{
    int host, *device = zeros(4);
    cudaFree(device); // other
    // ! wrong-memory: the copy's source was freed at {other}
    assert(cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
}

CASE(free_of_device_memory)
{
    // ! wrong-memory: the host calls free on ... cudaFree
    free(zeros(4));
}

CASE(delete_of_device_memory)
{
    int *device = zeros(4);
    // ! wrong-memory: the host calls delete on ... cudaFree
    delete[] device;
}

__constant__ float weights[4];

__global__ void change_constant()
{
    // ! wrong-memory: writes element 1 of weights, a constant array of 4 floats ... only read
    weights[1] = 2;
}

CASE(write_to_constant_memory)
{
    change_constant<<<1, 1>>>();
}

__global__ void atomic_on_parameter(int count)
{
    // ! wrong-memory x2: uses an atomic on a local variable
    atomicAdd(&count, 1);
}

CASE(atomic_on_local)
{
    atomic_on_parameter<<<1, 2>>>(0);
}

__global__ void elsewhere(int *out)
{
    // ! wrong-memory: which is on device 0, while the kernel runs on device 1
    *out = 1;
}

CASE(memory_of_another_device)
{
    int *device = zeros(1);
    cudaSetDevice(1);
    elsewhere<<<1, 1>>>(device);
    cudaSetDevice(0);
}

__global__ void hinted(const int *in, int *out)
{
    __shared__ int tile[1];
    tile[0] = __ldg(in);
    // ! wrong-memory: uses __ldg on tile, a shared array ... only for global memory
    *out = __ldg(tile);
}

CASE(a_cache_hint_for_shared_memory)
{
    hinted<<<1, 1>>>(zeros(1), zeros(1));
}

__global__ void add_vectors(float4 *total)
{
    __shared__ float4 own;
    own = {};
    atomicAdd(total, own);
    // ! wrong-memory: uses atomicAdd of a float4 on own
    atomicAdd(&own, *total);
}

CASE(a_vector_atomic_in_shared_memory)
{
    add_vectors<<<1, 1>>>((float4 *)zeros<float>(4));
}

__global__ void wide_loads(float4 *out)
{
    struct Four {
        float values[4];
    };
    __shared__ int unused;
    __shared__ float first[4];
    __shared__ int count;
    __shared__ float askew[4];
    __shared__ __align__(16) float declared[4];
    for (count = 0; count < 4; count++) first[count] = askew[count] = declared[count] = 1;
    out[0] = *(float4 *)first;
    out[1] = *(float4 *)declared;
    *(Four *)&out[2] = *(Four *)askew;
    // ! out-of-bounds: uses askew for a wide access ... only to 4 ... __align__(16)
    out[3] = *(float4 *)askew;
}

CASE(a_float4_in_a_shared_array_that_follows_an_int)
{
    wide_loads<<<1, 1>>>((float4 *)zeros<float>(16));
}

static float *new_array(int count)
{
    float *p;
    // ! leak: 3 arrays that are allocated here, of 72 bytes in all, are never freed: x, dg and
    // others
    cudaMalloc(&p, count * sizeof *p);
    return p;
}

__global__ void take(const float *x, float *dg)
{
}

CASE(leaks_from_one_allocating_function)
{
    float *first = new_array(4), *second = new_array(6);
    new_array(8);
    take<<<1, 1>>>(first, second);
    cudaDeviceSynchronize();
    exit(0);
}

__global__ void overrun(int, float *__restrict__ gradient)
{
    // ! out-of-bounds: element 4 of gradient, an array of 4 floats
    gradient[4] = 0;
}

CASE(an_array_with_no_name_gets_the_parameters)
{
    void *pointer, **slot = &pointer;
    cudaMalloc(slot, 16);
    overrun<<<1, 1>>>(0, (float *)pointer);
}

CASE(scratch_that_is_freed_at_exit)
{
    static struct Scratch {
        int *memory = zeros(1);
        ~Scratch()
        {
            cudaFree(memory);
        }
    } scratch;
    puts("ended");
    exit(0);
}

__global__ void set_last(char *bytes, size_t size)
{
    bytes[size - 1] = 7;
}

CASE(as_much_managed_memory_as_the_device_has)
{
    char *bytes;
    size_t size = (size_t)80 << 30;
    assert(cudaMallocManaged(&bytes, size) == cudaSuccess);
    set_last<<<1, 1>>>(bytes, size);
    cudaDeviceSynchronize();
    assert(bytes[size - 1] == 7);
}

CASE(more_managed_memory_than_the_simulator_has)
{
    char *bytes;
    // ! api-error: more than there is ... A negative int
    cudaMallocManaged(&bytes, -4);
    // ! unsupported: more than 1 TB
    cudaMallocManaged(&bytes, (size_t)2 << 40);
}
