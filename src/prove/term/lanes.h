// Tiles as terms. A tile is the term of one lane, with a TERM_LANE for its position on each axis
// that is longer than 1. So moving lanes about is only a change of variables.
#pragma once

#include "prove/term/term.h"

// A position on each axis of a tile.
struct lane {
    const struct term *at[IR_MAX_RANK];
};

// The lane that a tile of this shape is a function of. A tiled view has its tile's shape.
struct lane lanes_own(struct graph *graph, const struct ir_type *type);
// Lanes are numbered in row-major order.
struct lane lanes_from_number(struct graph *graph, const struct ir_type *type,
                              const struct term *number);
const struct term *lanes_own_number(struct graph *graph, const struct ir_type *type);

// One lane of a tile. A large tile is sealed, so that this stays cheap.
const struct term *lanes_read(struct graph *graph, const struct term *tile,
                              const struct ir_type *type, const struct lane *lane);
// The lane of that number, never sealed.
const struct term *lanes_open(struct graph *graph, const struct term *tile,
                              const struct ir_type *type, const struct term *number);

// A constant tile. `dense` must outlive the graph.
const struct term *lanes_constant(struct graph *graph, struct ir_dense dense,
                                  const struct ir_type *type);
// Another lane of a TERM_TABLE.
const struct term *lanes_of_table(struct graph *graph, const struct term *table,
                                  const struct term *number);

struct hash lanes_shape_hash(const struct ir_type *type);
