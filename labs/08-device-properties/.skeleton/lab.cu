// Lab 08: ask which GPUs the machine has, and pick one. All of this is host code.
#include <stdio.h>
#include <string.h>

#include "lab.h"

int count_devices(void)
{
    int count = 0;
    // TODO 1: Ask the runtime how many devices there are. (1 line)

    return count;
}

void describe_device(int device, DeviceFacts *facts)
{
    // TODO 2: Get the device's properties. (2 lines)

    // TODO 3: Fill in every member of *facts (see lab.h). One has to be worked out. (8 lines)
}

// A rough measure of a device's speed: its multiprocessors times its clock rate in kilohertz.
long long speed_of(int device)
{
    int multiprocessors = 0, kilohertz = 0;
    // TODO 4: Ask for both numbers, as attributes. (2 lines)

    return (long long)multiprocessors * kilohertz;
}

void use_fastest_device(void)
{
    // TODO 5: Find the device with the greatest speed_of, and make it current. (4 lines)
}

int choose_device(int major, int minor)
{
    int device = -1;
    // TODO 6: Let cudaChooseDevice pick a device of compute capability major.minor. Wish for
    // nothing else. (5 lines)

    return device;
}
