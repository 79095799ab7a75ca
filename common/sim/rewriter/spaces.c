// Draws the line between host code and device code, which the host compiler does not know of.
#include <stdlib.h>
#include <string.h>

#include "rewriter.h"
#include "text.h"

// -------------------------------------------------------------------------------------------------
// To the host compiler all code is host code, so the mistakes that nvcc refuses are found here.
//
// Names are matched by spelling, without types. Refusing a right program is the worse fault, so a
// name passes whenever it could have a harmless meaning: an overload, a local, a member.

#define HOST_LIBRARY                                                                               \
    "rand srand random drand48 rand_r time gettimeofday sleep usleep exit abort system getenv "    \
    "atoi atol atof strtol strtod qsort bsearch calloc realloc memcmp memmove strlen strcmp "      \
    "strncmp strcpy strncpy strcat strchr strstr puts putchar getchar scanf sscanf sprintf "       \
    "snprintf fprintf fputs fflush fopen fclose fread fwrite perror cudaMemcpy cudaMemset "        \
    "cudaDeviceSynchronize cudaMemcpyToSymbol cudaMallocManaged"
#define HOST_STANDARD_LIBRARY "cout cerr cin vector string to_string sort min max swap"
#define DEVICE_RUNTIME "cudaMalloc cudaFree cudaMemcpyAsync cudaGetLastError cudaGetDevice"
#define DEVICE_LIBRARY                                                                             \
    "__syncthreads __syncwarp __threadfence __shfl_sync __shfl_up_sync __shfl_down_sync "          \
    "__shfl_xor_sync __ballot_sync __any_sync __all_sync __activemask __ldg atomicAdd atomicSub "  \
    "atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd atomicOr atomicXor "   \
    "__pipeline_memcpy_async __pipeline_commit __pipeline_wait_prior"
#define OLD_WARP_FUNCTIONS "__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all"

// Whether this use of a name has the looks of a declaration: `int x`, `Type *x`, `int w, x`.
static bool may_declare(Token *name)
{
    Token *before = name - 1;
    if (is_name(before) || is_builtin_type(before) || is_specifier(before)) return true;
    if (is(before, "(") || is(before, "::")) return false;
    if (is(before, "&") && is(before - 1, "(") && is(name + 1, ",")) return false;
    while (is_any(before, "* & && ... ( const __restrict__")) before--;
    if (is_builtin_type(before) || is_any(before, "> }")) return true;
    if (is_name(before)) return is_specifier(before - 1) || is_any(before - 1, "; { } ( , ::");
    if (is(before, ")")) return is_any(before->partner - 1, "decltype __attribute__");
    if (!is_any(before, ", [")) return false;

    Token *opener = before;
    while (opener->kind != END && !is_any(opener, "( [ { ;")) opener = opener->partner - 1;
    if (is(opener, "[")) return is_any(opener - 1, "auto & = ( ,");
    return !is(opener, "(") || is(opener - 1, "for");
}

static bool may_be_local(const Function *function, const Token *name)
{
    for (Token *at = function->first; at < function->end; at++)
        if (at != function->name && is(at, name->text) && may_declare(at)) return true;
    return false;
}

// Whether a call by this name can only mean the program's own function.
static bool is_own_function(const Program *program, const Function *function, const Token *name)
{
    return !may_be_local(function, name) && !headers_declare(&program->source, name->text);
}

static void check_launch(const Program *program, const Function *function, const Token *name,
                         const Token *brackets)
{
    unsigned meaning = meaning_of(program, name);
    if (!opens_launch(brackets)) {
        if (meaning == KERNEL && !is(name - 1, "<<") && is_own_function(program, function, name))
            report_launch_syntax(brackets);
        return;
    }
    if (meaning && !(meaning & ~(HOST_FUNCTION | DEVICE_FUNCTION)) && !may_be_local(function, name))
        report_error(name, "'%s' is not a kernel, so it cannot be launched: mark it __global__%s",
                     name->text, meaning & DEVICE_FUNCTION ? ", not __device__" : "");
}

