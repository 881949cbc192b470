// Tile IR's types. Each is an opaque MLIR type, such as `!cuda_tile.tile<128xf32>`, with a
// description that its context owns. Equal types have the same description: compare the pointers.
#pragma once

#include "base/buffer.h"
#include "ir/context.h"
#include "numeric/format.h"

enum {
    IR_MAX_RANK = 16,
    IR_MAX_LANES = 1 << 24,
};

// A size or a stride that is known only at run time.
#define IR_DYNAMIC INT64_MIN

enum ir_type_kind {
    IR_TYPE_TILE,
    IR_TYPE_TOKEN,
    IR_TYPE_TENSOR_VIEW,
    IR_TYPE_PARTITION_VIEW,
    IR_TYPE_STRIDED_VIEW,
    IR_TYPE_GATHER_VIEW,
};

// As the text spells them.
extern const char *const ir_type_kind_names[IR_TYPE_GATHER_VIEW + 1];

// One more than in bytecode.
enum ir_padding {
    IR_PAD_UNSPECIFIED,
    IR_PAD_ZERO,
    IR_PAD_NEGATIVE_ZERO,
    IR_PAD_NAN,
    IR_PAD_POSITIVE_INF,
    IR_PAD_NEGATIVE_INF,
    IR_PADDING_COUNT,
};

// As the text spells them, from IR_PAD_ZERO on, and ending with NULL.
extern const char *const ir_padding_names[IR_PADDING_COUNT];
// What each stands for; 0 for IR_PAD_UNSPECIFIED.
extern const double ir_padding_values[IR_PADDING_COUNT];

// What a pointer or a tensor view says of its address. One more than in bytecode.
enum ir_pointer_attr {
    IR_POINTER_UNSPECIFIED,
    IR_POINTER_NONE,
    IR_POINTER_UNICAST,
    IR_POINTER_MULTICAST,
    IR_POINTER_ATTR_COUNT,
};

// As the text spells them, from IR_POINTER_NONE on, and ending with NULL.
extern const char *const ir_pointer_attr_names[IR_POINTER_ATTR_COUNT];

// Partition, strided and gather views are "tiled views".
struct ir_type {
    enum ir_type_kind kind;
    enum format format; // of the elements; in a tile of pointers, of what they point to
    bool is_pointer;    // a tile of pointers
    enum ir_pointer_attr pointer_attr; // of pointers and tensor views
    int rank;
    int64_t shape[IR_MAX_RANK];   // of a tiled view: its tile's
    int64_t strides[IR_MAX_RANK]; // of a tensor view; of a strided view, its traversal strides
    const struct ir_type *tensor; // of a tiled view
    int64_t dim_map[IR_MAX_RANK]; // of a tiled view: the tensor's axis for each of the tile's
    int32_t sparse_dim;           // of a gather view
    enum ir_padding padding;      // of a tiled view

    // Filled in by ir_type_get:
    struct ir_context *context;
    MlirType mlir;
    const char *spelling; // as the text has it, without the dialect's prefix
    int64_t lanes;        // the product of a static shape, at most INT64_MAX
};

// The type that `wanted` describes, valid or not. To vary a type, copy it, change it and pass it
// here. Fields that the kind does not use are ignored. A tiled view takes `format` from its tensor.
const struct ir_type *ir_type_get(struct ir_context *context, const struct ir_type *wanted);

const struct ir_type *ir_type_tile(struct ir_context *context, enum format format, int rank,
                                   const int64_t *shape);
const struct ir_type *ir_type_token(struct ir_context *context);

static inline const struct ir_type *ir_type_scalar(struct ir_context *context, enum format format) {
    return ir_type_tile(context, format, 0, NULL);
}

// A tile of numbers with the shape of a tile or tiled view.
static inline const struct ir_type *ir_type_as(const struct ir_type *type, enum format format) {
    return ir_type_tile(type->context, format, type->rank, type->shape);
}

// A tile with the same elements, pointers included, in another shape.
const struct ir_type *ir_type_shaped(const struct ir_type *tile, int rank, const int64_t *shape);

// Appends one number for each axis, with `between` between them and `?` for IR_DYNAMIC.
void ir_spell_axes(struct buffer *text, int rank, const int64_t *numbers, const char *between);

static inline const struct ir_type *ir_type_from_mlir(MlirType type) {
    return ir_description(type.ptr);
}

static inline const struct ir_type *ir_type_of(MlirValue value) {
    return ir_type_from_mlir(mlirValueGetType(value));
}

static inline bool ir_type_is_number(const struct ir_type *type) {
    return type->kind == IR_TYPE_TILE && !type->is_pointer;
}

static inline bool ir_type_is_float(const struct ir_type *type) {
    return ir_type_is_number(type) && format_is_float(type->format);
}

static inline bool ir_type_is_integer(const struct ir_type *type) {
    return ir_type_is_number(type) && !format_is_float(type->format);
}

static inline bool ir_type_is_tiled_view(const struct ir_type *type) {
    return type->kind >= IR_TYPE_PARTITION_VIEW;
}
