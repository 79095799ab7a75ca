// Finding the lanes that hold the same value.
#include "show.h"

__global__ void match(unsigned *groups)
{
    int lane = threadIdx.x, same, differ;
    groups[lane] = __match_any_sync(~0u, lane % 5);
    groups[32 + lane] = __match_any_sync(~0u, (long long)(lane / 12) << 40);
    unsigned all = __match_all_sync(~0u, 2.5f, &same),
             none = __match_all_sync(~0u, lane / 31, &differ);
    if (lane == 0) printf("all %x %d, not all %x %d\n", all, same, none, differ);
}

int main()
{
    unsigned *groups = zeros<unsigned>(64);
    match<<<1, 32>>>(groups);
    cudaDeviceSynchronize();
    show_array("int", " %x", groups, 32);
    show_array("long long", " %x", groups + 32, 32);
    cudaFree(groups);
}
