// Lab 31's harness.
#include "driver.h"
#include "lab.h"

enum {
    SHORTEST_SIDE = 64, // that is judged: with a shorter one, the edges may be most of the work
    SHORTEST_K = 500,   // for the pipeline, since nothing can hide the copies of the first tiles
};

static void call_earlier(int m, int n, int k)
{
    Buffer *a = input_half_matrix("earlier a", m, k), *b = input_half_matrix("earlier b", k, n);
    Buffer *c = buffer_as_output(buffer_new_2d("earlier c", FLOAT, m, n, ON_DEVICE));
    Buffer *scratch = buffer_output("earlier scratch", HALF, scratch_halves(m, n, k), ON_DEVICE);
    matmul_pipelined(a->data, b->data, c->data, m, n, k, scratch->data);
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int m = case_int("m"), n = case_int("n"), k = case_int("k");
    Buffer *a = input_half_matrix("a", m, k);
    Buffer *b = input_half_matrix("b", k, n);
    Buffer *c = buffer_as_output(buffer_new_2d("c", FLOAT, m, n, ON_DEVICE));
    Buffer *scratch = buffer_output("scratch", HALF, scratch_halves(m, n, k), ON_DEVICE);

    watch_results(c);
    watch_tensor_cores();
    watch_pipeline();
    if (case_has("again")) call_earlier(m, n, k);
    if (case_has("resized")) call_earlier(1, 1, 1);
    matmul_pipelined(a->data, b->data, c->data, m, n, k, scratch->data);
    case_returned();

    rule_computed_by_kernels(c, a, b);
    if (m >= SHORTEST_SIDE && n >= SHORTEST_SIDE && k >= SHORTEST_SIDE) {
        rule_uses_tensor_cores((uint64_t)m * n * k);
        if (k >= SHORTEST_K) rule_copies_overlap_products(60);
    }

    emit_buffer(c);
    return case_end();
}
