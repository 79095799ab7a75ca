// SIM_UNWATCHED marks a header function that touches none of its caller's memory. It is built
// without the access hooks, so that it costs less and counts as no access.
#ifndef SIM_INLINE_H
#define SIM_INLINE_H

#if defined(__clang__) && __clang_major__ >= 13
#define SIM_NO_HOOKS __attribute__((no_sanitize("thread", "alignment", "coverage")))
#elif __has_attribute(no_sanitize_coverage)
#define SIM_NO_HOOKS __attribute__((no_sanitize("thread", "alignment"), no_sanitize_coverage))
#else
#define SIM_NO_HOOKS __attribute__((no_sanitize("thread", "alignment")))
#endif

#define SIM_UNWATCHED SIM_NO_HOOKS inline

#endif
