// The usual mistakes, which the grader tries in order to explain wrong results.
#include "mistakes.h"

#include <math.h>

#include "element.h"
#include "lab.h"

enum { THREADS = 256 };

// How many of the tokens first, first + step and so on come before this one?
static int place_of(const float *logits, int count, int token, int first, int step)
{
    int place = 0;
    for (int i = first; i < count; i += step)
        place += logits[i] > logits[token] || (logits[i] == logits[token] && i < token);
    return place;
}

// The token at this place in the order.
static int token_at(const float *logits, int count, int place)
{
    int token = -1;
    for (int k = 0; k <= place; k++) {
        int best = -1;
        for (int i = 0; i < count; i++) {
            bool is_left =
                token < 0 || logits[i] < logits[token] || (logits[i] == logits[token] && i > token);
            if (is_left && (best < 0 || logits[i] > logits[best])) best = i;
        }
        token = best;
    }
    return token;
}

enum { RIGHT, NO_SUMS, NO_LARGEST, NO_EXP, NEGATED, EQUAL, NEXT, EARLIER, BACKWARDS, WAYS };

static const char *const words[WAYS] = {
    [NO_SUMS] = "`random` is held against each candidate's own length. It needs the sum of the "
                "lengths up to that candidate.",
    [NO_LARGEST] = "the largest logit is not subtracted inside the exp, so the lengths overflow, "
                   "or all become 0.",
    [NO_EXP] = "the lengths do not go through expf.",
    [NEGATED] = "each logit is subtracted from the largest. It must be the other way round.",
    [EQUAL] = "all the candidates are equally likely. Each one's length depends on its logit.",
    [NEXT] =
        "the candidate after the right one is chosen. A candidate's sum includes its own length.",
    [EARLIER] = "the candidate before the right one is chosen. Check where the search stops.",
    [BACKWARDS] =
        "the search goes on while a sum is above the random point. Turn that comparison round.",
};

// The place in the order that is drawn, with a mistake in the lengths.
static int drawn_place(const float *logits, int count, float temperature, int top_k, float random,
                       int way)
{
    float ends[MOST_TOP_K] = {0}, total = 0, largest = logits[token_at(logits, count, 0)];
    for (int k = 0; k < top_k; k++) {
        float logit = logits[token_at(logits, count, k)];
        float exponent = (way == NO_LARGEST ? logit : logit - largest) / temperature;
        float length = way == NO_EXP  ? exponent
                       : way == EQUAL ? 1
                                      : expf(way == NEGATED ? -exponent : exponent);
        total += length;
        ends[k] = way == NO_SUMS ? length : total;
    }
    int place = 0;
    while (place < top_k - 1 && (ends[place] <= random * total) != (way == BACKWARDS)) place++;
    return place + (way == NEXT && place < top_k - 1) - (way == EARLIER && place > 0);
}

// Says where in the order the answer's first wrong token stands.
static void observe(const float *logits, int count, int top_k, int got, int right)
{
    if (got == right || got == (int)POISON) return;
    if (got < 0 || got >= count) {
        observation("%d is no token, since there are only %d. Is it the value that a search starts "
                    "with? Then no token has beaten that: check the comparison, and the start.",
                    got, count);
        return;
    }
    int place = place_of(logits, count, got, 0, 1), wanted = place_of(logits, count, right, 0, 1);
    if (logits[got] == logits[right])
        observation("Your token %d has the same logit as the right one, %d. Of equal logits, the "
                    "lower index comes first, and each is a candidate of its own.",
                    got, right);
    else if (place >= top_k)
        observation("Your token %d is no candidate: it has place %d in the order of the logits, "
                    "counted from 0, and only the first %d count. Check the search for the "
                    "candidates, and what is stored.",
                    got, place, top_k);
    else
        observation("Your token %d has place %d in the order of the logits, counted from 0, but "
                    "place %d is to be drawn. Print your candidates and their sums, to see which "
                    "of the two is wrong.",
                    got, place, wanted);
}

void wrong_sample_token(const float *logits, int count, float temperature, int top_k,
                        const float *random, int *token, void *scratch, cudaStream_t stream)
{
    if (mistake("the temperature is ignored. Divide by it inside the exp.") && temperature > 0)
        temperature = 1;
    if (mistake("the logits are multiplied by the temperature. Divide by it.") && temperature > 0)
        temperature = 1 / temperature;
    if (mistake("the first candidate is always chosen. Do later rounds skip the earlier winners, "
                "are the lengths added up, and is `random` multiplied by the sum of the lengths?"))
        temperature = 0;
    if (mistake("the last of the top_k candidates is left out.") && top_k > 1) top_k--;
    bool reversed = mistake("the higher index comes first when two logits are equal. Compare two "
                            "candidates with comes_before everywhere.");
    bool one_each = mistake("each of %d threads offers only its best token. Several candidates "
                            "can be in one thread's share, so the winner must search again.",
                            THREADS);
    bool is_place = mistake("the candidate's place in the order is stored, and not its index.");
    bool evens = mistake("only tokens with an even index are seen. Does the tree stop before the "
                         "distance 1?");
    bool smallest = mistake("the smallest logits come first. Turn the comparison round.");
    bool one_turn =
        mistake("each of %d threads looks at only its first token. It needs a loop.", THREADS);
    bool one_thread =
        mistake("only thread 0's own tokens are seen. Use the best of the whole block.");
    bool no_ties = mistake(
        "a token is skipped if an earlier one has the same logit. Compare with comes_before.");
    if (mistake("there is one candidate too many.") && top_k < count && top_k < MOST_TOP_K) top_k++;
    int way = RIGHT;
    for (int i = RIGHT + 1; i < WAYS; i++)
        if (mistake("%s", words[i])) way = i;

    float *seen = case_alloc(count, sizeof *seen);
    for (int i = 0; i < count; i++) {
        seen[i] = logits[reversed ? count - 1 - i : i];
        if (one_each && place_of(logits, count, i, i % THREADS, THREADS) > 0) seen[i] = -INFINITY;
        if (smallest) seen[i] = -seen[i];
        if ((evens && i % 2) || (one_turn && i >= THREADS) || (one_thread && i % THREADS))
            seen[i] = -INFINITY;
        for (int k = 0; no_ties && k < i; k++)
            if (logits[k] == logits[i]) seen[i] = -INFINITY;
    }
    sample_token(seen, count, temperature, top_k, random, token, scratch, stream);
    if (way != RIGHT && temperature > 0)
        *token = token_at(seen, count, drawn_place(seen, count, temperature, top_k, *random, way));
    if (reversed) *token = count - 1 - *token;
    if (is_place && temperature > 0) *token = place_of(logits, count, *token, 0, 1);

    static int calls; // after its earlier calls, the harness makes one for each element of `token`
    int draw = calls++ - case_has("again") - case_has("resized");
    const int *got = answer_named("token");
    if (got && draw >= 0 && draw < case_int("draws"))
        observe(logits, count, temperature > 0 ? top_k : 1, got[draw], *token);
}
