#include "exchange.h"

#include "case.h"

void exchange_contents(const Buffer *a, const Buffer *b)
{
    Buffer *spare = buffer_output("spare", a->element, a->count, ON_DEVICE);
    case_queue_copy(spare->data, a->data, a->bytes, case_stream());
    case_queue_copy(a->data, b->data, a->bytes, case_stream());
    case_queue_copy(b->data, spare->data, a->bytes, case_stream());
}
