// Reading and changing tensor views, whose sizes and strides lie partly in their types and partly
// in their operands.
#pragma once

#include "mutate/site.h"

struct extent {
    int64_t fixed;   // IR_DYNAMIC if it is known only at run time,
    MlirValue value; // and then this gives it
};

struct tensor {
    MlirOperation op; // the `make_tensor_view`; null if there is none
    MlirValue pointer;
    int rank;
    struct extent sizes[IR_MAX_RANK];
    struct extent strides[IR_MAX_RANK];
};

static inline bool view_is_tiled(MlirOperation op) {
    return ir_is(op, IR_MAKE_PARTITION_VIEW) || ir_is(op, IR_MAKE_STRIDED_VIEW) ||
           ir_is(op, IR_MAKE_GATHER_SCATTER_VIEW);
}

// The tensor under a tensor view or a tiled view.
struct tensor view_tensor(MlirValue view);

// Whether a load, store or atomic goes through the view. Some are made only to count their tiles.
bool view_is_accessed(MlirValue view);

struct product view_product(struct site *site, struct extent extent);
// The extent as a scalar of this format.
MlirValue view_extent_value(const struct ir_builder *builder, struct extent extent,
                            enum format format);
// Whether a tile of this tiled view may hang over the end of the tensor, on one of its own axes.
bool view_may_overhang(struct site *site, MlirValue view, int axis);

// A tensor view with the elements of `tensor->op`.
MlirValue view_make_tensor(const struct ir_builder *builder, const struct tensor *tensor);
// The site, which is a `make_tensor_view`, takes these sizes and strides.
void view_change_tensor(struct site *site, const struct tensor *tensor);
// The site, which makes a tiled view, takes this type. `source` may be a new tensor view.
void view_change_tiling(struct site *site, struct ir_type type, MlirValue source);
