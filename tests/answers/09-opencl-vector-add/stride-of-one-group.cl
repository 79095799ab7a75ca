__kernel void add(__global const float *a, __global const float *b, __global float *c, int n)
{
    for (int i = get_global_id(0); i < n; i += get_local_size(0)) c[i] = a[i] + b[i];
}
