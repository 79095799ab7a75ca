// The CPU version. One processor takes the elements in turn, so it needs no launch shape.
#include "lab.h"

void add_block_1d(const float *a, const float *b, float *c, int n, int threads)
{
    (void)threads;
    for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
}
