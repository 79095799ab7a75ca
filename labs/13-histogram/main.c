// Lab 13's driver. In a case, `below` bounds the bytes, `same` is the percentage of them that have
// one value, and `earlier` is the length of a call that comes first.
#include <stdlib.h>

#include "driver.h"
#include "lab.h"

static Buffer *input_bytes(const char *name, int n)
{
    unsigned below = case_has("below") ? case_int("below") : BINS;
    unsigned same = case_has("same") ? case_int("same") : 0;
    unsigned char favourite = random_next() % below, *values = case_alloc(n, 1);
    for (int i = 0; i < n; i++)
        values[i] = random_next() % 100 < same ? favourite : random_next() % below;
    Buffer *buffer = buffer_input(name, BYTE, n, ON_DEVICE, values);
    free(values);
    return buffer;
}

static void call_earlier(int n)
{
    Buffer *bytes = input_bytes("earlier bytes", n);
    histogram(bytes->data, buffer_output("earlier bins", UNSIGNED, BINS, ON_DEVICE)->data, n);
    case_returned();
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    if (case_has("earlier")) call_earlier(case_int("earlier"));
    int n = case_int("n");
    Buffer *bytes = input_bytes("bytes", n);
    Buffer *bins = buffer_output("bins", UNSIGNED, BINS, ON_DEVICE);

    histogram(bytes->data, bins->data, n);
    case_returned();

    emit_buffer(bins);
    return case_end();
}
