// Lab 18's driver. In a case, the inputs are from -most to most, and `earlier` is the length of a
// call that comes first.
#include "driver.h"
#include "lab.h"

static void call_earlier(int n, int most)
{
    Buffer *in = input_ints("earlier in", n, -most, most, ON_DEVICE);
    scan(in->data, buffer_output("earlier out", INT, n, ON_DEVICE)->data, n);
    case_returned();
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int n = case_int("n"), most = case_has("most") ? case_int("most") : 100;
    if (case_has("earlier")) call_earlier(case_int("earlier"), most);
    Buffer *in = input_ints("in", n, -most, most, ON_DEVICE);
    Buffer *out = buffer_output("out", INT, n, ON_DEVICE);

    scan(in->data, out->data, n);
    case_returned();

    emit_buffer(out);
    return case_end();
}
