// The CPU version. It has finished when its loop has, so the host's clock can time it.
#include "lab.h"
#include "timing.h"

void add_fast(const float *a, const float *b, float *c, int n)
{
    for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
}

float time_add(const float *a, const float *b, float *c, int n)
{
    double start = seconds_now();
    add_fast(a, b, c, n);
    return (float)((seconds_now() - start) * 1000);
}
