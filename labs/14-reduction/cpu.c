// The CPU version. It adds in double, so that its own rounding does not count against an answer.
#include "lab.h"

void sum(const float *values, float *total, int n)
{
    double so_far = 0.0;
    for (int i = 0; i < n; i++) so_far += values[i];
    *total = (float)so_far;
}
