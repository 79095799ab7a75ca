// Lab 20, tuned: wide loads, and each work-group adds its sum straight to the total.

// OpenCL 1.2 cannot add floats atomically, but it can exchange them. So take the total away, add to
// it and put it back. Whatever others have left there meanwhile comes out, and is added next.
void add_atomically(volatile __global float *total, float value)
{
    while (value != 0) value = atomic_xchg(total, atomic_xchg(total, 0.0f) + value);
}

// Each work-item reads `loads` float4s. `scratch` has a float for each work-item of the group.
__kernel void add_up(__global const float *restrict values, __global float *total, int n, int loads,
                     __local float *scratch)
{
    int me = get_local_id(0), size = get_local_size(0);
    int first = get_group_id(0) * size * loads, end = min(first + size * loads, n / 4);
    __global const float4 *fours = (__global const float4 *)values;
    float4 four = 0;
    int i = first + me;
    // Four loads are under way before the first is needed.
    for (; i + 3 * size < end; i += 4 * size)
        four += (fours[i] + fours[i + size]) + (fours[i + 2 * size] + fours[i + 3 * size]);
    for (; i < end; i += size) four += fours[i];
    float mine = (four.x + four.y) + (four.z + four.w);
    if (get_global_id(0) == 0)
        for (int last = n / 4 * 4; last < n; last++) mine += values[last];
    scratch[me] = mine;

    for (int active = size; active > 1;) {
        int kept = (active + 1) / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me + kept < active) scratch[me] += scratch[me + kept];
        active = kept;
    }
    if (me == 0) add_atomically(total, scratch[0]);
}
