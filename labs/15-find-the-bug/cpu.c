// The CPU version.
#include "lab.h"

void reverse(const int *in, int *out, int n)
{
    for (int i = 0; i < n; i++) out[i] = in[n - 1 - i];
}

void level_rows(const int *in, int *out, int rows)
{
    for (int first = 0; first < rows * COLUMNS; first += COLUMNS) {
        int least = in[first];
        for (int i = first; i < first + COLUMNS; i++)
            if (in[i] < least) least = in[i];
        for (int i = first; i < first + COLUMNS; i++) out[i] = in[i] - least;
    }
}

int count_positive(const int *in, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++) count += in[i] > 0;
    return count;
}
