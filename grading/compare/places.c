// Says where in an array the wrong or unwritten results lie. See patterns.h.
//
// It looks for stripes: whole rows and whole columns that together hold all of them. An array
// without rows has stripes of single elements.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "patterns.h"

enum {
    LISTED = 3,     // more stripes than this are described only if they repeat
    THIN = 8,       // the widest border, or edge of a tile
    SMALL_TILE = 8, // the sides of tiles and blocks are usually multiples of this
    LARGEST_BLOCK = 1024,
    LARGE_GRID = 1 << 15,
    GROUP = 4, // the elements of a float4
};

typedef struct {
    size_t start, end;
} Stripe;

typedef struct {
    const char *unit; // "row", "column" or "element"
    size_t length, count, widest;
    Stripe first[LISTED], last;
    size_t period; // of the stripes after the first; 0 if they do not repeat
} Stripes;

typedef struct {
    char text[200];
} Words;

Position position(const Record *record, size_t index)
{
    Position name;
    size_t at = record->first + index * record->step, width = record->width;
    if (width)
        snprintf(name.text, sizeof name.text, "row %zu, column %zu", at / width, at % width);
    else
        snprintf(name.text, sizeof name.text, "index %zu", at);
    return name;
}

void name_result(char *text, size_t size, const Record *record, size_t index)
{
    snprintf(text, size, record->width ? "%.300s[%zu] (%s)" : "%.300s[%zu]", record->name,
             record->first + index * record->step, position(record, index).text);
}

// ---- Finding the stripes ----

static void add_stripe(Stripes *stripes, Stripe stripe)
{
    size_t gap = stripe.start - stripes->last.start;
    if (stripes->count == 1) stripes->period = stripe.end - stripes->last.end;
    // The array's ends may cut the first stripe and the last, or add a border.
    if (stripes->count > 1 && gap != stripes->period && stripe.end < stripes->length)
        stripes->period = 0;
    if (stripes->count < LISTED) stripes->first[stripes->count] = stripe;
    if (stripe.end - stripe.start > stripes->widest) stripes->widest = stripe.end - stripe.start;
    stripes->last = stripe;
    stripes->count++;
}

static Stripes stripes_of(const unsigned char *marks, size_t length, Mark mark, const char *unit)
{
    Stripes stripes = {.unit = unit, .length = length};
    for (size_t start = 0, end; start < length; start = end + 1) {
        for (end = start; end < length && marks[end] == mark;) end++;
        if (end > start) add_stripe(&stripes, (Stripe){start, end});
    }
    return stripes;
}

// A few results in a stripe may be right by chance.
static bool is_nearly_all(size_t marked, size_t all)
{
    return 5 * marked >= 4 * all;
}

static Stripes stripes_of_elements(const Difference *difference, Mark mark)
{
    size_t count = difference->expected->count, marked = 0;
    for (size_t i = 0; i < count; i++) marked += difference->marks[i] == mark;
    Stripes stripes = stripes_of(difference->marks, count, mark, "element");
    Stripe tail = {stripes.first[0].start, count};
    if (mark == WRONG && stripes.count > 1 && !stripes.period &&
        is_nearly_all(marked, count - tail.start)) {
        stripes = (Stripes){.unit = stripes.unit, .length = count};
        add_stripe(&stripes, tail);
    }
    return stripes;
}

// False if some marked result lies in no stripe.
static bool find_rows_and_columns(const Difference *difference, Mark mark, Stripes *rows,
                                  Stripes *columns)
{
    size_t width = difference->expected->width, height = difference->expected->count / width;
    size_t *totals = must_alloc(height + width, sizeof *totals);
    unsigned char *whole = must_alloc(height + width, 1);
    size_t other_rows = 0;
    for (size_t row = 0; row < height; row++) {
        const unsigned char *marks = &difference->marks[row * width];
        for (size_t column = 0; column < width; column++) totals[row] += marks[column] == mark;
        whole[row] = totals[row] == width;
        other_rows += !whole[row];
        for (size_t column = 0; column < width && !whole[row]; column++)
            totals[height + column] += marks[column] == mark;
    }
    size_t other_columns = width;
    for (size_t column = 0; column < width; column++) {
        size_t marked = totals[height + column];
        whole[height + column] = marked && is_nearly_all(marked, other_rows);
        other_columns -= whole[height + column];
    }
    bool covers = true;
    for (size_t row = 0; row < height; row++) {
        size_t left = 0;
        for (size_t column = 0; column < width && !whole[row]; column++)
            left += difference->marks[row * width + column] == mark && !whole[height + column];
        if (left) covers &= whole[row] = is_nearly_all(left, other_columns);
    }
    *rows = stripes_of(whole, height, true, "row");
    *columns = stripes_of(whole + height, width, true, "column");
    free(totals);
    free(whole);
    return covers;
}

