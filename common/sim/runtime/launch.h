// Launches: checking one against the device's limits, and running it.
#ifndef SIM_LAUNCH_H
#define SIM_LAUNCH_H

#include <stddef.h>

// The running kernel turns out to use a static shared array. Ends the launch if that is too much.
void launch_add_shared(size_t bytes);

#endif
