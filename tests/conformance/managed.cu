// Host and kernels take turns with managed memory.
#include "show.h"

__managed__ int total = 5;

struct List {
    int count, *items;
};

__global__ void twice(List *list)
{
    if (threadIdx.x < list->count) atomicAdd(&total, list->items[threadIdx.x] *= 2);
}

int main()
{
    List *list;
    SHOW(cudaMallocManaged(&list, sizeof *list));
    SHOW(cudaMallocManaged(&list->items, 4 * sizeof(int)));
    list->count = 4;
    for (int i = 0; i < 4; i++) list->items[i] = i + 1;
    for (int round = 0; round < 2; round++) {
        twice<<<1, 32>>>(list);
        SHOW(cudaDeviceSynchronize());
        printf("%d %d, total %d\n", list->items[0], list->items[3], total);
        list->items[0] = total;
    }
    show_array("copied", " %d", list->items, 4);
    SHOW(cudaFree(list->items));
    SHOW(cudaFree(list));
}
