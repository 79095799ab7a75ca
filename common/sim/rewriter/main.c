// rewrite PREPROCESSED [PREPROCESSED_FOR_HOST] > OUTPUT
// rewrite --assembler|--old-assembler|--ir COMPILED > OUTPUT
//
// Turns a preprocessed CUDA C file into C++ for the simulator. The second form completes the hooks
// in what the compiler has made of that C++. compile.sh is the caller. Exits with 0, 1 (the program
// has a mistake), 2 (a fault of the machine) or 3 (the simulator lacks a feature).
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compiled.h"
#include "rewriter.h"
#include "text.h"

// The tokens of this much text already take some hundred megabytes.
enum { LARGEST_INPUT_MIB = 16 };

static Program read_program(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0) {
        perror(path);
        exit(2);
    }
    if (status.st_size > LARGEST_INPUT_MIB << 20) {
        fprintf(stderr, "error: with its includes and macros, the program is over %d MiB of text\n",
                LARGEST_INPUT_MIB);
        exit(1);
    }
    char *text = allocate((size_t)status.st_size + 1);
    size_t size = fread(text, 1, (size_t)status.st_size, file);
    fclose(file);
    return outline(tokenize(text, size));
}

static void erase_qualifiers(const Source *source)
{
    for (Token *at = source->first; at < source->end; at++) {
        if (is(at, "__launch_bounds__")) erase(at, skip_attribute(at));
        if (is_any(at, "__global__ __device__ __host__ __shared__ __constant__ __managed__") ||
            (is(at, "__noinline__") && !is_any(at - 1, "( ,")))
            erase(at, at + 1);
    }
}

// Host compilers allow an array whose size is a variable. The device does not.
static void forbid_variable_sizes(Token *body)
{
    insert_after(body,
                 format("\n#pragma GCC diagnostic push\n#pragma GCC diagnostic error \"-Wvla\"%s",
                        line_marker(body)));
    insert_before(body->partner,
                  format("\n#pragma GCC diagnostic pop%s", line_marker(body->partner)));
}

// Counting steps is a third of what the checks cost a host loop. The attribute is safe only in
// front of a plain declaration.
static void leave_steps_uncounted(const Function *function, bool accesses_too)
{
    Token *first = function->specifiers;
    if (is_builtin_type(first) || is(first, "static"))
        insert_before(first, accesses_too ? "__attribute__((no_sanitize_coverage, "
                                            "no_sanitize_thread)) "
                                          : "__attribute__((no_sanitize_coverage)) ");
}

static bool mentions(const Source *source, const char *word)
{
    for (const Token *at = source->first; at < source->end; at++)
        if (is(at, word)) return true;
    return false;
}

// A definition need not repeat its prototype's __device__.
static bool may_run_on_device(const Program *program, const Function *function)
{
    return function->meaning != HOST_FUNCTION ||
           meaning_of(program, function->name) & DEVICE_FUNCTION;
}

static void rewrite(const Program *program)
{
    bool listed = mentions(&program->source, "cudaLaunchKernel") ||
                  mentions(&program->source, "cudaLaunchKernelEx");
    bool relocatable = mentions(&program->source, "sim_relocatable");
    bool counts_host = !mentions(&program->source, "sim_no_host_steps");
    bool counted = mentions(&program->source, "sim_counted");
    bool unchecked = mentions(&program->source, "sim_begin_unchecked") && !counted;
    bool standalone = mentions(&program->source, "sim_standalone");
    for (size_t i = 0; i < program->variable_count; i++)
        rewrite_file_variable(program->variables[i], relocatable, unchecked);
    for (size_t i = 0; i < program->function_count; i++) {
        const Function *function = &program->functions[i];
        if (function->meaning == KERNEL) rewrite_kernel(function, listed);
        if (!function->body) continue;
        check_spaces(program, function);
        rewrite_local_variables(function);
        annotate_calls(function);
        if (!counts_host && is_host_code(program, function))
            leave_steps_uncounted(function, counted);
        if (unchecked && !(standalone && is_host_code(program, function))) count_loops(function);
        if (is_device_code(function)) forbid_variable_sizes(function->body);
        bool on_device = may_run_on_device(program, function);
        if (on_device) watch_locals(program, function);
        if (on_device || find_within(function->body, function->end, "__device__"))
            mark_early_returns(function);
    }
    announce_host_variables(program);
    rewrite_launches(&program->source);
    erase_qualifiers(&program->source);
}

static void rewrite_source(const char *path, const char *host_path)
{
    Program program = read_program(path);
    if (host_path) {
        Program host = read_program(host_path);
        program = outline(merge_passes(&program, &host));
    }
    rewrite(&program);
    write_edited(&program.source, stdout);
    if (!program.source.balanced) return;
    write_constant_limit(stdout);
    write_subscripts(&program.source, stdout);
}

static void rewrite_compiled(const char *path, void (*complete)(Lines))
{
    Lines lines = read_lines(path);
    complete(lines);
    write_lines(lines, stdout);
}

int main(int count, char **arguments)
{
    if (count != 2 && count != 3) {
        fputs("usage: rewrite PREPROCESSED [PREPROCESSED_FOR_HOST] > OUTPUT\n"
              "       rewrite --assembler|--old-assembler|--ir COMPILED > OUTPUT\n",
              stderr);
        return 2;
    }
    if (count == 3 && strcmp(arguments[1], "--assembler") == 0)
        rewrite_compiled(arguments[2], complete_assembly);
    else if (count == 3 && strcmp(arguments[1], "--old-assembler") == 0)
        rewrite_compiled(arguments[2], complete_old_assembly);
    else if (count == 3 && strcmp(arguments[1], "--ir") == 0)
        rewrite_compiled(arguments[2], complete_llvm);
    else
        rewrite_source(arguments[1], arguments[2]);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("rewrite");
        return 2;
    }
    return report_status();
}
