// compare arrays EXPECTED ACTUAL ABSOLUTE RELATIVE OUTLIERS
// compare lines EXPECTED ACTUAL PATTERN
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "compare.h"

void *must_alloc(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (memory) return memory;
    perror("compare");
    exit(TROUBLE);
}

static Contents read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) {
        perror(path);
        exit(TROUBLE);
    }
    Contents contents = {must_alloc((size_t)status.st_size, 1), 0};
    contents.size = fread(contents.bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return contents;
}

int main(int argc, char **argv)
{
    int arrays = argc == 7 && strcmp(argv[1], "arrays") == 0;
    if (!arrays && !(argc == 5 && strcmp(argv[1], "lines") == 0)) {
        fputs("usage: compare arrays EXPECTED ACTUAL ABSOLUTE RELATIVE OUTLIERS\n"
              "       compare lines EXPECTED ACTUAL PATTERN\n",
              stderr);
        return TROUBLE;
    }
    Contents expected = read_file(argv[2]), actual = read_file(argv[3]);
    Verdict verdict;
    if (arrays) {
        Tolerance tolerance = {strtod(argv[4], NULL), strtod(argv[5], NULL), strtod(argv[6], NULL)};
        verdict = compare_arrays(expected, actual, tolerance);
    } else {
        verdict = compare_lines(expected, actual, argv[4]);
    }
    free(expected.bytes);
    free(actual.bytes);
    return (int)verdict;
}
