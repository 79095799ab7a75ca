__kernel void add_up(__global const float *values, __global float *sums, int n)
{
    float mine = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) mine += values[i];
    sums[get_global_id(0)] = mine;
}
