// Lab 20: each work-group sums its share of the values, and writes that to sums[its number].
// `scratch` has a float for each work-item of the group, however many those are.
__kernel void add_up(__global const float *values, __global float *sums, int n,
                     __local float *scratch)
{
    // TODO 1: Sum this work-item's values in a grid-stride loop, and put that in scratch. (4 lines)

    // TODO 2: Halve the count of partial sums, odd or even, until one is left. (6 lines)

    // TODO 3: Let one work-item write the group's sum. (1 line)
}
