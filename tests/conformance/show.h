// How the conformance programs print what they find.
#ifndef SHOW_H
#define SHOW_H

#include <stdio.h>

// Prints a call and the name of its result. SHOW also clears the last error; PEEK leaves it.
#define PEEK(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define SHOW(...)                                                                                  \
    (printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__)), (void)cudaGetLastError())
#define SHOW_LAUNCH(...)                                                                           \
    do {                                                                                           \
        __VA_ARGS__;                                                                               \
        printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()));                    \
    } while (0)
#define SHOW_INT(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define SHOW_REAL(format, ...) printf("%s = " format "\n", #__VA_ARGS__, (double)(__VA_ARGS__))

// Zeroed device memory.
template <class T> T *zeros(size_t count)
{
    T *array;
    cudaMalloc(&array, count * sizeof(T));
    cudaMemset(array, 0, count * sizeof(T));
    return array;
}

// Prints a device array on one line.
template <class T> void show_array(const char *title, const char *format, const T *array, int count)
{
    printf("%s:", title);
    for (int i = 0; i < count; i++) {
        T value;
        cudaMemcpy(&value, array + i, sizeof value, cudaMemcpyDeviceToHost);
        printf(format, value);
    }
    printf("\n");
}

#endif
