// Lab 36's harness. lab.ini explains the names in a case.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "lab.h"

enum { SHORTEST_JUDGED = 20000, MOST_JUDGED_K = 4 };

// As in a model, a few tokens stand out from the rest. Half of those will be candidates.
static Buffer *input_logits(int count, int top_k)
{
    Buffer *buffer = buffer_new("logits", FLOAT, count, ON_DEVICE);
    float *logits = buffer->host, top = case_has("top") ? (float)case_int("top") : 1;
    float spread = case_has("spread") ? (float)case_double("spread") : 1;
    for (int i = 0; i < count; i++) logits[i] = top - spread * random_float(4, 12);
    for (int k = 0; k < 2 * top_k; k++) {
        int i = case_has("step") ? k * case_int("step") % count : (int)random_below(count);
        logits[i] = case_has("flat") ? top : top - spread * random_float(0.1f, 4);
    }
    if (case_has("best")) logits[case_int("best")] = top;
    float parts = case_has("parts") ? (float)case_int("parts") : 0;
    for (int i = 0; parts > 0 && i < count; i++) logits[i] = floorf(logits[i] * parts) / parts;
    return buffer_as_input(buffer);
}

static int descending(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

// Could rounding decide the token? `sorted` has the logits, the largest first.
static bool is_near_boundary(float random, const float *sorted, int top_k, float temperature)
{
    double sums[MOST_TOP_K] = {0}, total = 0;
    for (int k = 0; k < top_k; k++) sums[k] = total += exp((sorted[k] - sorted[0]) / temperature);
    for (int k = 0; k < top_k - 1; k++)
        if (fabs(sums[k] / total - random) <= 0.001) return true;
    return false;
}

// The first two try the ends of the range. The last candidate is right only if all others are.
static Buffer *input_random(int draws, const Buffer *logits, int top_k, float temperature)
{
    Buffer *buffer = buffer_new("random", FLOAT, draws, ON_DEVICE);
    float *sorted = memcpy(case_alloc(logits->bytes, 1), logits->host, logits->bytes);
    qsort(sorted, logits->count, sizeof *sorted, descending);
    float highest = case_has("flat") ? nextafterf(1, 0) : 0.9999f;
    for (int i = 0; i < draws; i++) {
        float random = i == 0 ? highest : i == 1 ? 0 : random_float(0, 0.999f);
        while (temperature > 0 && is_near_boundary(random, sorted, top_k, temperature))
            random = random_float(0, 0.999f);
        ((float *)buffer->host)[i] = random;
    }
    free(sorted);
    return buffer_as_input(buffer);
}

// Its logits are larger than the case's own, so that any which an answer keeps would win.
static void call_earlier(int count, float temperature, int top_k)
{
    Buffer *logits = input_between(buffer_new("earlier logits", FLOAT, count, ON_DEVICE), 5, 9);
    Buffer *random = buffer_input("earlier random", FLOAT, 1, ON_DEVICE, &(float){0});
    Buffer *token = buffer_output("earlier token", INT, 1, ON_DEVICE);
    Buffer *scratch =
        buffer_output("earlier scratch", BYTE, sample_scratch_bytes(count), ON_DEVICE);
    sample_token(logits->data, count, temperature, top_k, random->data, token->data, scratch->data,
                 case_stream());
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int count = case_int("count"), top_k = case_int("top_k"), draws = case_int("draws");
    float temperature = (float)case_double("temperature");
    Buffer *logits = input_logits(count, top_k);
    Buffer *random = input_random(draws, logits, top_k, temperature);
    Buffer *token = buffer_output("token", INT, draws, ON_DEVICE);
    Buffer *scratch = buffer_output("scratch", BYTE, sample_scratch_bytes(count), ON_DEVICE);

    watch_stream();
    watch_reading(logits);
    if (case_has("again")) call_earlier(count, 50, top_k);
    if (case_has("resized")) call_earlier(2, temperature, 1);
    for (int i = 0; i < draws; i++)
        sample_token(logits->data, count, temperature, top_k, (float *)random->data + i,
                     (int *)token->data + i, scratch->data, case_stream());
    case_returned();

    rule_read_by_kernels();
    rule_no_step_on_host(token, (size_t)draws * count / 4);
    rule_only_launches();
    if (count >= SHORTEST_JUDGED && top_k <= MOST_JUDGED_K)
        rule_thread_share((size_t)draws * count / 2);

    emit_buffer(token);
    return case_end();
}
