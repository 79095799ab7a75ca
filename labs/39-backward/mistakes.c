// The usual mistakes, which the grader tries in order to explain wrong results.
#include "mistakes.h"

#include <math.h>

#include "lab.h"

typedef struct {
    bool overwrites, no_second_term, sum_not_mean, no_weight, no_epsilon, late_epsilon;
    bool added, no_x, weighted, subtracts, no_mean, no_root, plain_first, unscaled_first, last_row;
    bool no_second_x, shared_no_x, first_scale, mean_of_rows, by_rows;
    int second_power, weight_power; // of the scale, in the second term and in grad_weight
    int group; // if not 0, a last group of fewer rows than this is left out of grad_weight
} Mistakes;

static Mistakes chosen(void)
{
    Mistakes m = {.second_power = 3, .weight_power = 1};
    m.overwrites = mistake("grad_x is overwritten. It already holds the gradient from the other "
                           "uses of x, so add to it.");
    m.no_second_term = mistake("the term with `shared` is left out. The scale depends on x too.");
    m.sum_not_mean = mistake("`shared` is a sum. It must be a mean, so divide it by `columns`.");
    m.no_weight = mistake("`shared` is the mean of grad_out times x. It needs the weights too.");
    for (int power = 0; power <= 4; power++)
        if (power != 3 &&
            mistake("the second term has the scale to the power %d. It needs the third power.",
                    power))
            m.second_power = power;
    m.no_epsilon =
        mistake("the argument `epsilon` is not used. The scale must be the same as in lab 33.");
    m.late_epsilon = mistake("epsilon is added after the square root. It belongs under it.");
    if (mistake("grad_weight is the sum of grad_out times x. Multiply each term by the scale of "
                "its row."))
        m.weight_power = 0;
    if (mistake("the terms of grad_weight are divided by the scale. Multiply by it."))
        m.weight_power = -1;
    if (mistake("the terms of grad_weight have the scale twice.")) m.weight_power = 2;
    m.first_scale = mistake("grad_weight uses the first row's scale for every row.");
    m.last_row = mistake("grad_weight has only the last row's term. Add each, with +=.");
    m.mean_of_rows = mistake("grad_weight is a mean over the rows. It must be their sum.");
    m.subtracts = mistake("the gradient is subtracted from grad_x. It must be added.");
    m.no_mean = mistake("the scale's sum of squares is not divided by `columns`.");
    m.by_rows = mistake("`shared` is divided by `rows`. It is a mean over the columns.");
    m.no_root = mistake("the scale lacks its square root.");
    m.plain_first = mistake("the first term of grad_x is not multiplied by the weight.");
    m.unscaled_first = mistake("the two terms of grad_x lack their common factor, the scale.");
    m.no_second_x = mistake("the term with `shared` is not multiplied by x.");
    m.shared_no_x = mistake("`shared` is the mean of grad_out times the weight. It needs x too.");
    m.added = mistake("the term with `shared` is added. It must be subtracted.");
    m.no_x = mistake("grad_weight is the sum of grad_out times the scale. Each term needs x too.");
    m.weighted = mistake("the terms of grad_weight include the weight. They must not.");
    for (int group = FEWEST_ROWS; group <= 128; group *= 2)
        if (mistake("a last group with fewer than %d rows is left out of grad_weight. Round the "
                    "number of groups up.",
                    group))
            m.group = group;
    return m;
}

void wrong_add_rmsnorm_backward(const float *x, const float *weight, const float *grad_out,
                                float *grad_x, float *grad_weight, float *scratch, int rows,
                                int columns, float epsilon, cudaStream_t stream)
{
    (void)scratch, (void)stream;
    Mistakes m = chosen();
    int counted = m.group ? rows - rows % m.group : rows;
    for (int i = 0; i < columns; i++) grad_weight[i] = 0;
    double kept_scale = 0;
    for (int row = 0; row < rows; row++, x += columns, grad_out += columns, grad_x += columns) {
        double squares = 0, products = 0;
        for (int i = 0; i < columns; i++) {
            squares += (double)x[i] * x[i];
            products +=
                (double)grad_out[i] * (m.no_weight ? 1 : weight[i]) * (m.shared_no_x ? 1 : x[i]);
        }
        double scale = 1 / sqrt(squares / (m.no_mean ? 1 : columns) + (m.no_epsilon ? 0 : epsilon));
        if (m.late_epsilon) scale = 1 / (sqrt(squares / columns) + epsilon);
        if (m.no_root) scale *= scale;
        if (row == 0 || !m.first_scale) kept_scale = scale;
        double shared = m.no_second_term ? 0
                                         : products / (m.sum_not_mean ? 1
                                                       : m.by_rows    ? rows
                                                                      : columns);
        shared *= pow(scale, m.second_power - 1);
        if (m.added) shared = -shared;
        for (int i = 0; i < columns; i++) {
            double own =
                grad_out[i] * (m.plain_first ? 1 : weight[i]) - shared * (m.no_second_x ? 1 : x[i]);
            own *= m.unscaled_first ? 1 : m.subtracts ? -scale : scale;
            grad_x[i] = (float)(own + (m.overwrites ? 0 : grad_x[i]));
            double term = (double)grad_out[i] * (m.no_x ? 1 : x[i]) * (m.weighted ? weight[i] : 1);
            term *= pow(kept_scale, m.weight_power) / (m.mean_of_rows ? rows : 1);
            if (row < counted) grad_weight[i] = (float)(term + (m.last_row ? 0 : grad_weight[i]));
        }
    }
}
