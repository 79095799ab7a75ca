// Lab 33's harness. lab.ini explains the names in a case.
#include "driver.h"
#include "lab.h"

enum {
    FEWEST_COLUMNS = 1000, // for the trips: beside a shorter row, a few sums would count too much
    LONG_ROW = 4096,
};

static Buffer *inout_rows(const char *name, int rows, int columns, float size)
{
    Buffer *buffer = buffer_new_2d(name, FLOAT, rows, columns, ON_DEVICE);
    return buffer_as_inout(fill_between(buffer, -size, size));
}

static void call_earlier(int rows, int columns, float epsilon)
{
    Buffer *x = inout_rows("earlier x", rows, columns, 2);
    Buffer *delta = input_between(buffer_new("earlier delta", FLOAT, x->count, ON_DEVICE), -2, 2);
    Buffer *weight = input_between(buffer_new("earlier weight", FLOAT, columns, ON_DEVICE), -1, 2);
    Buffer *out = buffer_output("earlier out", FLOAT, x->count, ON_DEVICE);
    add_rmsnorm(x->data, delta->data, weight->data, out->data, rows, columns, epsilon,
                case_stream());
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int rows = case_int("rows"), columns = case_int("columns");
    float size = case_has("size") ? (float)case_double("size") : 2;
    float epsilon = case_has("epsilon") ? (float)case_double("epsilon") : 1e-5f;
    Buffer *x = inout_rows("x", rows, columns, size);
    Buffer *delta =
        input_between(buffer_new_2d("delta", FLOAT, rows, columns, ON_DEVICE), -size, size);
    Buffer *weight = input_between(buffer_new("weight", FLOAT, columns, ON_DEVICE), -1, 2);
    Buffer *out = buffer_as_output(buffer_new_2d("out", FLOAT, rows, columns, ON_DEVICE));

    watch_results(out);
    watch_stream();
    watch_reading(x);
    watch_block_traffic(x);
    watch_block_traffic(delta);
    watch_block_traffic(out);
    watch_other_writes();
    if (case_has("again")) call_earlier(rows, columns, 1);
    if (case_has("resized")) call_earlier(1, 4, epsilon);
    add_rmsnorm(x->data, delta->data, weight->data, out->data, rows, columns, epsilon,
                case_stream());
    case_returned();

    rule_computed_by_kernels(out, delta, weight);
    rule_only_launches();
    if (columns >= FEWEST_COLUMNS)
        budget_block_traffic("fused-with-addition", x->count, 4.5,
                             "Let the same block add a row and normalize it, in one kernel. It "
                             "then reads x and delta once, and writes x and out once.");
    if (columns >= LONG_ROW) rule_thread_share(columns);

    emit_buffer(x);
    emit_buffer(out);
    return case_end();
}
