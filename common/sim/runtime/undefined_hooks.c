// What the compiler's own checks call: for an index outside an array whose type has a length, a
// misaligned pointer, and an integer division by zero.
//
// Where the runtime is itself built with -fsanitize=undefined, its own checks come here too.
// NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names
#include "bad_access.h"
#include "threads.h"

// The layouts that gcc and clang share.
typedef struct {
    const char *file;
    uint32_t line, column;
} SourcePlace;

typedef struct {
    uint16_t kind, details; // for an integer: whether it is signed, then log2 of its bits
    char name[];
} TypeDescription;

typedef struct {
    SourcePlace place;
    const TypeDescription *array, *index;
} BoundsCheck;

typedef struct {
    SourcePlace place;
    const TypeDescription *type;
    unsigned char alignment_shift, use;
} PointerCheck;

// What comes next could overwrite the stack, or trap.
_Noreturn static void stop(void)
{
    if (sim_thread) thread_stop(cudaSuccess);
    mistakes_exit();
}

static long long integer_value(const TypeDescription *type, uintptr_t raw)
{
    unsigned bits = 1U << (type->details >> 1);
    if (!(type->details & 1) || bits >= 64) return (long long)raw;
    return (long long)(raw << (64 - bits)) >> (64 - bits);
}

void __ubsan_handle_out_of_bounds(const BoundsCheck *check, uintptr_t raw_index)
{
    Finding *finding = mistake_in(MISTAKE_OUT_OF_BOUNDS, __builtin_return_address(0));
    if (!finding) stop();
    long long index = integer_value(check->index, raw_index);
    say(finding->message, "%s uses index %lld in an array of type %s", describe_actor().text, index,
        check->array->name);
    if (index > INT32_MAX && index <= UINT32_MAX)
        say(finding->advice, "That is %lld as an unsigned number. ", index - UINT32_MAX - 1);
    say(finding->advice, "Each index must be at least 0, and less than the length in its own pair "
                         "of brackets.");
    if (sim_thread)
        say(finding->advice,
            " A shared array belongs to one block, here of %u threads: is it large enough, and "
            "indexed by the place within the block?",
            sim_block.size);
    stop();
}

// The host's processor allows a misaligned access, and the access hooks deal with other pointers.
void __ubsan_handle_type_mismatch_v1(const PointerCheck *check, const void *pointer)
{
    size_t alignment = (size_t)1 << check->alignment_shift;
    if (sim_thread && (uintptr_t)pointer % alignment && region_find(pointer))
        bad_access_misaligned(pointer, alignment, __builtin_return_address(0));
}

void __ubsan_handle_divrem_overflow(const void *check, uintptr_t dividend, uintptr_t divisor)
{
    (void)check, (void)dividend;
    Finding *finding = mistake_in(MISTAKE_CRASH, __builtin_return_address(0));
    if (!finding) stop();
    say(finding->message, "%s divides %s", describe_actor().text,
        divisor ? "the most negative integer by -1" : "an integer by zero");
    if (sim_thread) say(finding->advice, "A card would go on, with a meaningless result.");
    stop();
}
// NOLINTEND(bugprone-reserved-identifier)
