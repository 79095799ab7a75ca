// Memory and strings. The rewriter runs for milliseconds, so all that it allocates lives until
// exit.
#ifndef TEXT_H
#define TEXT_H

#include <stddef.h>

// Zeroed memory. Ends the program when there is none.
void *allocate(size_t size);

// Returns `items`, or a larger copy, with room for one more after the first `count`.
void *grow(void *items, size_t count, size_t item_size);

__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);

#endif
