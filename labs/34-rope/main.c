// Lab 34's harness. lab.ini explains the names in a case.
#include "driver.h"
#include "lab.h"

enum { FEWEST_JUDGED = 8192 };

static void call_earlier(int tokens, int heads, int size, const Buffer *position, float theta)
{
    Buffer *x = buffer_new_2d("earlier x", FLOAT, (size_t)tokens * heads, size, ON_DEVICE);
    buffer_as_inout(fill_between(x, -1, 1));
    rope(x->data, tokens, heads, size, position->data, theta, case_stream());
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int tokens = case_int("tokens"), heads = case_int("heads"), size = case_int("head_size");
    int first = case_int("position");
    float theta = case_has("theta") ? (float)case_int("theta") : 100000;
    Buffer *x = buffer_new_2d("x", FLOAT, (size_t)tokens * heads, size, ON_DEVICE);
    if (tokens * heads == 1) x->width = 0; // a picture then shows its threads
    buffer_as_inout(fill_between(x, -1, 1));
    Buffer *position = buffer_input("position", INT, 1, ON_DEVICE, &first);

    watch_results(x);
    watch_stream();
    watch_reading(x);
    // A table that is kept between calls must follow each of these by itself.
    if (case_has("again")) call_earlier(tokens, heads, size, position, theta / 2);
    if (case_has("resized")) call_earlier(1, 1, 4, position, theta);
    if (case_has("moved")) {
        Buffer *other = buffer_input("earlier position", INT, 1, ON_DEVICE, &(int){first / 2});
        call_earlier(tokens, heads, size, other, theta);
        exchange_contents(position, other);
        call_earlier(tokens, heads, size, position, theta);
        exchange_contents(position, other);
    }
    rope(x->data, tokens, heads, size, position->data, theta, case_stream());
    case_returned();

    rule_computed_by_kernels(x, position, position);
    rule_only_launches();
    if (x->count >= FEWEST_JUDGED)
        budget_thread_share("pairs-are-shared", x->count / 4,
                            "While a model writes its reply, there is only one token. So share "
                            "out the heads or their pairs too, among the threads of one launch.");

    emit_buffer(x);
    return case_end();
}
