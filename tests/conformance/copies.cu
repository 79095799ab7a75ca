// Copies in each direction, to the middle of an array, and cudaMemset's bytes.
#include "show.h"

int main()
{
    int values[4] = {1, 2, 3, 4}, back[4] = {0}, *first = zeros<int>(6), *second = zeros<int>(6);
    SHOW(cudaMemcpy(first + 1, values, sizeof values, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(second, first + 2, 12, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(second + 5, values, 4, cudaMemcpyDefault));
    SHOW(cudaMemset(second + 3, 0x101, 6));
    show_array("second", " %x", second, 6);
    SHOW(cudaMemcpy(back, first, 8, cudaMemcpyDefault));
    SHOW(cudaMemcpy(back + 2, values + 2, 8, cudaMemcpyHostToHost));
    printf("%d %d %d %d\n", back[0], back[1], back[2], back[3]);
    cudaFree(first);
    cudaFree(second);
}