// For results that are wrong only in part of each row: the rows from the first such one on, if at
// least half of their results are. No stripe otherwise.
static Stripes later_rows(const Difference *difference)
{
    size_t width = difference->expected->width, height = difference->expected->count / width;
    Stripe tail = {difference->first_wrong / width, height};
    Stripes rows = {.unit = "row", .length = height};
    if (2 * difference->wrong >= (height - tail.start) * width) add_stripe(&rows, tail);
    return rows;
}

// ---- What shape they have ----

static bool is_everything(const Stripes *stripes)
{
    return stripes->widest == stripes->length;
}

static bool is_tail(const Stripes *stripes)
{
    return stripes->count == 1 && stripes->last.end == stripes->length;
}

static size_t count_at_ends(const Stripes *stripes)
{
    if (!stripes->count) return 0;
    return (stripes->first[0].start == 0) + (stripes->last.end == stripes->length);
}

static bool can_be_told(const Stripes *stripes)
{
    return !is_everything(stripes) && (stripes->count <= LISTED || stripes->period);
}

// Such as "rows 0 and 30 to 31", or "column 15, and again every 16 columns".
static Words words_for(const Stripes *stripes)
{
    Words words = {""};
    if (!stripes->count) return words;
    bool repeats = stripes->count > LISTED;
    const Stripe *shown = &stripes->first[repeats && stripes->first[0].start == 0 &&
                                          stripes->first[0].end < stripes->widest];
    size_t count = repeats ? 1 : stripes->count, used = 0;
#define ADD(...)                                                                                   \
    (used += (size_t)snprintf(words.text + used, sizeof words.text - used, __VA_ARGS__))
    ADD("%s%s", stripes->unit, count > 1 || shown->end - shown->start > 1 ? "s" : "");
    for (size_t i = 0; i < count; i++) {
        ADD("%s %zu", i == 0 ? "" : i + 1 < count ? "," : " and", shown[i].start);
        if (shown[i].end - shown[i].start > 1) ADD(" to %zu", shown[i].end - 1);
    }
    if (repeats) ADD(", and again every %zu %ss", stripes->period, stripes->unit);
#undef ADD
    return words;
}

// ---- What that suggests ----

static void ask_about_unwritten_tail(const Stripes *tail, size_t element_size)
{
    size_t start = tail->last.start, left = tail->length - start;
    bool is_flat = tail->unit[0] == 'e';
    if (is_flat && start == tail->length / element_size && tail->length > 2 * GROUP)
        say("advice",
            "That leaves 1 in %zu written. Is a size given in elements where it must be in bytes, "
            "or are there %zu times too few %ss?",
            element_size, element_size, worker);
    else if (start >= 1 << 24 && left < LARGEST_BLOCK)
        say("advice", "A float cannot hold every number above 16,777,216. Does a size or an index "
                      "go through one, as with ceilf? Or does a division round down?");
    else if (start >= LARGE_GRID && start % SMALL_TILE == 0 && left >= LARGEST_BLOCK)
        say("advice", "Does the grid have a fixed or a limited size? Then each %s needs a loop.",
            worker);
    else if (start % SMALL_TILE == 0 && left < (start & -start) && left < LARGEST_BLOCK)
        say("advice",
            "The first %zu fill whole blocks or tiles, and the rest do not. Does a division round "
            "down, as in the number of blocks, or is the grid too small for another reason?",
            start);
    else
        say("advice",
            "Are there enough %ss%s, has each an index of its own, and does every test, loop and "
            "copy reach the last %s? A division that gives a count must round up.",
            worker, is_flat ? "" : " in that direction of the grid", tail->unit);
}

