// Lab 37's harness. A case tests one of the two functions. lab.ini explains the names in a case.
#include <math.h>

#include "driver.h"
#include "lab.h"

// In a smaller matrix, the edges are a large share of the work.
enum { FEWEST_ROWS = 1000, FEWEST_COLUMNS = 256, SECTOR_BYTES = 32 };

// A weight that rounding errors could send to either of two values of q becomes 0.
static void fill_group(__nv_bfloat16 *weights, float limit)
{
    float largest = 0;
    for (int i = 0; i < GROUP_SIZE; i++) {
        weights[i] = __float2bfloat16(limit > 0 ? random_float(-limit, limit) : 0);
        largest = fmaxf(largest, fabsf(__bfloat162float(weights[i])));
    }
    for (int i = 0; i < GROUP_SIZE && largest > 0; i++) {
        double quotient = __bfloat162float(weights[i]) * 127.0 / largest;
        if (fabs(quotient - floor(quotient) - 0.5) <= 0.01) weights[i] = __float2bfloat16(0);
    }
}

// Some groups are all zeros, and some are so small that no "epsilon" may be added to their scale.
static float limit_of(int group)
{
    if (group == 0) return 2;
    if (group % 11 == 10) return 0;
    return exp2f(group % 11 == 9 ? random_float(-28, -16) : random_float(-4, 8));
}

static void quantize_earlier(int rows, int columns)
{
    int count = rows * columns;
    Buffer *weights =
        input_between(buffer_new("earlier weights", BFLOAT16, count, ON_DEVICE), -500, 500);
    Buffer *q = buffer_output("earlier q", SIGNED_BYTE, count, ON_DEVICE);
    Buffer *scales = buffer_output("earlier scales", FLOAT, count / GROUP_SIZE, ON_DEVICE);
    quantize(weights->data, q->data, scales->data, rows, columns, case_stream());
}

static void test_quantize(int rows, int columns, bool is_large)
{
    Buffer *weights = buffer_new_2d("weights", BFLOAT16, rows, columns, ON_DEVICE);
    for (int group = 0; group < rows * columns / GROUP_SIZE; group++)
        fill_group((__nv_bfloat16 *)weights->host + group * GROUP_SIZE, limit_of(group));
    buffer_as_input(weights);
    Buffer *scales =
        buffer_as_output(buffer_new_2d("scales", FLOAT, rows, columns / GROUP_SIZE, ON_DEVICE));
    Buffer *q = buffer_as_output(buffer_new_2d("q", SIGNED_BYTE, rows, columns, ON_DEVICE));

    watch_results(scales);
    watch_stream();
    watch_reading(weights);
    if (case_has("again")) quantize_earlier(rows, columns);
    if (case_has("resized")) quantize_earlier(1, GROUP_SIZE);
    quantize(weights->data, q->data, scales->data, rows, columns, case_stream());
    case_returned();

    rule_computed_by_kernels(scales, weights, weights);
    rule_only_launches();
    if (is_large) rule_many_blocks();

    emit_buffer(scales);
    emit_buffer(q);
}

static Buffer *input_q(const char *name, int rows, int columns)
{
    Buffer *q = buffer_new_2d(name, SIGNED_BYTE, rows, columns, ON_DEVICE);
    for (size_t i = 0; i < input_period(q); i++)
        ((int8_t *)q->host)[i] = (int8_t)((int)random_below(255) - 127);
    return input_repeated(q);
}

static void multiply_earlier(int rows, int columns)
{
    Buffer *q = input_q("earlier q", rows, columns);
    Buffer *scales =
        input_between(buffer_new("earlier scales", FLOAT, q->count / GROUP_SIZE, ON_DEVICE), 0, 1);
    Buffer *x = input_between(buffer_new("earlier x", FLOAT, columns, ON_DEVICE), -1, 1);
    Buffer *y = buffer_output("earlier y", FLOAT, rows, ON_DEVICE);
    matvec_int8(q->data, scales->data, x->data, y->data, rows, columns, case_stream());
}

static void test_product(int rows, int columns, bool is_large)
{
    Buffer *q = input_q("q", rows, columns);
    Buffer *scales = fill_between(
        buffer_new_2d("scales", FLOAT, rows, columns / GROUP_SIZE, ON_DEVICE), 0.001f, 0.01f);
    for (size_t group = 10; group < scales->count; group += 37) ((float *)scales->host)[group] = 0;
    buffer_as_input(scales);
    float limit = 2 / sqrtf((float)columns); // so that a long row's sum is no larger than others
    Buffer *x = input_between(buffer_new("x", FLOAT, columns, ON_DEVICE), -limit, limit);
    Buffer *y = buffer_output("y", FLOAT, rows, ON_DEVICE);

    watch_results(y);
    watch_stream();
    watch_reading(q);
    watch_passes(q);
    watch_counts_of(q);
    if (case_has("again")) multiply_earlier(rows, columns);
    if (case_has("resized")) multiply_earlier(1, GROUP_SIZE);
    matvec_int8(q->data, scales->data, x->data, y->data, rows, columns, case_stream());
    case_returned();

    rule_computed_by_kernels(y, q, x);
    rule_only_launches();
    if (is_large) {
        rule_many_blocks();
        budget_passes("bytes-for-each-weight", 1.9,
                      "Lab 32 reads 2 bytes for each weight, and the point is to read fewer. Load "
                      "a scale once for 8 or more weights, and keep converted weights in "
                      "registers.");
        budget_waste("coalesced-weights", GLOBAL_READS, 2.1,
                     "Let several lanes share a row. Give a piece's type alignas(16), and copy a "
                     "whole piece into a variable before you use its weights.");
        budget_count("whole-sectors", GLOBAL_READS, SECTORS, q->bytes / SECTOR_BYTES * 21 / 10,
                     "Only q is counted. A sector has 32 bytes, so a warp must ask for at least "
                     "16 neighbouring weights at a time.");
    }

    emit_buffer(y);
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int rows = case_int("rows"), columns = case_int("columns");
    bool is_large = rows >= FEWEST_ROWS && columns >= FEWEST_COLUMNS;
    if (case_has("quantize"))
        test_quantize(rows, columns, is_large);
    else
        test_product(rows, columns, is_large);
    return case_end();
}
