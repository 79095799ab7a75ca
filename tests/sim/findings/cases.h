// Many small programs in one file, so that they are compiled once. `program NAME` runs one of them.
// test_findings.py says how a case states the findings that it must earn.
#ifndef CASES_H
#define CASES_H

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Case {
    const char *name;
    void (*run)();
};

static Case cases[100];
static int case_count;

static int add_case(Case added)
{
    cases[case_count] = added;
    return case_count++;
}

#define CASE(name)                                                                                 \
    static void case_##name();                                                                     \
    static int number_##name = add_case({#name, case_##name});                                     \
    static void case_##name()

const unsigned ALL_LANES = 0xffffffff;

// Device memory that holds 0, step, 2 * step and so on. The reset in main frees it.
template <class T = int> T *counting(int count, int step = 1)
{
    T *data, *host = new T[count];
    for (int i = 0; i < count; i++) host[i] = i * step;
    cudaMalloc(&data, count * sizeof(T));
    cudaMemcpy(data, host, count * sizeof(T), cudaMemcpyHostToDevice);
    delete[] host;
    return data;
}

template <class T = int> T *zeros(int count)
{
    return counting<T>(count, 0);
}

template <class T> T fetch(const T *device)
{
    T value;
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

int main(int, char **arguments)
{
    for (int i = 0; i < case_count; i++) {
        if (strcmp(cases[i].name, arguments[1]) != 0) continue;
        cases[i].run();
        cudaDeviceReset();
        puts("ended");
        return 0;
    }
    return 2;
}

#endif
