// Lanes that the specification leaves undetermined: those of a tile past its array's edge with no
// padding value, and those that a mask turns off with nothing to take their place.
#pragma once

#include "base/list.h"
#include "ir/location.h"
#include "ir/op.h"

enum filling {
    FILLING_POISON,
    FILLING_HIGHEST, // finite value of the format
    FILLING_LOWEST,
    FILLING_COUNT,
};

// An access that gave such lanes, as it was the first time.
struct open_access {
    const struct instruction *instruction;
    const struct ir_location *location;
    enum ir_opcode opcode;
    bool is_filled;

    // Of a tile that passes an edge; `length` is 0 for any other access.
    uint64_t length; // of the tile, on that axis
    uint64_t size;   // of the array
    int axis;        // of the array
    int rank;
    size_t storage;
    uint64_t offset; // of the array's start, in bytes
};

// It may serve several runs of the same programs. The caller frees the list.
struct open_lanes {
    LIST(struct open_access) accesses;
    enum filling filling; // for each access that `is_filled`
    bool fills_new;       // an access starts as `is_filled`
};
