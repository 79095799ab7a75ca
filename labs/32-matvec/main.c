// Lab 32's harness. lab.ini explains the names in a case.
#include <math.h>

#include "driver.h"
#include "lab.h"

// In a smaller matrix, the edges are a large share of the work.
enum { FEWEST_ROWS = 1000, FEWEST_COLUMNS = 256, SECTOR_BYTES = 32 };

static void state_rules_of_speed(const Buffer *weights)
{
    rule_many_blocks();
    budget_passes("weights-read-once", 1.5,
                  "Reading the weights is what takes the time. Give each weight to one thread, "
                  "and do not copy or convert the matrix first.");
    if (weights->width * sizeof(__nv_bfloat16) % SECTOR_BYTES) return; // rows begin inside sectors
    budget_waste("coalesced-weights", GLOBAL_READS, 1.5,
                 "Let several lanes share a row, and let neighbouring lanes read neighbouring "
                 "pieces of it. Copy a whole piece into a variable before you use its weights. "
                 "Through a pointer or a reference, each weight is loaded by itself.");
    budget_count("whole-sectors", GLOBAL_READS, SECTORS, weights->bytes / SECTOR_BYTES * 3 / 2,
                 "Only the weights are counted. A sector has 32 bytes, so a warp must ask for at "
                 "least 16 neighbouring weights at a time. Let several lanes share a row.");
}

static Buffer *input_weights(const char *name, int rows, int columns)
{
    return input_between(buffer_new_2d(name, BFLOAT16, rows, columns, ON_DEVICE), -1, 1);
}

static Buffer *input_vector(const char *name, int columns)
{
    float limit = 2 / sqrtf((float)columns); // so that a long row's sum is no larger than others
    return input_between(buffer_new(name, FLOAT, columns, ON_DEVICE), -limit, limit);
}

static void call_earlier(int rows, int columns)
{
    Buffer *weights = input_weights("earlier weights", rows, columns);
    Buffer *x = input_vector("earlier x", columns);
    Buffer *y = buffer_output("earlier y", FLOAT, rows, ON_DEVICE);
    matvec(weights->data, x->data, y->data, rows, columns, case_stream());
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int rows = case_int("rows"), columns = case_int("columns");
    Buffer *weights = input_weights("weights", rows, columns);
    Buffer *x = input_vector("x", columns);
    Buffer *y = buffer_output("y", FLOAT, rows, ON_DEVICE);

    watch_results(y);
    watch_stream();
    watch_reading(weights);
    watch_passes(weights);
    watch_counts_of(weights);
    if (case_has("again")) call_earlier(rows, columns);
    if (case_has("resized")) call_earlier(1, 8);
    matvec(weights->data, x->data, y->data, rows, columns, case_stream());
    case_returned();

    rule_computed_by_kernels(y, weights, x);
    rule_only_launches();
    if (rows >= FEWEST_ROWS && columns >= FEWEST_COLUMNS) state_rules_of_speed(weights);

    emit_buffer(y);
    return case_end();
}
