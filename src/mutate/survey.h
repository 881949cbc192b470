// What a mutator at a store asks about the whole of its entry. A walk of the entry for each store
// would take the square of a kernel's length, so the answers are worked out when first wanted.
#pragma once

#include "subject/subject.h"

// A load from a buffer that is only ever an input.
struct survey_load {
    MlirOperation op;
    const struct ir_type *type;
    const struct subject_buffer *buffer;
};

// A zeroed survey is empty. Once made, it holds for one entry, until that entry is changed.
struct survey {
    LIST(struct survey_load) input_loads; // in the order of the text
    // For each storage: the entry reads it, or a launch before the entry's first writes it.
    bool *is_filled;
};

// Fills the survey in, unless that has been done, and returns it.
const struct survey *survey_make(struct survey *survey, const struct subject *subject,
                                 const struct subject_launch *launch, MlirOperation entry);
// Leaves it ready for another entry.
void survey_clear(struct survey *survey);
