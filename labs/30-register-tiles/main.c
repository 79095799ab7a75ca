// Lab 30's harness.
#include "driver.h"
#include "lab.h"

enum { SHORTEST_SIDE = 250, SHORTEST_K = 60 }; // that are judged: below them, edges are the work

static void call_earlier(int m, int n, int k)
{
    Buffer *a = input_matrix("earlier a", m, k), *b = input_matrix("earlier b", k, n);
    Buffer *c = buffer_as_output(buffer_new_2d("earlier c", FLOAT, m, n, ON_DEVICE));
    matmul_registers(a->data, b->data, c->data, m, n, k);
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int m = case_int("m"), n = case_int("n"), k = case_int("k");
    Buffer *a = input_matrix("a", m, k);
    Buffer *b = input_matrix("b", k, n);
    Buffer *c = buffer_as_output(buffer_new_2d("c", FLOAT, m, n, ON_DEVICE));
    bool is_judged = m >= SHORTEST_SIDE && n >= SHORTEST_SIDE && k >= SHORTEST_K;

    watch_results(c);
    if (is_judged) watch_reuse();
    if (case_has("again")) call_earlier(m, n, k);
    if (case_has("resized")) {
        call_earlier(1, 1, 1);
        call_earlier(m + 3, n + 3, k + 3);
    }
    matmul_registers(a->data, b->data, c->data, m, n, k);
    case_returned();

    rule_computed_by_kernels(c, a, b);
    rule_many_threads(c);
    if (is_judged) {
        // The zeros in incomplete tiles are multiplied too.
        double multiply_adds = (double)rounded_up(m, 128) * rounded_up(n, 128) * rounded_up(k, 64);
        budget_global_floats("block-reuse", multiply_adds, 0.06,
                             "Let a block load each value once, into shared memory, and use it for "
                             "many results. A block with 128 x 128 results needs 0.016.");
        budget_shared_floats(
            "thread-reuse", multiply_adds, 0.45,
            "Let a thread compute more results, and keep their sums in a local array until the "
            "end. With 4 x 4 results it reads 0.5, and with 8 x 8 only 0.25.");
    }
    if (is_judged && n % 4 == 0 && k % 4 == 0)
        note_narrow_reads("wide-loads", "Step 3 of the lesson loads a float4 at once.");

    emit_buffer(c);
    return case_end();
}
