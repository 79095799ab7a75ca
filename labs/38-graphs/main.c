// Lab 38's harness. It makes a small model with random weights. lab.ini explains the names in a
// case.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "finding.h"
#include "lab.h"
#include "model/arrays.h"

static int start;
static Buffer *final_norm, *input, *logits, *next;

// The weights keep each step's results at about the size of its inputs.
static Buffer *new_buffer(Array array)
{
    size_t count = (size_t)array.rows * array.columns;
    float limit = sqrtf(3.0f / (float)array.columns);
    if (array.kind == ARRAY_WEIGHTS)
        return input_between(buffer_new(array.name, BFLOAT16, count, ON_DEVICE), -limit, limit);
    if (array.kind == ARRAY_NORM)
        return input_between(buffer_new(array.name, FLOAT, count, ON_DEVICE), 0.5f, 1.5f);
    // In a cache, these stand for the tokens before `start`. The steps of a case with `steps` write
    // no logits, but an answer may still look at them.
    if (array.kind == ARRAY_CACHE || (case_has("steps") && !strcmp(array.name, "logits")))
        return buffer_as_inout(
            fill_between(buffer_new(array.name, FLOAT, count, ON_DEVICE), -2, 2));
    if (!strcmp(array.name, "input"))
        return buffer_inout(array.name, INT, count, ON_DEVICE, &(Input){.position = start});
    return buffer_output(array.name, array.kind == ARRAY_INTS ? INT : FLOAT, count, ON_DEVICE);
}

static void *supply(Array array)
{
    Buffer *buffer = new_buffer(array);
    if (!strcmp(array.name, "input")) input = buffer;
    if (!strcmp(array.name, "next")) next = buffer;
    if (!strcmp(array.name, "logits")) logits = buffer;
    if (!strcmp(array.name, "final_norm")) final_norm = buffer;
    return buffer->data;
}

// The steps of a case with `steps`. They compute nothing, and choose the token that they were
// given.
static void skip_step(const Model *m, cudaStream_t stream)
{
    (void)m, (void)stream;
}

static void skip_norm(const Model *m, const float *weight, cudaStream_t stream)
{
    (void)m, (void)weight, (void)stream;
}

static void skip_product(const Matrix *matrix, const float *x, float *y, cudaStream_t stream)
{
    (void)matrix, (void)x, (void)y, (void)stream;
}

static void skip_attention(const Model *m, const Layer *layer, cudaStream_t stream)
{
    (void)m, (void)layer, (void)stream;
}

static void repeat_token(const Model *m, cudaStream_t stream)
{
    case_queue_copy(m->next, &m->input->token, sizeof *m->next, stream);
}

static const Steps OWN_STEPS = {skip_step,      skip_norm, skip_product, skip_step,
                                skip_attention, skip_step, repeat_token};

// Returns the logit of the chosen token. Unlike the token, it is the same if two are almost equal.
static float check_step(Input given, int returned)
{
    const Input *arrived = input->host;
    int chosen = *(const int *)next->host;
    if (memcmp(arrived, &given, sizeof given) != 0) // NOLINT(bugprone-suspicious-memory-comparison)
        finding_report(
            "wrong-output", (Site){0},
            "All of the Input must reach the device before each token's kernels run. A "
            "captured copy reads from the address that it had during the capture, and a "
            "captured launch keeps the values of its arguments.",
            "decoder_step gets the Input {%d, %d, %g}, but *model->input holds {%d, %d, %g}",
            given.token, given.position, given.random, arrived->token, arrived->position,
            arrived->random);
    else if (returned != chosen)
        finding_report("wrong-output", (Site){0},
                       "Copy *model->next to the host after the kernels, and wait for that copy. "
                       "The choice of the token is part of `forward`.",
                       "decoder_step returns %d, but *model->next is not that token", returned);
    else if (case_has("steps") && chosen != given.token)
        finding_report("wrong-output", (Site){0},
                       "Capture forward(model, stream), which calls model->steps. That is how "
                       "`make chat` brings in your other labs, and its temperature.",
                       "the model's own steps choose the token %d, but *model->next is %d",
                       given.token, chosen);
    return chosen >= 0 && (size_t)chosen < logits->count ? ((float *)logits->host)[chosen] : 0;
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    int tokens = case_int("tokens");
    start = case_has("start") ? case_int("start") : 0;
    Model model = {.layers = case_int("layers"), .vocabulary = case_int("vocabulary")};
    model.width = case_int("width"), model.mlp_width = case_int("mlp");
    model.heads = case_int("heads"), model.kv_heads = case_int("kv_heads");
    model.head_size = case_int("head_size"), model.capacity = start + tokens;
    model.epsilon = 1e-5f, model.theta = 10000, model.top_k = 1;
    if (case_has("steps")) model.steps = &OWN_STEPS, model.temperature = 1;
    model.layer = case_alloc(model.layers, sizeof *model.layer);
    supply_arrays(&model, supply);
    float *all_logits = case_alloc(tokens, logits->bytes);
    float *chosen = case_alloc(tokens, sizeof *chosen);

    watch_results(logits);
    watch_graphs(input, logits);
    Decoder *decoder = decoder_create(&model);
    for (int t = 0; t < tokens; t++) {
        bool goes_back = case_has("jumps") && (t == 3 || t == 4);
        int position = start + (goes_back ? 1 : t);
        Input given = {(int)random_below(model.vocabulary), position, random_float(0, 0.99f)};
        if (model.steps && t == 1) given.token = model.vocabulary - 1;
        graph_step_begins();
        int returned = decoder_step(decoder, given);
        graph_step_ends();
        case_returned();
        chosen[t] = check_step(given, returned);
        memcpy(&all_logits[t * logits->count], logits->host, logits->bytes);
    }
    decoder_destroy(decoder);
    case_returned();

    if (!model.steps) rule_computed_by_kernels(logits, final_norm, final_norm);
    rule_one_graph_a_step();
    check_graphs_destroyed();

    if (model.steps) {
        emit_buffer(next);
    } else {
        emit_2d("logits", FLOAT, all_logits, tokens * logits->count, logits->count);
        emit_array("logit_of_next", FLOAT, chosen, tokens);
    }
    free(all_logits), free(chosen), free(model.layer);
    return case_end();
}
