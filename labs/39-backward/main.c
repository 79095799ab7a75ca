// Lab 39's harness. lab.ini explains the names in a case.
#include <math.h>

#include "driver.h"
#include "lab.h"

enum { MANY_ROWS = 4000 };

static Buffer *new_rows(const char *name, int rows, int columns, float size)
{
    return fill_between(buffer_new_2d(name, FLOAT, rows, columns, ON_DEVICE), -size, size);
}

// It tends to have the sign of x. The sums over a long row or column are then far from 0, so that
// they matter, and their rounding errors are small beside them.
static Buffer *input_gradient(const char *name, const Buffer *x, int rows, int columns)
{
    Buffer *gradient = new_rows(name, rows, columns, 1);
    for (size_t i = 0; i < x->count; i++)
        ((float *)gradient->host)[i] += copysignf(0.5f, ((const float *)x->host)[i]);
    return buffer_as_input(gradient);
}

// Training can make a weight 0, so an answer cannot divide by it.
static Buffer *input_weight(int columns)
{
    Buffer *weight = fill_between(buffer_new("weight", FLOAT, columns, ON_DEVICE), -1, 2);
    for (int i = 21; i < columns; i += 50) ((float *)weight->host)[i] = 0;
    return buffer_as_input(weight);
}

static void call_earlier(int rows, int columns, float epsilon)
{
    Buffer *x = buffer_as_input(new_rows("earlier x", rows, columns, 1));
    Buffer *weight = buffer_as_input(new_rows("earlier weight", 1, columns, 1));
    Buffer *grad_out = input_gradient("earlier grad_out", x, rows, columns);
    Buffer *grad_x = buffer_as_inout(new_rows("earlier grad_x", rows, columns, 1));
    Buffer *grad_weight = buffer_output("earlier grad_weight", FLOAT, columns, ON_DEVICE);
    Buffer *scratch =
        buffer_output("earlier scratch", FLOAT, backward_scratch_floats(rows, columns), ON_DEVICE);
    add_rmsnorm_backward(x->data, weight->data, grad_out->data, grad_x->data, grad_weight->data,
                         scratch->data, rows, columns, epsilon, case_stream());
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int rows = case_int("rows"), columns = case_int("columns");
    float size = case_has("size") ? (float)case_double("size") : 1;
    float epsilon = case_has("epsilon") ? (float)case_double("epsilon") : 1e-5f;
    Buffer *x = buffer_as_input(new_rows("x", rows, columns, size));
    Buffer *weight = input_weight(columns);
    Buffer *grad_out = input_gradient("grad_out", x, rows, columns);
    Buffer *grad_x = buffer_as_inout(new_rows("grad_x", rows, columns, 1));
    Buffer *grad_weight = buffer_output("grad_weight", FLOAT, columns, ON_DEVICE);
    Buffer *scratch =
        buffer_output("scratch", FLOAT, backward_scratch_floats(rows, columns), ON_DEVICE);

    watch_results(grad_x);
    watch_stream();
    watch_reading(x);
    if (rows >= MANY_ROWS) watch_counts();
    if (case_has("again")) call_earlier(rows, columns, 1);
    if (case_has("resized")) call_earlier(1, 4, epsilon);
    add_rmsnorm_backward(x->data, weight->data, grad_out->data, grad_x->data, grad_weight->data,
                         scratch->data, rows, columns, epsilon, case_stream());
    case_returned();

    rule_computed_by_kernels(grad_x, x, grad_out);
    rule_only_launches();
    if (rows >= MANY_ROWS) {
        budget_count("summed-in-stages", GLOBAL_ATOMICS, ACCESSES, x->count / 2,
                     "All rows add to the same few addresses, so their atomics wait in line. First "
                     "add up a group of rows in a register, or in shared memory.");
        budget_thread_share("rows-are-shared", rows,
                            "A thread for each column leaves most of a GPU idle. Let each group of "
                            "rows make partial sums, and add those up in a second stage.");
        rule_many_blocks();
    }

    emit_buffer(grad_x);
    emit_buffer(grad_weight);
    return case_end();
}
