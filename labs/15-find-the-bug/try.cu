// A program of its own around lab.cu, to run under compute-sanitizer or with `make sim`.
// Like most tests, it looks only at the results.
#include <stdio.h>

#include "lab.cu"

#define ROWS 9
#define N (ROWS * COLUMNS)

static int in[N], out[N];

static void report(const char *name, int wrong)
{
    printf("%s: %s\n", name, wrong ? "WRONG" : "right");
}

int main(void)
{
    // Every row holds each number from `row - 64` to `row + 63` once.
    for (int i = 0; i < N; i++) in[i] = i / COLUMNS - 64 + i * 37 % COLUMNS;
    int *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, sizeof in));
    CUDA_CHECK(cudaMalloc(&d_out, sizeof out));
    CUDA_CHECK(cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice));

    int wrong = 0;
    reverse(d_in, d_out, N);
    CUDA_CHECK(cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++) wrong += out[i] != in[N - 1 - i];
    report("reverse", wrong);

    wrong = 0;
    level_rows(d_in, d_out, ROWS);
    CUDA_CHECK(cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++) wrong += out[i] != i * 37 % COLUMNS;
    report("level_rows", wrong);

    int positive = 0;
    for (int i = 0; i < N; i++) positive += in[i] > 0;
    report("count_positive", count_positive(d_in, N) != positive);

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return 0;
}
