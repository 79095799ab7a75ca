// malloc, memset, memcpy and free inside kernels. The memory outlives its launch.
#include <stdlib.h>
#include <string.h>

#include "show.h"

__global__ void make(int **lists)
{
    int own[2] = {(int)threadIdx.x, 100}, *list = (int *)malloc(3 * sizeof(int));
    memset(list, 0, 3 * sizeof(int));
    memcpy(list + 1, own, sizeof own);
    lists[threadIdx.x] = list;
}

__global__ void consume(int **lists, int *sums)
{
    int *list = lists[3 - threadIdx.x];
    sums[threadIdx.x] = list[0] + list[1] + list[2];
    free(list);
}

int main()
{
    int **lists = zeros<int *>(4), *sums = zeros<int>(4);
    make<<<1, 4>>>(lists);
    consume<<<1, 4>>>(lists, sums);
    show_array("sums", " %d", sums, 4);
    cudaFree(lists);
    cudaFree(sums);
}
