#include "commands.h"

#include "host_memory.h"

// The commands that the host has not waited for, newest first.
static Command *pending;
static unsigned long search;

Command *command_begin(const char *call, cl_command_queue queue, Events events)
{
    Object *object = object_used(call, QUEUE, queue);
    Queue *details = object->details;
    Command *command = case_alloc(1, sizeof *command);
    *command = (Command){call, site_here(), object, .older = pending};
    cl_uint count = events.list ? events.count : 0;
    command->after = case_alloc(count + 1UL, sizeof(Command *));
    for (cl_uint i = 0; i < count; i++)
        command->after[command->after_count++] = object_used(call, EVENT, events.list[i])->details;
    if (details->last) command->after[command->after_count++] = details->last;
    if (!details->out_of_order) details->last = command;
    return pending = command;
}

void command_follow_all(Command *command)
{
    size_t count = 0;
    for (Command *other = command->older; other; other = other->older) count++;
    free(command->after);
    command->after = case_alloc(count, sizeof(Command *));
    command->after_count = 0;
    for (Command *other = command->older; other; other = other->older)
        if (other->queue == command->queue) command->after[command->after_count++] = other;
}

cl_int command_end(Command *command, cl_int error, Events events)
{
    if (!error) error = clFinish(command->queue->handle);
    if (error || !events.made) return checked(command->call, error);
    object_made(command->call, EVENT, *events.made, 0, CL_SUCCESS, NULL)->details = command;
    return CL_SUCCESS;
}

// Spreads this search's mark to all that the marked commands follow. Those are always older.
static void spread_marks(void)
{
    for (Command *command = pending; command; command = command->older)
        for (size_t i = 0; command->mark == search && i < command->after_count; i++)
            command->after[i]->mark = search;
}

bool command_precedes(const Command *earlier, Command *later)
{
    const Queue *queue = later->queue->details;
    if (earlier->waited || (earlier->queue == later->queue && !queue->out_of_order)) return true;
    later->mark = ++search;
    spread_marks();
    return earlier->mark == search;
}

static void wait_for_marked(void)
{
    spread_marks();
    for (Command **link = &pending; *link;) {
        (*link)->waited = (*link)->mark == search;
        if ((*link)->waited)
            *link = (*link)->older;
        else
            link = &(*link)->older;
    }
    host_settle();
}

void command_wait(Command *command)
{
    command->mark = ++search;
    wait_for_marked();
}

void queue_wait(const Object *queue)
{
    search++;
    for (Command *command = pending; command; command = command->older)
        if (command->queue == queue) command->mark = search;
    wait_for_marked();
}
