#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Blocks are chained so that a leak checker sees them as still in use.
typedef union Block {
    union Block *older;
    max_align_t alignment;
} Block;

void *allocate(size_t size)
{
    static Block *volatile newest;
    Block *block = calloc(1, sizeof(Block) + size);
    if (!block) {
        perror("rewrite");
        exit(2);
    }
    block->older = newest;
    newest = block;
    return block + 1;
}

void *grow(void *items, size_t count, size_t item_size)
{
    if (count == 0) return allocate(item_size);
    // Capacities are powers of two, so only such a count can mean a full array.
    if (count & (count - 1)) return items;
    return memcpy(allocate(2 * count * item_size), items, count * item_size);
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);

    char *text = allocate(size);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}
