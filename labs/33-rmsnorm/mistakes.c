// The usual mistakes, which the grader tries in order to explain wrong results.
#include "mistakes.h"

#include <math.h>

#include "lab.h"

enum { WARP = 32, THREADS = 256 }; // as in the skeleton

typedef struct {
    bool not_stored, old_squares, multiplied, no_weight, no_root, delta_twice, no_squares;
    bool old_out, no_delta, last_square, first_warp, late_mean, divides, first_delta, weighted,
        last_warp, delta_squares, adds_weight, at_least;
    double divisor;                // of the sum of squares
    int weights;                   // that are used, again and again
    int sharing;                   // the threads that add up their squares
    double under_root, after_root; // what is added to the mean, and to its root
    int threads; // if not 0, each warp of a block of this size has only its own sum
} Mistakes;

static Mistakes chosen(int columns, float epsilon)
{
    Mistakes m = {.under_root = epsilon, .divisor = columns, .sharing = WARP};
    m.not_stored = mistake("the sum of x and delta is not stored. The next layer needs it in x.");
    m.old_squares = mistake("the squares are those of the old x. Add delta first.");
    m.multiplied = mistake("the row is multiplied by its RMS. Divide by sqrtf, or use rsqrtf.");
    if (mistake("the argument `epsilon` is not used. Add it to the mean of the squares."))
        m.under_root = 0;
    if (mistake("epsilon is added to the sum of the squares. Divide by `columns` first."))
        m.under_root = epsilon / (double)columns;
    if (mistake("epsilon is added after the square root. It belongs under it."))
        m.under_root = 0, m.after_root = epsilon;
    m.at_least = mistake("epsilon is only a lower limit for the mean of the squares. Add the two.");
    m.no_weight = mistake("the results are not multiplied by `weight`.");
    m.no_root = mistake("the square root is missing. The factor is rsqrtf of the mean square.");
    m.no_squares = mistake("the values are added up, and not their squares.");
    m.delta_twice = mistake("delta is added again for `out`. By then, x holds the sum already.");
    if (mistake("the sum of the squares is not divided by `columns`.")) m.divisor = 1;
    if (mistake("the sum of the squares is divided by the number of threads. Divide by `columns`."))
        m.divisor = THREADS;
    if (mistake("each thread uses only its own squares. Use what block_sum returns."))
        m.threads = THREADS, m.sharing = 1;
    m.old_out = mistake("`out` is computed from the old x. It needs the sum of x and delta.");
    m.no_delta = mistake("delta is never added to x.");
    m.first_delta =
        mistake("every row adds the first row of delta. Add the row's start to that index.");
    m.last_square = mistake("only each thread's last square counts. Add each, with +=.");
    m.first_warp =
        mistake("only the first warp's squares count. Add up the sums of all the warps.");
    m.last_warp = mistake("only the last warp's squares count. Add each warp's sum, with +=.");
    m.delta_squares =
        mistake("the squares are those of delta. They must be those of its sum with x.");
    m.late_mean =
        mistake("the division by `columns` comes after the square root. It belongs under it.");
    m.adds_weight = mistake("`weight` is added to the results. Multiply by it.");
    if (mistake("the sum of the squares is divided by columns - 1. Divide by `columns`."))
        m.divisor = columns - 1;
    m.divides = mistake("the results are divided by `weight`. Multiply by it.");
    m.weighted = mistake("the squares include the weights. Those come in only at the end.");
    m.weights = columns;
    if (mistake("every column uses weight[0]. Each has a weight of its own.")) m.weights = 1;
    if (mistake("a thread uses its first column's weight for all its columns."))
        m.weights = THREADS;
    for (int threads = THREADS; threads >= 64; threads /= 2)
        if (mistake("each warp uses only its own part of the sum of squares, in a block of %d "
                    "threads. Add up the warps' sums in shared memory.",
                    threads))
            m.threads = threads;
    return m;
}

static int group_of(Mistakes m, int column)
{
    return m.threads ? column % m.threads / m.sharing : 0;
}

void wrong_add_rmsnorm(float *x, const float *delta, const float *weight, float *out, int rows,
                       int columns, float epsilon, cudaStream_t stream)
{
    (void)stream;
    Mistakes m = chosen(columns, epsilon);
    for (int row = 0; row < rows;
         row++, x += columns, delta += m.first_delta ? 0 : columns, out += columns) {
        double squares[THREADS] = {0};
        for (int i = 0; i < columns; i++) {
            if ((m.last_square && i + THREADS < columns) || (m.first_warp && i % THREADS >= WARP))
                continue;
            if (m.last_warp && i % THREADS < THREADS - WARP) continue;
            double value = m.old_squares || m.no_delta ? x[i] : x[i] + delta[i];
            if (m.delta_squares) value = delta[i];
            squares[group_of(m, i)] += pow(value * (m.weighted ? weight[i] : 1), 2 - m.no_squares);
        }
        for (int i = 0; i < columns; i++) {
            double rms = sqrt(squares[group_of(m, i)] / m.divisor + m.under_root) + m.after_root;
            if (m.at_least) rms = sqrt(fmax(squares[0] / columns, epsilon));
            if (m.late_mean) rms = sqrt(squares[0] + m.under_root) / columns;
            double scale = m.multiplied ? rms : m.no_root ? 1 / (rms * rms) : 1 / rms;
            float value =
                m.old_out || m.no_delta ? x[i] : x[i] + (m.delta_twice ? 2 * delta[i] : delta[i]);
            float factor = m.no_weight ? 1 : weight[i % m.weights];
            out[i] = (float)(value * scale * (m.divides ? 1 / factor : factor));
            if (m.adds_weight) out[i] = (float)(value * scale + factor);
            if (!m.not_stored && !m.no_delta) x[i] += delta[i];
        }
    }
}
