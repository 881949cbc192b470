// What a run did to a launch's arrays. A test's tolerance is not known, so changes are measured.
// The capture's memory must be on the host.
#pragma once

#include "engine/diagnosis.h"
#include "launch/capture.h"

// Adds each store that lies outside every array, or in one that the original only reads.
void arrays_find_stores(const struct capture *capture, const struct image *after,
                        struct harm_list *harm);
// The name of the array, for a HARM_INPUT_CHANGED that it added. It lives in `harm`.
const char *arrays_changed_input(const struct harm_instance *harm);

// Whether two runs left other values in the array. All NaNs are alike, and so are both zeros.
bool arrays_differ(const struct capture_array *array, const struct image *first,
                   const struct image *second);

// Of the output that changes most, relative to its values.
struct change arrays_measure(const struct capture *capture, const struct image *original,
                             const struct image *mutated);
