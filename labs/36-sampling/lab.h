// Lab 36: the function to write.
#pragma once

#include <stddef.h>

#include "lab_api.h"

enum { MOST_TOP_K = 64 };

// The size of `scratch`: room for a float and an int for each logit, and 64 kB more.
static inline size_t sample_scratch_bytes(int count)
{
    return 8 * (size_t)count + 65536;
}

// Chooses one of `count` tokens, and stores its index in *token.
//
// 1. Order the tokens by their logits, the largest first. Of two equal logits, the one with the
//    lower index comes first. The first `top_k` tokens are the candidates.
// 2. A candidate's length is exp((its logit - the largest logit) / temperature).
// 3. Add up the lengths in that order. Choose the first candidate at which the sum is greater than
//    *random * (the sum of all the candidates' lengths), or the last candidate if there is none.
//
// If `temperature` is 0, choose the first candidate. Otherwise it is from 0.01 to 100. `count` is
// from 1 to 2^18, and `top_k` is from 1 to MOST_TOP_K, but never more than `count`. The logits are
// between -1000 and 1000, and *random is at least 0 and less than 1. Where a change of 0.001 in
// *random would change the token, either token is right. You may take a logit of -0 to be below 0.
//
// All four pointers are to device memory. `logits` and `scratch` start at multiples of 16 bytes.
// You may use `scratch` as you like, but it holds junk at the start of each call.
//
// It only launches kernels in `stream`. It does not allocate, wait, or copy to or from the host.
LAB_FUNCTION void sample_token(const float *logits, int count, float temperature, int top_k,
                               const float *random, int *token, void *scratch, cudaStream_t stream);
