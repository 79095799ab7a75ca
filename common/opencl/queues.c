// Contexts, queues, and the calls that wait or that order commands.
#include "commands.h"

typedef void(CL_CALLBACK *ContextCallback)(const char *, const void *, size_t, void *);

RECORDS(clCreateContext);
cl_context recorded_clCreateContext(const cl_context_properties *properties, cl_uint count,
                                    const cl_device_id *devices, ContextCallback callback,
                                    void *data, cl_int *error_out)
{
    for (cl_uint i = 0; devices && i < count; i++) require_device("clCreateContext", devices[i]);
    cl_int error;
    cl_context context = clCreateContext(properties, count, devices, callback, data, &error);
    object_made("clCreateContext", CONTEXT, context, 0, error, error_out);
    return context;
}

RECORDS(clCreateContextFromType);
cl_context recorded_clCreateContextFromType(const cl_context_properties *properties,
                                            cl_device_type type, ContextCallback callback,
                                            void *data, cl_int *error_out)
{
    RECORDS(clGetDeviceIDs);
    cl_device_id device;
    cl_int error = recorded_clGetDeviceIDs(NULL, type, 1, &device, NULL);
    if (!error) return recorded_clCreateContext(properties, 1, &device, callback, data, error_out);
    if (error_out) *error_out = error;
    return NULL;
}

// Every command runs at once, so the real queue can be in order, which all devices support.
static cl_command_queue make_queue(const char *call, cl_context context, cl_device_id device,
                                   cl_command_queue_properties properties, cl_int *error_out)
{
    const cl_command_queue_properties any_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    object_used(call, CONTEXT, context);
    require_device(call, device);
    cl_int error;
    cl_command_queue queue = clCreateCommandQueue(context, device, properties & ~any_order, &error);
    Object *object = object_made(call, QUEUE, queue, sizeof(Queue), error, error_out);
    if (object) ((Queue *)object->details)->out_of_order = properties & any_order;
    return queue;
}

RECORDS(clCreateCommandQueue);
cl_command_queue recorded_clCreateCommandQueue(cl_context context, cl_device_id device,
                                               cl_command_queue_properties properties,
                                               cl_int *error_out)
{
    return make_queue("clCreateCommandQueue", context, device, properties, error_out);
}

RECORDS(clCreateCommandQueueWithProperties);
cl_command_queue recorded_clCreateCommandQueueWithProperties(cl_context context,
                                                             cl_device_id device,
                                                             const cl_queue_properties *list,
                                                             cl_int *error_out)
{
    cl_command_queue_properties properties = 0;
    for (; list && list[0]; list += 2)
        if (list[0] == CL_QUEUE_PROPERTIES) properties = list[1];
    return make_queue("clCreateCommandQueueWithProperties", context, device, properties, error_out);
}

RECORDS(clFlush);
cl_int recorded_clFlush(cl_command_queue queue)
{
    object_used("clFlush", QUEUE, queue);
    return checked("clFlush", clFlush(queue));
}

RECORDS(clFinish);
cl_int recorded_clFinish(cl_command_queue queue)
{
    queue_wait(object_used("clFinish", QUEUE, queue));
    return checked("clFinish", clFinish(queue));
}

RECORDS(clWaitForEvents);
cl_int recorded_clWaitForEvents(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; events && i < count; i++)
        command_wait(object_used("clWaitForEvents", EVENT, events[i])->details);
    return checked("clWaitForEvents", clWaitForEvents(count, events));
}

// The status is always CL_COMPLETE, and to have seen that is to have waited.
RECORDS(clGetEventInfo);
cl_int recorded_clGetEventInfo(cl_event event, cl_event_info what, size_t room, void *value,
                               size_t *size)
{
    Object *object = object_used("clGetEventInfo", EVENT, event);
    if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && value) command_wait(object->details);
    return checked("clGetEventInfo", clGetEventInfo(event, what, room, value, size));
}

RECORDS(clSetEventCallback);
cl_int recorded_clSetEventCallback(cl_event event, cl_int status,
                                   void(CL_CALLBACK *callback)(cl_event, cl_int, void *),
                                   void *data)
{
    Object *object = object_used("clSetEventCallback", EVENT, event);
    if (!callback) return checked("clSetEventCallback", CL_INVALID_VALUE);
    if (status == CL_COMPLETE) command_wait(object->details);
    callback(event, status, data);
    return CL_SUCCESS;
}

static cl_int mark(const char *call, cl_command_queue queue, Events events, bool is_barrier)
{
    Command *command = command_begin(call, queue, events);
    if (events.count == 0) command_follow_all(command);
    if (is_barrier) ((Queue *)command->queue->details)->last = command;
    cl_int error = clEnqueueMarkerWithWaitList(queue, events.count, events.list, events.made);
    return command_end(command, error, events);
}

RECORDS(clEnqueueMarkerWithWaitList);
cl_int recorded_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count,
                                            const cl_event *list, cl_event *event)
{
    return mark("clEnqueueMarkerWithWaitList", queue, (Events){count, list, event}, false);
}

RECORDS(clEnqueueBarrierWithWaitList);
cl_int recorded_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count,
                                             const cl_event *list, cl_event *event)
{
    return mark("clEnqueueBarrierWithWaitList", queue, (Events){count, list, event}, true);
}

RECORDS(clEnqueueMarker);
cl_int recorded_clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    return mark("clEnqueueMarker", queue, (Events){.made = event}, false);
}

RECORDS(clEnqueueBarrier);
cl_int recorded_clEnqueueBarrier(cl_command_queue queue)
{
    return mark("clEnqueueBarrier", queue, (Events){0}, true);
}

RECORDS(clEnqueueWaitForEvents);
cl_int recorded_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *list)
{
    return mark("clEnqueueWaitForEvents", queue, (Events){count, list, NULL}, true);
}
