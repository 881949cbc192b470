// What the tests gave one specialisation: its grids, sizes and scalars, and the range of its data.
// Findings quote these. No verdict rests on them.
#pragma once

#include "base/map.h"
#include "engine/bench.h"

enum {
    TESTED_ELEMENTS = 1 << 14, // that are read of one array in one launch
};

// Of the finite floats that the kernel may read from one buffer.
struct tested_values {
    bool is_known;
    bool is_sampled; // some were not read
    double low;
    double high;
};

// A zeroed one is empty and ready.
struct tested {
    struct arena arena;
    LIST(struct plan_step) launches; // each once, whatever its pointers were
    bool has_too_many;               // so nothing is known of all of them
    struct map hashes;
    struct tested_values *values; // for each buffer of the subject; NULL until there are some
};

void tested_add_launch(struct tested *tested, const struct plan_step *step);
// `bits` is an element of the subject's buffer.
void tested_add_value(struct tested *tested, const struct subject *subject,
                      const struct subject_buffer *buffer, uint64_t bits, bool is_sampled);
void tested_add_bench(struct tested *tested, const struct bench *bench);
void tested_free(struct tested *tested);
