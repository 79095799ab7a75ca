// The CPU version's canvas: its buffer is host memory, and nothing is drawn.
#include <stdlib.h>
#include <string.h>

#include "canvas.h"
#include "case.h"

static void *memory;
static size_t bytes;
static int frames;

unsigned canvas_open(int width, int height, CanvasArray array)
{
    (void)width;
    (void)height;
    bytes = array.count * array.element_size;
    memory = case_alloc(bytes, 1);
    return 1;
}

void canvas_write(const void *contents)
{
    memcpy(memory, contents, bytes);
}

bool canvas_next_frame(void)
{
    return frames++ < case_int("frames");
}

bool canvas_in_window(void)
{
    return false;
}

void canvas_read(void *contents)
{
    memcpy(contents, memory, bytes);
}

void canvas_draw_pixels(void)
{
}

void canvas_draw_points(float reach)
{
    (void)reach;
}

void canvas_close(void)
{
    free(memory);
}

void *canvas_memory(unsigned buffer)
{
    (void)buffer;
    return memory;
}
