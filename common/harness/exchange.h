// Lets an input hold other values for an earlier call, at the same address. A model does that from
// one token to the next.
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "buffer.h"

// Exchanges the contents of two device buffers of one size, as work in the case's stream. Exchange
// inputs again before case_returned, which checks that they are as they were.
void exchange_contents(const Buffer *a, const Buffer *b);

#endif
