// Edits to tokens, and the text that results.
#include <string.h>

#include "text.h"
#include "tokens.h"

void insert_before(Token *token, const char *text)
{
    token->before = token->before ? format("%s%s", token->before, text) : text;
}

void insert_after(Token *token, const char *text)
{
    token->after = token->after ? format("%s%s", token->after, text) : text;
}

// Blanks keep the columns of the compiler's messages right.
void erase(Token *first, const Token *end)
{
    for (Token *token = first; token < end; token++)
        token->replacement = format("%*s", (int)strlen(token->text), "");
}

const char *spell(const Token *first, const Token *end)
{
    size_t size = 1;
    for (const Token *token = first; token < end; token++) size += strlen(token->text) + 1;
    char *text = allocate(size), *at = text;
    for (const Token *token = first; token < end; token++) {
        if (token > first && token[-1].position + strlen(token[-1].text) != token->position)
            *at++ = ' ';
        at = stpcpy(at, token->text);
    }
    return text;
}

const char *line_marker(const Token *token)
{
    return format("\n# %ld \"%s\"\n", token->line, token->file);
}

// clang writes each byte outside ASCII as three octal digits.
const char *path_of(const Token *token)
{
    char *path = allocate(strlen(token->file) + 1), *to = path;
    for (const char *at = token->file; *at; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            *to++ = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
            at += 3;
        } else {
            if (*at == '\\' && at[1]) at++;
            *to++ = *at;
        }
    }
    return path;
}

void write_edited(const Source *source, FILE *output)
{
    const char *written = source->text.start;
    for (const Token *token = source->first; token < source->end; token++) {
        if (!token->before && !token->replacement && !token->after) continue;
        fwrite(written, 1, (size_t)(token->position - written), output);
        if (token->before) fputs(token->before, output);
        fputs(token->replacement ? token->replacement : token->text, output);
        if (token->after) fputs(token->after, output);
        written = token->position + strlen(token->text);
    }
    fwrite(written, 1, (size_t)(source->text.end - written), output);
}
