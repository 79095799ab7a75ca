// Lab 07's benchmark: all numbers of nine digits. No library does this job.
#include "bench/bench.h"
#include "lab.h"

#define ROOM 5 // one more than there is to find

static const unsigned KNOWN[] = {146511208, 472335975, 534494836, 912985153};
static unsigned low, high, *found;

static void version(void)
{
    print_narcissistic(low, high);
}

// Reads what was printed since the last time, and notes which known numbers and how many others.
static void collect(void)
{
    static FILE *printed = fopen("printed", "r");
    fflush(stdout);
    clearerr(printed);
    unsigned number;
    for (int i = 0; i < ROOM; i++) found[i] = 0;
    for (char line[100]; fgets(line, sizeof line, printed);) {
        char rest;
        if (sscanf(line, "%u %c", &number, &rest) != 1) continue;
        int i = 0;
        while (i < ROOM - 1 && KNOWN[i] != number) i++;
        found[i]++;
    }
}

void bench_lab(void)
{
    low = bench_on_cpu() ? 146000000 : 100000000;
    high = bench_on_cpu() ? 148000000 : 1000000000;
    if (!freopen("printed", "w", stdout)) bench_give_up("a file cannot be written", "printed");
    found = (unsigned *)bench_bytes(ROOM * sizeof *found, PINNED);
    unsigned *expected = (unsigned *)bench_bytes(ROOM * sizeof *expected, PINNED);
    for (int i = 0; i < ROOM; i++) expected[i] = i < ROOM - 1 && low <= KNOWN[i] && KNOWN[i] < high;

    Benchmark b = bench_problem("G numbers/s", high - low, "%u to %u", low, high - 1);
    b.version = version, b.collect = collect;
    b.output = found, b.expected = expected, b.count = ROOM;
    bench_measure(&b);
}
