// Private to src/exec/cpu. Strided copies, of which every change of shape is made. Steps are in
// bytes, and the two sides never overlap.
#pragma once

#include "ir/type.h"

void copy_rows(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step, size_t size,
               size_t rows);
// Repeats the bits of one lane.
void copy_fill(void *to, uint64_t bits, size_t lane_size, size_t count);

struct copy_axis {
    size_t count;
    size_t to_step;
    size_t from_step;
};

// Start with {.size = the size of a lane}, and add the axes from the innermost out.
struct copy_plan {
    size_t size; // of a stretch that is contiguous on both sides
    int rank;
    struct copy_axis axes[IR_MAX_RANK];
};

void copy_add_axis(struct copy_plan *plan, struct copy_axis axis);
void copy_run(const struct copy_plan *plan, uint8_t *to, const uint8_t *from);
