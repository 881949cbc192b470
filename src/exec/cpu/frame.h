// Private to src/exec/cpu. The layout of a frame: values that are never alive at once share a
// place.
#pragma once

#include "exec/cpu/lowering.h"

enum {
    FRAME_ALIGNMENT = 64,
};

// Gives each value an offset, and returns the frame's size. The offsets are of no use if that is
// above CPU_MAX_FRAME_BYTES.
uint64_t frame_lay_out(struct lowering *lowering, uint32_t *offsets);
