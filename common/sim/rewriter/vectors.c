// clang copies a whole float4 with memcpy, and checks no alignment. So the runtime is told which
// sizes of vector the program uses, and the program's own memcpy calls are set apart as memmove.
#include "rewriter.h"
#include "syntax.h"

void set_own_copies_apart(const Program *program, const Function *function)
{
    for (Token *at = function->body; at < function->end; at++)
        if (is(at, "memcpy") && is(at + 1, "(") && !is_any(at - 1, ". ->") &&
            !meaning_of(program, at))
            at->replacement = "memmove";
}

void write_vector_sizes(const Source *source, FILE *output)
{
    unsigned sizes = 0;
    for (const Token *at = source->first; at < source->end; at++) {
        if (at->kind != WORD) continue;
        if (is_any(at, "char4 uchar4 short2 ushort2")) sizes |= 4;
        if (is_any(at, "float2 int2 uint2 short4 ushort4")) sizes |= 8;
        if (is_any(at, "float4 int4 uint4 double2 long2 ulong2 longlong2 ulonglong2")) sizes |= 16;
    }
    fprintf(output, "extern \"C\" __attribute__((weak)) const unsigned sim_vector_sizes = %u;\n",
            sizes);
}
