// The CPU version.
#include "lab.h"

void transform(const float *h_in, float *h_out, int n)
{
    for (int i = 0; i < n; i++) h_out[i] = polynomial(h_in[i]);
}
