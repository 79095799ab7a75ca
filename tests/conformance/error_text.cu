// The names and descriptions of the errors.
#include "show.h"

int main()
{
    const int codes[] = {0,   1,   2,   3,   4,   9,   12,  13,  16,  17,   21,  34,  35,
                         46,  52,  98,  100, 101, 200, 201, 205, 206, 208,  209, 210, 211,
                         212, 213, 214, 215, 216, 217, 218, 219, 222, 304,  400, 401, 500,
                         600, 700, 701, 702, 704, 705, 708, 709, 710, 712,  713, 714, 715,
                         716, 717, 718, 719, 720, 800, 801, 803, 999, 12345};
    for (int code : codes)
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
}
