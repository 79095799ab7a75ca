// Lab 18, tuned: one pass, which reads each element once and writes it once.
//
// A block scans a tile in its registers, posts the tile's sum, and looks back over earlier tiles'
// posts for the sum of all before it. This is Merrill and Garland's "decoupled look-back".
// The posts are in one global array, so two scans must not run at the same time.
#include "lab.h"

#define THREADS 256
#define LOADS 16 // of four elements, for each thread
#define LANES 32
#define ALL 0xffffffff
#define TILE (THREADS * LOADS * 4)
#define RESIDENT 3 // blocks that should fit a multiprocessor together

// A post holds its kind in the high half and a sum in the low half, so both arrive together.
typedef unsigned long long Post;
enum { NOTHING_YET, OF_THIS_TILE, UP_TO_HERE };

// Many blocks watch the same few posts, so each has a cache line of 128 bytes to itself.
typedef struct __align__(128)
{
    Post post;
}
Slot;
// Slot 0 counts the tiles that have been taken, and slot t + 1 belongs to tile t.
__device__ Slot board[(1 << 30) / TILE + 1];

// Sums are unsigned: a part may wrap round even though every result fits an int.
__device__ unsigned warp_scan(unsigned value)
{
    for (int step = 1; step < LANES; step *= 2) {
        unsigned earlier = __shfl_up_sync(ALL, value, step);
        if ((int)threadIdx.x % LANES >= step) value += earlier;
    }
    return value;
}

// A warp reads 32 posts at a time, back to the nearest that covers all tiles before it.
__device__ unsigned sum_before(int tile, unsigned own)
{
    volatile Slot *slots = board + 1;
    int lane = threadIdx.x;
    if (lane == 0) slots[tile].post = (Post)OF_THIS_TILE << 32 | own;
    unsigned before = 0, complete = 0;
    for (int other = tile - 1 - lane; !complete; other -= LANES) {
        Post post = (Post)UP_TO_HERE << 32;
        if (other >= 0) post = slots[other].post;
        while (post >> 32 == NOTHING_YET) post = slots[other].post;
        complete = __ballot_sync(ALL, post >> 32 == UP_TO_HERE);
        int last = complete ? __ffs(complete) - 1 : LANES - 1;
        before += __shfl_sync(ALL, warp_scan((unsigned)post), last);
    }
    if (lane == 0) slots[tile].post = (Post)UP_TO_HERE << 32 | (before + own);
    return before;
}

__device__ uint4 load_four(const int *in, unsigned i, unsigned n)
{
    if (i + 4 <= n) return *(const uint4 *)&in[i];
    return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ void store_four(int *out, unsigned i, unsigned n, uint4 four)
{
    if (i + 4 <= n) {
        *(uint4 *)&out[i] = four;
        return;
    }
    if (i < n) out[i] = four.x;
    if (i + 1 < n) out[i + 1] = four.y;
    if (i + 2 < n) out[i + 2] = four.z;
}

__global__ void __launch_bounds__(THREADS, RESIDENT)
    scan_tiles(const int *__restrict__ in, int *__restrict__ out, int n)
{
    // Tiles are taken in turn, not by blockIdx, so a block waits only for blocks that have started.
    __shared__ unsigned tile, of_warp[THREADS / LANES];
    if (threadIdx.x == 0) tile = atomicAdd(&board[0].post, 1);
    __syncthreads();
    int warp = threadIdx.x / LANES, lane = threadIdx.x % LANES;
    unsigned first = tile * TILE + (warp * LOADS * LANES + lane) * 4;

    uint4 v[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) v[k] = load_four(in, first + k * LANES * 4, n);
    unsigned so_far = 0;
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        unsigned scanned = warp_scan(v[k].x + v[k].y + v[k].z + v[k].w), w = so_far + scanned;
        v[k] = make_uint4(w - v[k].w - v[k].z - v[k].y, w - v[k].w - v[k].z, w - v[k].w, w);
        so_far += __shfl_sync(ALL, scanned, LANES - 1);
    }
    if (lane == 0) of_warp[warp] = so_far;
    __syncthreads();

    // The first warp turns each warp's sum into the sum of everything before that warp.
    if (warp == 0) {
        unsigned own = lane < THREADS / LANES ? of_warp[lane] : 0, scanned = warp_scan(own);
        unsigned before = sum_before(tile, __shfl_sync(ALL, scanned, LANES - 1));
        if (lane < THREADS / LANES) of_warp[lane] = before + scanned - own;
    }
    __syncthreads();
    unsigned add = of_warp[warp];
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        store_four(out, first + k * LANES * 4, n,
                   make_uint4(v[k].x + add, v[k].y + add, v[k].z + add, v[k].w + add));
}

void scan(const int *in, int *out, int n)
{
    int tiles = (n - 1) / TILE + 1;
    void *d_board;
    CUDA_CHECK(cudaGetSymbolAddress(&d_board, board));
    CUDA_CHECK(cudaMemsetAsync(d_board, 0, (tiles + 1) * sizeof(Slot)));
    scan_tiles<<<tiles, THREADS>>>(in, out, n);
    CUDA_CHECK(cudaGetLastError());
}