static void check_call(const Program *program, const Function *function, const Token *name)
{
    unsigned meaning = meaning_of(program, name);
    if (meaning == KERNEL && is_own_function(program, function, name))
        report_error(name,
                     "'%s' is a kernel, so it is launched, not called: "
                     "%s<<<blocks, threads>>>(...)",
                     name->text, name->text);
    if (!meaning && is_any(name, OLD_WARP_FUNCTIONS) && !may_be_local(function, name))
        report_error(name,
                     "'%s' no longer exists: use %s_sync, whose first argument is a mask of "
                     "the lanes that take part (0xffffffff for all)",
                     name->text, name->text);
}

static bool is_host_library(const Program *program, const Function *function, const Token *name,
                            bool is_call)
{
    if (is(name - 1, "::") && is(name - 2, "std") && is_any(name, HOST_STANDARD_LIBRARY))
        return true;
    return (is_call ? is_any(name, HOST_LIBRARY) : is_any(name, "cout cerr cin")) &&
           !meaning_of(program, name) && !may_be_local(function, name);
}

static bool is_host_variable(const Function *function, const Token *name, unsigned meaning)
{
    // A texture reference is left to the compiler, whose warning names the lacking feature.
    if (is_any(name - 2, "tex1Dfetch tex1D tex2D tex3D")) return false;
    // A constant expression may read an element of a constant array.
    if (meaning == HOST_TABLE)
        return name[2].kind != NUMBER && !may_be_local(function, name) &&
               !find_within(function->body, function->end, "constexpr static_assert");
    return meaning == HOST_VARIABLE && !may_be_local(function, name);
}

static void check_on_device(const Program *program, const Function *function, const Token *name,
                            bool is_call)
{
    unsigned meaning = meaning_of(program, name);
    if (is_host_library(program, function, name, is_call))
        report_error(name, "'%s' works only on the host, and '%s' runs on the device%s", name->text,
                     function->name->text,
                     is_any(name, "cout cerr puts putchar fprintf") ? ". Use printf" : "");
    else if (is_call && !meaning && is_any(name, DEVICE_RUNTIME))
        report_unsupported(name, format("%s in device code", name->text), "Call it on the host.");
    else if (is_call && meaning == HOST_FUNCTION && is_own_function(program, function, name))
        report_error(name,
                     "'%s' is a host function, and '%s' runs on the device. Mark '%s' "
                     "__device__, or __host__ __device__ if both sides call it",
                     name->text, function->name->text, name->text);
    else if (!is_call && is_host_variable(function, name, meaning))
        report_error(name,
                     "'%s' is a host variable, and '%s' runs on the device. Pass it as an "
                     "argument, or declare it __device__ or __constant__",
                     name->text, function->name->text);
}

static void check_on_host(const Program *program, const Function *function, const Token *name,
                          bool is_call)
{
    unsigned meaning = meaning_of(program, name);
    bool is_own = is_call && meaning == DEVICE_FUNCTION && is_own_function(program, function, name);
    if (is_own)
        report_error(name,
                     "'%s' is a __device__ function, and '%s' runs on the host. Call it from "
                     "a kernel, or mark it __host__ __device__",
                     name->text, function->name->text);
    else if (!meaning && is_any(name, "threadIdx blockIdx blockDim gridDim " DEVICE_LIBRARY) &&
             !may_be_local(function, name))
        report_error(name,
                     "'%s' exists only on the device, and '%s' runs on the host. Is "
                     "__global__ or __device__ missing before it?",
                     name->text, function->name->text);
}

static bool is_inline_assembly(Token *word)
{
    if (!is_any(word, "asm __asm__ __asm")) return false;
    Token *opener = is(word + 1, "(") ? word + 1 : word + 2;
    return !is(opener + 1, "\"\"") || opener[2].kind == QUOTED;
}

