__kernel void add_up(__global const float *values, __global float *sums, int n,
                     __local float *scratch)
{
    int me = get_local_id(0);
    float mine = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) mine += values[i];
    scratch[me] = mine;

    for (int half_way = get_local_size(0) / 2; half_way > 0; half_way /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < half_way) scratch[me] += scratch[me + half_way];
    }

    if (me == 0) sums[get_group_id(0)] = scratch[0];
}
