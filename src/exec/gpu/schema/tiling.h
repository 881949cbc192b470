// A partition view as a pointer, and a size and a stride for each axis of its tile. Seen so, views
// that differ in their `dim_map`, or in which extents are static, differ only in numbers, and one
// access can serve for all of them.
#pragma once

#include "mutate/view.h"

struct tiling {
    const struct ir_type *type; // of the view
    struct tensor tensor;       // with its axes in the tile's order; each extent fits an i32
};

// Fails for any other kind of view, and for one whose elements or extents do not allow it.
bool tiling_read(MlirValue view, struct tiling *tiling);

// Whether both can be read, and have the same tile, elements and padding.
bool tiling_is_alike(MlirValue view, MlirValue other);

MlirValue tiling_make_view(const struct ir_builder *builder, const struct tiling *tiling);
