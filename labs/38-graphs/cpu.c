// The CPU version. Its steps are the CPU versions of labs 32 to 36, and there is no graph.
#include <math.h>
#include <stdlib.h>

#include "lab.h"
#include "model/lab_steps.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "../32-matvec/cpu.c"
#include "../33-rmsnorm/cpu.c"
#include "../34-rope/cpu.c"
#include "../35-kv-cache/cpu.c"
#include "../36-sampling/cpu.c"
#include "../37-quantization/cpu.c"
// NOLINTEND(bugprone-suspicious-include)

struct Decoder {
    const Model *model;
};

static void embed(const Model *m, cudaStream_t stream)
{
    (void)stream;
    for (int i = 0; i < m->width; i++) {
        m->x[i] = 0;
        m->delta[i] = __bfloat162float(m->embedding[m->input->token * m->width + i]);
    }
}

static void gate(const Model *m, cudaStream_t stream)
{
    (void)stream;
    const float *gates = m->gate_up, *values = m->gate_up + m->mlp_width;
    for (int i = 0; i < m->mlp_width; i++)
        m->hidden[i] = gates[i] / (1 + expf(-gates[i])) * values[i];
}

Decoder *decoder_create(const Model *model)
{
    Decoder *decoder = malloc(sizeof *decoder);
    if (!decoder) abort();
    decoder->model = model;
    return decoder;
}

int decoder_step(Decoder *decoder, Input input)
{
    static const Steps steps = {embed, lab_add_rmsnorm, lab_matvec, lab_rope, lab_attend,
                                gate,  lab_sample};
    const Model *model = decoder->model;
    *model->input = input;
    run_steps(model->steps ? model->steps : &steps, model, NULL);
    return *model->next;
}

void decoder_destroy(Decoder *decoder)
{
    free(decoder);
}
