// The graphics labs' rules about the kernels' work, stated like those of rules/rules.h. They weigh
// all the launches so far, in the trace's steps, and keep quiet about small jobs.
#ifndef GL_WORK_H
#define GL_WORK_H

#include <stdint.h>

// The job takes `turns` turns of an inner loop: kernels did that, and no one thread did most of it.
void rule_work_shared_by_threads(uint64_t turns, const char *job);

// Some launch has two dimensions, in its grid or in its blocks.
void rule_two_dimensions(int width, int height);

#endif
