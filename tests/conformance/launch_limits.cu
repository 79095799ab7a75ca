// Which launch shapes are refused, and with which error.
// findings: api-error
#include "show.h"

__global__ void idle()
{
}

int main()
{
    SHOW_LAUNCH(idle<<<1, 1024>>>());
    SHOW_LAUNCH(idle<<<1, 1025>>>());
    SHOW_LAUNCH(idle<<<1, dim3(32, 32)>>>());
    SHOW_LAUNCH(idle<<<1, dim3(32, 33)>>>());
    SHOW_LAUNCH(idle<<<1, dim3(1, 1024)>>>());
    SHOW_LAUNCH(idle<<<1, dim3(1, 1, 64)>>>());
    SHOW_LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
    SHOW_LAUNCH(idle<<<1, dim3(65536, 65536)>>>());
    SHOW_LAUNCH(idle<<<0, 1>>>());
    SHOW_LAUNCH(idle<<<1, 0>>>());
    SHOW_LAUNCH(idle<<<dim3(1, 0), 1>>>());
    SHOW_LAUNCH(idle<<<65536, 1>>>());
    SHOW_LAUNCH(idle<<<dim3(1, 65535), 1>>>());
    SHOW_LAUNCH(idle<<<dim3(1, 65536), 1>>>());
    SHOW_LAUNCH(idle<<<dim3(1, 1, 65536), 1>>>());
    SHOW_LAUNCH(idle<<<2147483648u, 1>>>());
    SHOW(cudaDeviceSynchronize());
}
