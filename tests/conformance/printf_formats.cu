// The conversions that a kernel's printf knows. It returns its count of arguments.
#include "show.h"

__global__ void print()
{
    printf("%d %i %u %o %x %X %c %%\n", -12, 34, 4000000000u, 8, 255, 255, 'k');
    printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%#x] [%.3d]\n", 42, 42, 42, 42, 42, 42, 42);
    printf("%hd %ld %lu %lld %llu %llx\n", (short)-3, -5000000000L, 5000000000UL, -1LL, ~0ULL,
           ~0ULL);
    printf("%f %.2f %8.3f %e %E %g %G\n", 1.5f, 2.345, -3.0, 12345.678, 0.00012, 1e10, 1e-10);
    printf("%s [%8s] [%-8s] [%.2s] %s\n", "text", "ab", "ab", "abcdef", "\xe4\xbd\xa0\xe5\xa5\xbd");
    printf("no newline, ");
    int none = printf("then one\n");
    int three = printf("%d %d %s\n", 1, 2, "three");
    printf("returned %d and %d\n", none, three);
}

int main()
{
    print<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
}
