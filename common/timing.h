// Host time. A launch returns before its kernel has run: wait for the device before reading this.
#ifndef TIMING_H
#define TIMING_H

#include <time.h>

// Seconds since some fixed moment; only differences mean anything.
static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
