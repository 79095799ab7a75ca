// Arguments are converted and copied once, at the launch, and each thread has its own copy.
#include "show.h"

struct Settings {
    int scale;
    short offsets[3];
    double half;
};

__global__ void apply(Settings settings, float converted, int *out, int extra = 1000)
{
    settings.scale += threadIdx.x;
    out[threadIdx.x] =
        settings.scale + settings.offsets[threadIdx.x] + (int)(converted * settings.half) + extra;
}

#define LAUNCH(kernel, ...) kernel<<<1, 3>>>(__VA_ARGS__)

int main()
{
    int *out = zeros<int>(3), calls = 40;
    Settings settings = {10, {100, 200, 300}, 0.5};
    apply<<<1, 3>>>(settings, calls++, out);
    settings.scale = -10;
    show_array("first", " %d", out, 3);
    LAUNCH(apply, settings, calls++, out, 0);
    show_array("from a macro", " %d", out, 3);
    void (*chosen)(Settings, float, int *, int) = apply;
    chosen<<<1, 3>>>(settings, 0, out, 5);
    show_array("through a pointer", " %d", out, 3);
    SHOW_INT(calls);
    cudaFree(out);
}