void check_spaces(const Program *program, const Function *function)
{
    bool on_device = is_device_code(function), on_host = is_host_code(program, function);
    for (Token *at = function->body; at < function->end; at++) {
        if (is_any(at, "sizeof decltype alignof") && at[1].partner > at) at = at[1].partner;
        if (on_device && opens_launch(at))
            report_unsupported(at, "launches from a kernel", "Launch both kernels from the host.");
        if (!on_host && is_inline_assembly(at))
            report_unsupported(at, "inline PTX",
                               "Use the intrinsic that does the same, or plain C.");
        if (!is_name(at) || is_any(at - 1, ". ->")) continue;
        if (is(at - 1, "::") && !is(at - 2, "std")) continue;

        Token *next = skip_angles(at + 1);
        if (is(next, "<<")) check_launch(program, function, at, next);
        if (is(next, "(")) check_call(program, function, at);
        if (on_device) check_on_device(program, function, at, is(next, "("));
        if (on_host) check_on_host(program, function, at, is(next, "("));
    }
}

// -------------------------------------------------------------------------------------------------
// nvcc compiles a file twice, and defines __CUDA_ARCH__ only for the device. A program that asks
// about it is preprocessed both ways here too. Device code comes from the device's text, the bodies
// of host functions from the host's, and a __host__ __device__ function chooses as it runs.

typedef struct {
    Token *at;
    const Function *function, *functions_end; // the first that does not end before `at`
} Cursor;

// Passes over what only the device compiles. Returns the function that the cursor is then in.
static const Function *settle(Cursor *cursor)
{
    for (;;) {
        while (cursor->function != cursor->functions_end && cursor->function->end <= cursor->at)
            cursor->function++;
        bool inside =
            cursor->function != cursor->functions_end && cursor->function->first <= cursor->at;
        if (inside && is_device_code(cursor->function))
            cursor->at = cursor->function->end;
        else if (is_any(cursor->at, "__host__ __device__"))
            cursor->at++;
        else
            return inside ? cursor->function : NULL;
    }
}

static const char *text_of_body(const Token *body)
{
    return format("%s%.*s", line_marker(body), (int)(body->partner->position + 1 - body->position),
                  body->position);
}

static void merge_bodies(const Function *device, const Function *host)
{
    Token *open = device->body, *close = open->partner;
    if (strcmp(spell(open, device->end), spell(host->body, host->end)) == 0) return;
    if (device->meaning & DEVICE_FUNCTION) {
        insert_before(open, "{ if (sim_cuda::on_device()) ");
        insert_after(close, format(" else %s%s}", text_of_body(host->body), line_marker(close)));
    } else {
        erase(open, device->end);
        insert_after(close, format("%s%s", text_of_body(host->body), line_marker(close)));
    }
}

static Source edited(const Source *source)
{
    char *buffer = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&buffer, &size);
    if (stream) write_edited(source, stream);
    if (!stream || fclose(stream) != 0) {
        perror("rewrite");
        exit(2);
    }
    char *text = memcpy(allocate(size + 1), buffer, size);
    free(buffer);
    return tokenize(text, size);
}

static Cursor start_of(const Program *program)
{
    const Function *first = program->functions;
    return (Cursor){program->source.first, first, first ? first + program->function_count : NULL};
}

Source merge_passes(const Program *device, const Program *host)
{
    if (!device->source.balanced) return device->source;
    if (!host->source.balanced) return host->source;
    Cursor left = start_of(device), right = start_of(host);
    for (;;) {
        const Function *on_device = settle(&left), *on_host = settle(&right);
        if (!is(left.at, right.at->text)) {
            report_unsupported(left.at->kind == END ? right.at : left.at,
                               "a declaration that depends on __CUDA_ARCH__",
                               "Move the #if into a function's body.");
            break;
        }
        if (left.at->kind == END) break;
        if (on_device && on_host && left.at == on_device->body && right.at == on_host->body) {
            merge_bodies(on_device, on_host);
            left.at = left.at->partner;
            right.at = right.at->partner;
        }
        left.at++;
        right.at++;
    }
    return edited(&device->source);
}
