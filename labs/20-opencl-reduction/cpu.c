// The CPU version, whose "buffers" are plain arrays. It adds in double, so that its own rounding
// does not count against an answer.
#include "lab.h"

void sum(cl_command_queue queue, cl_program program, cl_mem values, cl_mem total, int n)
{
    (void)queue, (void)program;
    double so_far = 0.0;
    for (int i = 0; i < n; i++) so_far += ((const float *)values)[i];
    *(float *)total = (float)so_far;
}
