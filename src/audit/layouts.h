// The ways in which a search lays buffers out in memory, where the kernel takes their strides: from
// params, or with the array under cuTile's ABI.
#pragma once

#include "case/case.h"

enum layout {
    LAYOUT_AS_GIVEN,
    LAYOUT_TIGHT,      // a param that is a stride leaves no gap
    LAYOUT_PADDED,     // rows lie apart, as in a slice of a wider array
    LAYOUT_SPREAD,     // and so do the elements of a row
    LAYOUT_TRANSPOSED, // the first axis is the innermost
    LAYOUT_COUNT,
};

// Whether a buffer of the case can be laid out so, and is then not as given.
bool layout_applies(const struct case_file *file, enum layout layout);

// Sets each param that is a stride. As given, it only grows where sizes have outgrown it.
void layout_set_params(const struct case_file *file, enum layout layout, struct bindings *params);

// Gives the input strides, which live in `arena`, for each buffer that takes its own.
void layout_set_strides(const struct case_file *file, enum layout layout, struct case_input *input,
                        struct arena *arena);
