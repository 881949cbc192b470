// The values that others are computed from, through loops and branches.
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "ir/walk.h"

// A zeroed one is empty, and stops nowhere.
struct upstream {
    // The results of an op for which this holds are taken in, and its operands are not.
    bool (*stops_at)(const void *context, MlirOperation op);
    const void *context;
    LIST(MlirValue) values;
    struct map seen;
};

// Takes in the value, which may be null, and all that feeds it.
void upstream_add(struct upstream *upstream, MlirValue value);
void upstream_add_operands(struct upstream *upstream, MlirOperation op);
// The same for all that the entry stores, prints or decides by.
void upstream_add_effects(struct upstream *upstream, MlirOperation entry);
// Whether it has one of the op's results.
bool upstream_has_op(const struct upstream *upstream, MlirOperation op);
void upstream_free(struct upstream *upstream);