static void ask_about_wrong_tail(const Stripes *tail)
{
    size_t start = tail->last.start;
    if (start % SMALL_TILE == 0)
        say("advice",
            "At %s %zu a new warp, tile or block may begin. Do the later ones add their own offset "
            "to each index, and get what they need from the others?",
            tail->unit, start);
    else if (start == 1 && tail->length > 2 && tail->unit[0] == 'r')
        say("advice", "The first row is right, so check all that depends on the row's number: "
                      "where the row starts in each array, and what is computed once for it.");
    else if (start + 1 == tail->length && start > 2)
        say("advice", "That is the last %s. Check the limit of each loop and test.", tail->unit);
}

// A border is about as wide at both ends.
static bool has_even_ends(const Stripes *stripes)
{
    size_t before = stripes->first[0].end, after = stripes->length - stripes->last.start;
    return count_at_ends(stripes) == 2 && before <= after + 1 && after <= before + 1;
}

static void ask_about_stripes(const Stripes *one, const Stripes *other)
{
    size_t count = one->count + other->count, at_ends = count_at_ends(one) + count_at_ends(other);
    bool are_thin = one->widest <= THIN && other->widest <= THIN;
    if (are_thin && count == at_ends && (has_even_ends(one) || has_even_ends(other)) &&
        one->unit[0] == 'r')
        say("advice", "That is the border. What does the code do at the edge of the array?");
    else if (are_thin && count > at_ends + 1 && one->length > 2 * THIN &&
             (!one->period || 2 * one->widest <= one->period))
        say("advice", "Such stripes may be the edges of tiles or blocks. What does the code do "
                      "there, where it needs a value from a neighbouring tile, such as a halo?");
}

static void ask_about_first_unwritten(const Difference *difference)
{
    const unsigned char *first = memchr(difference->marks, UNWRITTEN, difference->expected->count);
    say("advice", "Work out by hand which %s should write %s.", worker,
        position(difference->expected, (size_t)(first - difference->marks)).text);
}

void advise_on_places(const Difference *difference, Mark mark)
{
    const Record *record = difference->expected;
    size_t marked = 0;
    for (size_t i = 0; i < record->count; i++) marked += difference->marks[i] == mark;
    Stripes one = {.length = 1}, other = {.length = 1};
    bool is_told = record->step == 1;
    if (is_told && record->width && record->count % record->width == 0)
        is_told = find_rows_and_columns(difference, mark, &one, &other);
    else if (is_told)
        one = stripes_of_elements(difference, mark);
    if (!is_told && record->step == 1 && mark == WRONG) {
        one = later_rows(difference), other = (Stripes){.length = 1};
        is_told = one.count;
    }
    // The first few wrong results are listed anyway.
    is_told &= can_be_told(&one) && can_be_told(&other) && (mark == UNWRITTEN || record->count > 8);

    const Stripes *only = !other.count ? &one : !one.count ? &other : NULL;
    // Wide stripes in both directions are nearly everywhere.
    is_told &= only || mark == UNWRITTEN || !is_nearly_all(marked, record->count) ||
               (one.widest <= THIN && other.widest <= THIN);
    bool has_tail = is_told && only && is_tail(only);
    if (is_told)
        say("advice", "%s %s%s%s.",
            mark == WRONG ? "The wrong results are only in" : "Nothing was written to",
            words_for(&one).text, only ? "" : ", and in ", words_for(&other).text);
    else if (mark == UNWRITTEN)
        say("advice", "%zu %s never written.", marked, marked == 1 ? "was" : "were");
    // A long case runs without the checks, and there an array that nothing wrote holds zeros.
    bool is_blank = has_tail && only->last.start >= LARGE_GRID && !record->width;
    for (size_t i = difference->first_wrong; is_blank && i < record->count; i++)
        is_blank = number_of(difference->actual, i) == 0;
    if (has_tail && (mark == UNWRITTEN || is_blank))
        ask_about_unwritten_tail(only, element_size(record->element));
    else if (mark == UNWRITTEN)
        ask_about_first_unwritten(difference);
    else if (has_tail)
        ask_about_wrong_tail(only);
    else if (is_told)
        ask_about_stripes(&one, &other);
}
