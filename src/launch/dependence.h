// Whether a launch's outputs depend on undetermined lanes. It is run again with other values in
// them, so a dependence that is found is real, whatever ops lie between.
#pragma once

#include "engine/interpretation.h"
#include "launch/capture.h"

// A run that finished with zeros in those lanes. The capture's memory must still be as before it.
struct zeroed_run {
    const struct interpreted *variant;
    const struct capture *capture;
    const struct outcome *outcome;
    const struct image *after;
};

// The first output that depends on the accesses that `lanes` fills, or NULL. Where they decide
// whether the launch faults, that counts as an output. What `excused` shows to depend on its own
// undetermined lanes is passed over; it is a run of the same capture, and may be NULL.
const char *dependence_find(const struct zeroed_run *run, struct open_lanes *lanes,
                            const struct zeroed_run *excused);
