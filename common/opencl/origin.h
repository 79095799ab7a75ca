// What the labs' rules (lab_driver.h) are told: the values that cross between host and device, and
// the launches. Nothing is kept before opencl_watch.
#ifndef OPENCL_ORIGIN_H
#define OPENCL_ORIGIN_H

#include "recorder.h"

void origin_upload(const void *data, size_t bytes);

// `computed` says that a kernel may have written to the buffer.
void origin_download(Site site, const void *data, size_t bytes, bool computed);

// `group` is the size of a work-group, or 0 if the platform chose it.
void origin_launch(Site site, size_t work_items, size_t group, bool has_local_memory);

#endif
