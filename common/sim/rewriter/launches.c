// `add<<<grid, block>>>(a, n)` becomes `sim_cuda::configure(grid, block), add(a, n)`.
#include "rewriter.h"
#include "syntax.h"
#include "text.h"

// The `<` that matches this `>`, or the `>` itself.
static Token *opening_angle(Token *closer)
{
    int depth = 0;
    for (Token *at = closer; at->kind != END && !is_any(at, "; { ( ["); at = at->partner - 1) {
        depth += is(at, ">") - is(at, "<");
        if (depth == 0) return at;
    }
    return closer;
}

// The first token of what is launched: `add`, `ns::add<float>`, `table[i].kernel`, `(*pointer)`.
// Returns `launch` when there is no such thing.
static Token *kernel_start(Token *launch)
{
    for (Token *first = launch;;) {
        Token *before = first - 1;
        if (is(before, ">")) before = opening_angle(before) - 1;
        if (is_name(before)) {
            first = before;
            if (is(first - 1, "template")) first--;
            if (!is_any(first - 1, ":: . ->")) return first;
            first--;
        } else if (is_any(before, ") ]") && !is(first, "::") && before->partner < before &&
                   !is_any(before->partner - 1, "if for while switch constexpr") &&
                   !is(before - 1, "void")) {
            first = before->partner;
        } else {
            return first;
        }
    }
}

// The first `>` of the `>>>` that a parenthesis follows, or null.
static Token *configuration_end(Token *launch)
{
    for (Token *at = launch + 2; at->kind != END && !is_any(at, "; ) ] }"); at = skip(at))
        if (is(at, ">") && is(at + 1, ">") && is(at + 2, ">") && is(at + 3, "(")) return at;
    return NULL;
}

void report_launch_syntax(const Token *token)
{
    report_error(token, "a launch is written kernel<<<blocks, threads>>>(arguments), with three "
                        "brackets on each side, and () even when there are no arguments");
}

static void rewrite_launch(Token *launch)
{
    Token *kernel = kernel_start(launch), *end = configuration_end(launch);
    if (kernel == launch || !end) {
        report_launch_syntax(launch);
        return;
    }
    erase(kernel, launch + 2);
    erase(end, end + 3);
    // Starting with a keyword keeps a missing semicolon before it from looking like a call.
    kernel->replacement = "static_cast<void>((sim_cuda::configure(";
    end->replacement = format("), %s", spell(kernel, launch));
    insert_after(end[3].partner, "))");
}

void rewrite_launches(const Source *source)
{
    for (Token *at = source->first; at < source->end; at++)
        if (opens_launch(at)) rewrite_launch(at);
}
