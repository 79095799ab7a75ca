// Copies to a symbol that are refused.
// findings: api-error
#include "show.h"

__constant__ int table[4];
int on_host[8];

int main()
{
    SHOW(cudaMemcpyToSymbol(table, on_host, 16));
    SHOW(cudaMemcpyToSymbol(table, on_host, 20));
    SHOW(cudaMemcpyToSymbol(table, on_host, 8, 12));
    SHOW(cudaMemcpyToSymbol(table, on_host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol("table", on_host, 4));
    SHOW(cudaMemcpyToSymbol(on_host, on_host + 4, 4));
    SHOW(cudaMemcpyFromSymbol(on_host, table, 20));
}
