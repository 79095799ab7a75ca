// Lab 38: the three functions to write.
#pragma once

#include "lab_api.h"
#include "model/model.h"

// What you keep from one token to the next. You define it in lab.cu.
typedef struct Decoder Decoder;

// Captures the work of one token as a graph. The cache may already hold tokens, which must stay.
// The model lasts until decoder_destroy, which comes before the next decoder_create.
LAB_FUNCTION Decoder *decoder_create(const Model *model);

// Computes one token, with one launch of the graph. It copies `input` to *model->input, does the
// work of `forward`, waits for that, and returns the value of *model->next.
//
// Any position can come next: it need not be one more than the last. In `make chat`, the model has
// a temperature, and `steps` of its own, which `forward` then calls.
LAB_FUNCTION int decoder_step(Decoder *decoder, Input input);

// Releases all that decoder_create made.
LAB_FUNCTION void decoder_destroy(Decoder *decoder);
