// Acts out a script from test_race_model.py. It has a line for each launch or wait, and after a
// launch's line one for each of its steps.
#include <stdio.h>

enum { BYTES = 16, STREAMS = 3, MOST_STEPS = 1000 };

struct Step {
    char action;
    int block, thread, shared, offset, size;
    unsigned value; // what is written, or the lanes that meet
};

template <class Type> __device__ Type access(Step step, char *address)
{
    if (step.action == 'r') return *(Type *)address;
    *(Type *)address = (Type)(step.value * 0x0101010101010101ULL);
    return 0;
}

__global__ void act(const Step *steps, int count, char *global, int *ticket)
{
    __shared__ __align__(8) char shared[BYTES];
    for (int i = 0; i < count; i++) {
        Step step = steps[i];
        char *address = (step.shared ? shared : global) + step.offset;
        if (step.block != blockIdx.x) continue;
        if (step.action == 'b') {
            __syncthreads();
        } else if (step.action == 's') {
            if (step.thread / 32 == threadIdx.x / 32 && step.value >> threadIdx.x % 32 & 1)
                __syncwarp(step.value);
        } else if (step.thread != threadIdx.x) {
            continue;
        } else if (step.action == 'h') {
            __threadfence();
            atomicAdd(ticket, 1);
            __threadfence();
        } else if (step.action == 'a') {
            atomicAdd((int *)address, 0);
        } else if (step.size == 1) {
            access<char>(step, address);
        } else if (step.size == 2) {
            access<short>(step, address);
        } else if (step.size == 4) {
            access<int>(step, address);
        } else {
            access<long long>(step, address);
        }
    }
}

int main(int, char **arguments)
{
    FILE *script = fopen(arguments[1], "r");
    Step *steps;
    char *global, order;
    int *ticket, stream, a, b, count;
    cudaMallocManaged(&steps, MOST_STEPS * sizeof *steps);
    cudaMalloc(&global, BYTES), cudaMalloc(&ticket, sizeof *ticket);
    cudaMemset(global, 0, BYTES), cudaMemset(ticket, 0, sizeof *ticket);
    cudaStream_t streams[STREAMS];
    for (cudaStream_t &each : streams) cudaStreamCreate(&each);
    cudaEvent_t event;
    cudaEventCreate(&event);
    while (fscanf(script, " %c %d %d %d %d", &order, &stream, &a, &b, &count) == 5) {
        for (Step *s = steps; s < steps + count; s++)
            fscanf(script, " %c %d %d %d %d %d %u", &s->action, &s->block, &s->thread, &s->shared,
                   &s->offset, &s->size, &s->value);
        if (order == 'L') act<<<a, b, 0, streams[stream]>>>(steps, count, global, ticket);
        if (order == 'S') cudaStreamSynchronize(streams[stream]);
        if (order == 'E')
            cudaEventRecord(event, streams[a]), cudaStreamWaitEvent(streams[stream], event);
        steps += count;
    }
    fclose(script);
    cudaDeviceReset();
}
