// Private to src/exec/cpu. The interpreter's address space: each storage, global and allocation
// lies alone in the middle of its own 2^40 bytes, so an address tells which one it was derived
// from.
#pragma once

#include "exec/memory/image.h"

enum {
    REGION_SHIFT = 40,
};

enum region_kind {
    REGION_UNMAPPED,
    REGION_STORAGE, // the only kind with guard bands
    REGION_GLOBAL,
    REGION_ALLOCA,
};

struct region {
    uint64_t base;
    size_t size;
    uint8_t *bytes;
    bool is_borrowed; // `bytes` are the workload's or the program's, and must be copied before a
                      // write
    bool is_constant;
    bool is_only_read; // by any run that the check accepts, so reads cannot race
    enum region_kind kind;
    enum format format;
    const char *name;
    uint8_t *saved; // by PLAN_SAVE
    bool *written;  // of an alloca: whether each byte has been stored to

    // The race finder's: a cell for each 2^cell_shift bytes.
    struct race_cell *cells;
    int cell_shift;
    uint32_t first_event; // older ones were of an earlier allocation in this place
};

// The base has the alignment that is promised and no more, so that a bolder `assume` is false.
uint64_t region_base(size_t index, uint64_t alignment);

// The bytes, ready to be written.
uint8_t *region_own(struct region *region);
void region_release(struct region *region);
