// Rows with padding: allocating, filling and copying in two dimensions.
// findings: api-error
#include "show.h"

__global__ void number(char *rows, size_t pitch)
{
    int *row = (int *)(rows + threadIdx.y * pitch);
    row[threadIdx.x] += 10 * threadIdx.y + threadIdx.x;
}

int main()
{
    int grid[3][5] = {{100}, {200}, {300}};
    const size_t width = sizeof grid[0];
    char *rows;
    size_t pitch;
    SHOW(cudaMallocPitch(&rows, &pitch, width, 3));
    SHOW_INT(pitch > width && pitch % 32 == 0);
    SHOW(cudaMemcpy2D(rows, pitch, grid, width, width, 3, cudaMemcpyHostToDevice));
    number<<<1, dim3(5, 3)>>>(rows, pitch);
    SHOW(cudaMemset2D(rows + pitch + 4, pitch, 0xff, 8, 2));
    SHOW(cudaMemcpy2D(grid, width, rows, pitch, width, 3, cudaMemcpyDeviceToHost));
    for (const int *row : grid) printf("%d %d %d %d %d\n", row[0], row[1], row[2], row[3], row[4]);
    SHOW(cudaMemcpy2D(grid, width - 4, rows, pitch, width, 3, cudaMemcpyDeviceToHost));
    SHOW(cudaFree(rows));
}
