// Lab 37, tuned. With half the bytes for each weight, reading x and converting the weights would
// set the time. So several rows share each piece of x, and the conversion is a trick with bits.
#include "lab.h"

#define ALL_LANES 0xffffffff
#define WARP 32
#define PIECE 16    // weights
#define LONG_ROW 96 // pieces
#define ROWS 3      // of a warp, if they are long
#define THREADS 288 // of a block at most, if they are short
#define STEPS 8     // the short rows of a thread
#define AT_ONCE 4   // how many of those it loads together

// Each warp does one group, with a weight in each lane.
__global__ void quantize_groups(const __nv_bfloat16 *weights, int8_t *q, float *scales, int count)
{
    int i = blockIdx.x * WARP + threadIdx.x;
    if (i >= count) return;
    float weight = __bfloat162float(weights[i]), largest = fabsf(weight);
    for (int distance = GROUP_SIZE / 2; distance > 0; distance /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(ALL_LANES, largest, distance));
    float scale = largest / 127;
    if (i % GROUP_SIZE == 0) scales[i / GROUP_SIZE] = scale;
    q[i] = scale > 0 ? (int8_t)rintf(weight / scale) : 0;
}

void quantize(const __nv_bfloat16 *weights, int8_t *q, float *scales, int rows, int columns,
              cudaStream_t stream)
{
    int count = rows * columns;
    quantize_groups<<<(count - 1) / WARP + 1, WARP, 0, stream>>>(weights, q, scales, count);
    CUDA_CHECK(cudaGetLastError());
}

// A word holds four weights. The instruction that turns an integer into a float is slow. But a byte
// b in the lowest bits of the float 2^23 makes it exactly 2^23 + b. Flipping a weight's highest bit
// adds 128, which makes it such a byte.
__device__ float add_four(float sum, unsigned word, float4 x)
{
    const unsigned two_to_23 = 0x4b000000;
    const float added = (1 << 23) + 128;
    word ^= 0x80808080;
    sum += (__uint_as_float(__byte_perm(word, two_to_23, 0x7650)) - added) * x.x;
    sum += (__uint_as_float(__byte_perm(word, two_to_23, 0x7651)) - added) * x.y;
    sum += (__uint_as_float(__byte_perm(word, two_to_23, 0x7652)) - added) * x.z;
    return sum + (__uint_as_float(__byte_perm(word, two_to_23, 0x7653)) - added) * x.w;
}

// The 16 floats of x that belong to a piece.
struct Inputs {
    float4 a, b, c, d;
};

__device__ float dot(uint4 w, Inputs x)
{
    return add_four(add_four(add_four(add_four(0, w.x, x.a), w.y, x.b), w.z, x.c), w.w, x.d);
}

// A block is one warp, which goes along its rows. A row has `pieces` pieces.
__global__ void __launch_bounds__(WARP)
    multiply_long_rows(const uint4 *__restrict__ q, const float *__restrict__ scales,
                       const Inputs *__restrict__ x, float *__restrict__ y, int rows, int pieces)
{
    int first = blockIdx.x * ROWS;
    float sums[ROWS] = {};
#pragma unroll 1 // more loads in progress would cost registers, and so warps
    for (int piece = threadIdx.x; piece < pieces; piece += WARP) {
        uint4 w[ROWS];
        float scale[ROWS];
        for (int r = 0; r < ROWS; r++) {
            unsigned place = min(first + r, rows - 1) * pieces + piece; // as in the tuned lab 32
            w[r] = __ldcs(&q[place]);
            scale[r] = __ldg(&scales[place / (GROUP_SIZE / PIECE)]);
        }
        Inputs in = x[piece];
        for (int r = 0; r < ROWS; r++) sums[r] += dot(w[r], in) * scale[r];
    }

    for (int r = 0; r < ROWS; r++) {
        for (int offset = WARP / 2; offset > 0; offset /= 2)
            sums[r] += __shfl_down_sync(ALL_LANES, sums[r], offset);
        if (threadIdx.x == 0 && first + r < rows) y[first + r] = sums[r];
    }
}

// A short row would leave many lanes of a warp idle. So here a block is as wide as a row, and each
// thread keeps one piece of x. Its warps reach across the ends of the rows, and read without a gap.
__global__ void __launch_bounds__(THREADS, 4)
    multiply_short_rows(const uint4 *__restrict__ q, const float *__restrict__ scales,
                        const Inputs *__restrict__ x, float *__restrict__ y, int rows, int pieces)
{
    // One for each piece. A row has at least two, and one of padding against bank conflicts.
    __shared__ float products[STEPS * THREADS * 3 / 2];
    int own_rows = STEPS * blockDim.y, first = blockIdx.x * own_rows, pitch = pieces + 1;

    Inputs in = x[threadIdx.x];
#pragma unroll 1
    for (int row = threadIdx.y; row < own_rows; row += AT_ONCE * blockDim.y) {
        uint4 w[AT_ONCE];
        float scale[AT_ONCE];
        for (int r = 0; r < AT_ONCE; r++) {
            unsigned place = min(first + row + r * blockDim.y, rows - 1) * pieces + threadIdx.x;
            w[r] = __ldg(&q[place]);
            scale[r] = __ldg(&scales[place / (GROUP_SIZE / PIECE)]);
        }
        for (int r = 0; r < AT_ONCE; r++)
            products[(row + r * blockDim.y) * pitch + threadIdx.x] = dot(w[r], in) * scale[r];
    }
    __syncthreads();

    int thread = threadIdx.y * pieces + threadIdx.x, end = min(own_rows, rows - first);
    for (int row = thread; row < end; row += blockDim.y * pieces) {
        float sum = 0;
        for (int piece = 0; piece < pieces; piece++) sum += products[row * pitch + piece];
        y[first + row] = sum;
    }
}

void matvec_int8(const int8_t *q, const float *scales, const float *x, float *y, int rows,
                 int columns, cudaStream_t stream)
{
    int pieces = columns / PIECE;
    bool is_long = pieces >= LONG_ROW;
    dim3 block = is_long ? dim3(WARP) : dim3(pieces, THREADS / pieces);
    int rows_per_block = is_long ? ROWS : STEPS * block.y;
    auto kernel = is_long ? multiply_long_rows : multiply_short_rows;
    kernel<<<(rows - 1) / rows_per_block + 1, block, 0, stream>>>(
        (const uint4 *)q, scales, (const Inputs *)x, y, rows, pieces);
    CUDA_CHECK(cudaGetLastError());
}
