// The order of the commands in the queues, and which of them the host has waited for.
//
// Each command really runs at once. What OpenCL leaves open is made to go wrong every time: a
// read's data reaches the host only when the host waits for it.
#ifndef OPENCL_COMMANDS_H
#define OPENCL_COMMANDS_H

#include "objects.h"

typedef struct Command Command;

typedef struct {
    bool out_of_order;
    Command *last; // what the next command must follow
} Queue;

struct Command {
    const char *call;
    Site site;
    Object *queue;
    Command **after; // the commands that must finish first
    size_t after_count;
    bool blocking, waited;
    unsigned long mark; // of the last search that reached it
    Command *older;
};

// The last three arguments of a clEnqueue call.
typedef struct {
    cl_uint count;
    const cl_event *list;
    cl_event *made;
} Events;

Command *command_begin(const char *call, cl_command_queue queue, Events events);

// Makes a command follow all that came before it in its queue, even one that is out of order.
void command_follow_all(Command *command);

// Takes the result of the real call, lets the command finish and records its event.
cl_int command_end(Command *command, cl_int error, Events events);

// True if `earlier` is sure to have finished when `later` starts.
bool command_precedes(const Command *earlier, Command *later);

// The host has waited for this command, or for every command of this queue.
void command_wait(Command *command);
void queue_wait(const Object *queue);

#endif
