typedef struct { float4 x, y; char spare; } Pair;
float4 both(Pair pair) { return pair.x + pair.y; }
kernel void add(global const float *restrict a, global const float *b, global float *c, int n) {
    int i = get_global_id(0);
    if (4 * i + 3 < n) {
        Pair pair = {vload4(i, a), ((global const float4 *)b)[i], 0};
        vstore4(both(pair), i, c);
    } else {
        for (int j = 4 * i; j < n; j++) c[j] = a[j] + b[j];
    }
}
