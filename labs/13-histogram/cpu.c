// The CPU version.
#include "lab.h"

void histogram(const unsigned char *bytes, unsigned *bins, int n)
{
    for (int bin = 0; bin < BINS; bin++) bins[bin] = 0;
    for (int i = 0; i < n; i++) bins[bytes[i]]++;
}
