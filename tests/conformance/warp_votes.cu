// Votes in a full warp, under a mask, and in a warp that is not full.
#include "show.h"

__global__ void vote(int speaker)
{
    int lane = threadIdx.x % 32;
    unsigned present = __ballot_sync(~0u, 1), thirds = __ballot_sync(~0u, lane % 3 == 0);
    int all = __all_sync(present, lane < 8), any = __any_sync(present, lane == 20),
        alike = __uni_sync(present, lane > 10);
    unsigned even = __ballot_sync(present, lane % 2 == 0);
    if (lane % 2) return;
    unsigned fourths = __ballot_sync(even, lane % 4 == 0);
    if (threadIdx.x == speaker)
        printf("present %x, thirds %x, all %d, any %d, alike %d, fourths %x\n", present, thirds,
               all, any, alike, fourths);
}

int main()
{
    vote<<<1, 40>>>(0);
    vote<<<1, 40>>>(32);
    SHOW(cudaDeviceSynchronize());
}
