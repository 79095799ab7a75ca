// Lab 13: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#define BINS 256

#ifdef __cplusplus
extern "C" {
#endif

// Sets bins[v], for each v below BINS, to how many of the n bytes equal v. Both arrays are on the
// device, `bins` starts out as junk, and n is from 1 to 2^30.
void histogram(const unsigned char *bytes, unsigned *bins, int n);

#ifdef __cplusplus
}
#endif

#endif
