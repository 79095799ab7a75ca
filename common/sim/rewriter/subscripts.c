// Lists where each name is indexed, as in `tile[y][x]`. The compiler's bounds check tells the
// runtime only a line and a column, and this table turns them into the array's name.
#include "rewriter.h"
#include "syntax.h"
#include "text.h"

static long column_of(const Source *source, const Token *token)
{
    const char *start = token->position;
    while (start > source->text.start && start[-1] != '\n') start--;
    return token->position - start + 1;
}

static void write_subscript(const Source *source, Token *name, FILE *output)
{
    Token *end = name + 1;
    int count = 0;
    for (; is(end, "["); end = skip(end)) count++;
    if (end[-1].line != name->line) return;
    long first = column_of(source, name);
    fprintf(output, "{\"%s\", \"%s\", %ld, %ld, %ld, %d},\n", name->text, name->file, name->line,
            first, first + (end[-1].position - name->position), count);
}

void write_subscripts(const Source *source, FILE *output)
{
    enum { MOST = 2000 }; // a generated file could have millions
    int written = 0;
    fputs("\n# 1 \"subscripts\" 3\n"
          "extern \"C\" __attribute__((weak)) const SimSubscript sim_subscripts[] = {\n",
          output);
    for (Token *at = source->first; at < source->end && written < MOST; at++) {
        if (!is(at + 1, "[") || !is_name(at) || is_builtin_type(at - 1)) continue;
        write_subscript(source, at, output);
        written++;
    }
    fputs("{}};\n", output);
}
