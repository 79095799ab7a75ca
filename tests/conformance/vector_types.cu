// Sizes and alignments of the vector types, and their use in a kernel.
#include "show.h"

#define LAYOUT(T) printf(" %s %d/%d", #T, (int)sizeof(T), (int)alignof(T))
#define UP_TO_THREE(prefix) LAYOUT(prefix##1), LAYOUT(prefix##2), LAYOUT(prefix##3)
#define FAMILY(prefix) UP_TO_THREE(prefix), LAYOUT(prefix##4), puts("")

__global__ void fill(float4 *points, uchar4 *pixels)
{
    int i = threadIdx.x;
    points[i] = make_float4(i, i + 0.25f, i + 0.5f, i + 0.75f);
    float4 point = points[i];
    pixels[i] = make_uchar4(i, point.y * 4, 255, 0);
    pixels[i].w += 9;
}

int main()
{
    FAMILY(char), FAMILY(uchar), FAMILY(short), FAMILY(ushort);
    FAMILY(int), FAMILY(uint), FAMILY(float);
    UP_TO_THREE(longlong), UP_TO_THREE(double), LAYOUT(dim3), puts("");

    dim3 unset, flat(7, 2), converted = make_uint3(4, 5, 6);
    printf("%u %u %u\n", unset.x, flat.z, converted.y);

    float4 *points = zeros<float4>(3);
    uchar4 *pixels = zeros<uchar4>(3);
    fill<<<1, 3>>>(points, pixels);
    show_array("points", " %g", (float *)points, 12);
    show_array("pixels", " %d", (unsigned char *)pixels, 12);
    cudaFree(points);
    cudaFree(pixels);
}
