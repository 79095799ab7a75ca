// The CPU version. One processor takes the elements in turn, so it needs no launch shape.
#include "lab.h"

void add_grid_2d(const float *a, const float *b, float *c, int n, int grid_x, int grid_y,
                 int block_x, int block_y)
{
    (void)grid_x;
    (void)grid_y;
    (void)block_x;
    (void)block_y;
    for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
}
