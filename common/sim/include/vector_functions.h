// make_float4 and its kin, one for each vector type.
#ifndef SIM_VECTOR_FUNCTIONS_H
#define SIM_VECTOR_FUNCTIONS_H

#include "vector_types.h"

// These keep the access hooks: a compiler may build the result straight in the caller's array.
#define SIM_DEFINE_MAKERS(prefix, Element)                                                         \
    inline prefix##1 make_##prefix##1(Element x)                                                   \
    {                                                                                              \
        return {x};                                                                                \
    }                                                                                              \
    inline prefix##2 make_##prefix##2(Element x, Element y)                                        \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    inline prefix##3 make_##prefix##3(Element x, Element y, Element z)                             \
    {                                                                                              \
        return {x, y, z};                                                                          \
    }                                                                                              \
    inline prefix##4 make_##prefix##4(Element x, Element y, Element z, Element w)                  \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }

SIM_VECTOR_FAMILIES(SIM_DEFINE_MAKERS)

#undef SIM_DEFINE_MAKERS

#endif
