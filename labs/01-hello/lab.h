// Lab 01: the function to write.
#ifndef LAB_H
#define LAB_H

#ifdef __CUDACC__
#include "cuda_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Launches `blocks` blocks of `threads` threads, and waits for them. Each thread prints one line:
//     Hello from thread T of block B: index I
void hello(int blocks, int threads);

#ifdef __cplusplus
}
#endif

#endif
