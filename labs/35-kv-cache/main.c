// Lab 35's harness. lab.ini explains the names in a case.
#include <math.h>

#include "driver.h"
#include "lab.h"

enum { SHORTEST_JUDGED = 1000, LONG_CACHE = 4000 }; // in tokens

// Random rows. `shift` is added to column 0, and changes its sign after each `run` rows.
static Buffer *new_rows(const char *name, int rows, int columns, float size, float shift, int run)
{
    Buffer *buffer = buffer_new_2d(name, FLOAT, rows, columns, ON_DEVICE);
    float *values = fill_between(buffer, -size, size)->host;
    for (int row = 0; row < rows; row++) values[row * columns] += row / run % 2 ? -shift : shift;
    return buffer;
}

// Sets the harness's copy of the places from `first` on, in each head of the cache.
static Buffer *set_places(Buffer *cache, AttentionShape shape, int first, float value)
{
    int length = shape.capacity * shape.head_size;
    for (int head = 0; head < shape.kv_heads; head++)
        for (int i = first * shape.head_size; i < length; i++)
            ((float *)cache->host)[head * length + i] = value;
    return cache;
}

// As for another layer of the model, whose steps have meanwhile used `scratch`.
static void call_earlier(AttentionShape shape, const Buffer *position)
{
    int rows = shape.kv_heads * shape.capacity, columns = shape.head_size;
    Buffer *q = buffer_as_input(new_rows("earlier q", shape.heads, columns, 2, 0, 1));
    Buffer *k = buffer_as_input(new_rows("earlier k", shape.kv_heads, columns, 2, 0, 1));
    Buffer *v = buffer_as_input(new_rows("earlier v", shape.kv_heads, columns, 1, 0, 1));
    Buffer *keys = buffer_as_inout(new_rows("earlier keys", rows, columns, 2, 0, 1));
    Buffer *values = buffer_as_inout(new_rows("earlier values", rows, columns, 1, 0, 1));
    Buffer *out = buffer_output("earlier out", FLOAT, q->count, ON_DEVICE);
    Buffer *scratch =
        buffer_output("earlier scratch", FLOAT, attend_scratch_floats(shape), ON_DEVICE);
    attend(q->data, k->data, v->data, keys->data, values->data, out->data, scratch->data,
           position->data, shape, case_stream());
}

static Buffer *earlier_position(int place)
{
    return buffer_input("earlier position", INT, 1, ON_DEVICE, &place);
}

int main(int argc, char **argv)
{
    case_begin(argc, argv);
    AttentionShape shape = {case_int("heads"), case_int("kv_heads"), case_int("head_size"),
                            case_int("capacity")};
    int place = case_int("position"), rows = shape.kv_heads * shape.capacity,
        columns = shape.head_size;
    int run = case_has("mixed") ? case_int("mixed") : rows;
    float size = case_has("size") ? (float)case_int("size") : 2;
    float shift = case_has("shift") ? (float)case_int("shift") : 0;
    Buffer *q = buffer_as_input(new_rows("q", shape.heads, columns, size, shift, 1));
    Buffer *k = buffer_as_input(new_rows("k", shape.kv_heads, columns, 2, shift, rows));
    Buffer *v = buffer_as_input(new_rows("v", shape.kv_heads, columns, 1, 0, rows));
    Buffer *keys = buffer_as_inout(
        set_places(new_rows("keys", rows, columns, 2, shift, run), shape, place, NAN));
    Buffer *values = buffer_as_inout(
        set_places(new_rows("values", rows, columns, 1, 0, rows), shape, place, NAN));
    Buffer *out =
        buffer_as_output(buffer_new_2d("out", FLOAT, shape.heads, shape.head_size, ON_DEVICE));
    Buffer *scratch = buffer_output("scratch", FLOAT, attend_scratch_floats(shape), ON_DEVICE);
    Buffer *position = buffer_input("position", INT, 1, ON_DEVICE, &place);

    watch_results(out);
    watch_stream();
    watch_block_traffic(keys);
    watch_block_traffic(values);
    if (case_has("again")) call_earlier(shape, earlier_position(place / 2));
    if (case_has("resized")) call_earlier((AttentionShape){1, 1, 4, 1}, earlier_position(0));
    if (case_has("moved")) {
        Buffer *other = earlier_position(place / 2);
        exchange_contents(position, other);
        call_earlier(shape, position);
        exchange_contents(position, other);
    }
    attend(q->data, k->data, v->data, keys->data, values->data, out->data, scratch->data,
           position->data, shape, case_stream());
    case_returned();

    size_t used = (size_t)2 * (place + 1) * k->count;
    rule_computed_by_kernels(out, q, v);
    rule_only_launches();
    if (place >= SHORTEST_JUDGED)
        budget_block_traffic("cache-read-once", used / 2, 2.5,
                             "Let one block work for all the query heads that share a head of the "
                             "cache, and read no place after *position.");
    if (place >= LONG_CACHE)
        budget_block_share("cache-is-split", used, 0.3,
                           "A few heads cannot keep a GPU busy. Give each part of the cache a "
                           "block of its own, and merge their results in another kernel.");

    emit_buffer(set_places(keys, shape, place + 1, 0)); // the later places may hold anything
    emit_buffer(set_places(values, shape, place + 1, 0));
    emit_buffer(out);
    return case_end();
}
