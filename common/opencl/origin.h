// What the labs' rules (lab_driver.h) are told: the values that cross between host and device, and
// the launches. Nothing is kept before opencl_watch.
#ifndef OPENCL_ORIGIN_H
#define OPENCL_ORIGIN_H

#include "recorder.h"

void origin_upload(const void *data, size_t bytes);

// From a buffer that a kernel may have written.
void origin_download(const void *data, size_t bytes);

void origin_launch(Site site, size_t work_items, bool shares_local_memory);

#endif
