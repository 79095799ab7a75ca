// The CPU version.
#include "lab.h"

void scan(const int *in, int *out, int n)
{
    int running = 0;
    for (int i = 0; i < n; i++) {
        running += in[i];
        out[i] = running;
    }
}
