// The CPU version. One processor takes the elements in turn, so it needs no launch shape.
#include "lab.h"

void add_chunked(const float *a, const float *b, float *c, int n, int per_thread)
{
    (void)per_thread;
    for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
}

void add_strided(const float *a, const float *b, float *c, int n, int blocks, int threads)
{
    (void)blocks;
    (void)threads;
    for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
}
