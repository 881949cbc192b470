#include "ir/type.h"

#include "base/buffer.h"
#include "base/die.h"

#include <inttypes.h>
#include <mlir-c/BuiltinTypes.h>

const char *const ir_padding_names[IR_PADDING_COUNT] = {
    NULL, "zero", "neg_zero", "nan", "pos_inf", "neg_inf",
};

static void spell_sizes(struct buffer *text, int rank, const int64_t *sizes, const char *between) {
    for (int axis = 0; axis < rank; axis++) {
        buffer_text(text, axis ? between : "");
        if (sizes[axis] == IR_DYNAMIC) {
            buffer_byte(text, '?');
        } else {
            buffer_format(text, "%" PRId64, sizes[axis]);
        }
    }
}

static void spell_shape(struct buffer *text, const char *head, const struct ir_type *type) {
    buffer_text(text, head);
    spell_sizes(text, type->rank, type->shape, "x");
    buffer_text(text, type->rank ? "x" : "");
}

static void spell_strides(struct buffer *text, const char *head, const struct ir_type *type) {
    buffer_format(text, ", %s=[", head);
    spell_sizes(text, type->rank, type->strides, ",");
    buffer_byte(text, ']');
}

static void spell_dim_map(struct buffer *text, const struct ir_type *type) {
    bool is_identity = true;
    for (int axis = 0; axis < type->rank; axis++) {
        is_identity &= type->dim_map[axis] == axis;
    }
    for (int axis = 0; axis < type->rank && !is_identity; axis++) {
        buffer_format(text, "%s%d", axis ? ", " : ", dim_map=[", type->dim_map[axis]);
    }
    buffer_text(text, is_identity ? "" : "]");
}

static void spell_tiled_view(struct buffer *text, const char *head, const struct ir_type *type) {
    buffer_format(text, "%s<tile=(", head);
    spell_sizes(text, type->rank, type->shape, "x");
    buffer_byte(text, ')');
    if (type->kind == IR_TYPE_STRIDED_VIEW) {
        spell_strides(text, "traversal_strides", type);
    }
    if (type->padding) {
        buffer_format(text, ", padding_value = %s", ir_padding_names[type->padding]);
    }
    buffer_format(text, ", %s", type->tensor->spelling);
    if (type->kind == IR_TYPE_GATHER_VIEW) {
        buffer_format(text, ", sparse_dim=%d", type->sparse_dim);
    }
    spell_dim_map(text, type);
    buffer_byte(text, '>');
}

static void spell(struct buffer *text, const struct ir_type *type) {
    switch (type->kind) {
    case IR_TYPE_TILE:
        spell_shape(text, "tile<", type);
        buffer_format(text, type->is_pointer ? "ptr<%s" : "%s", format_name(type->format));
        buffer_text(text, type->pointer_attr ? ", <none>" : "");
        buffer_text(text, type->is_pointer ? ">>" : ">");
        break;
    case IR_TYPE_TOKEN:
        buffer_text(text, "token");
        break;
    case IR_TYPE_TENSOR_VIEW:
        spell_shape(text, "tensor_view<", type);
        buffer_text(text, format_name(type->format));
        if (type->rank) {
            spell_strides(text, "strides", type);
        }
        buffer_text(text, type->pointer_attr ? ", #cuda_tile.ptr_attr<none>>" : ">");
        break;
    case IR_TYPE_PARTITION_VIEW:
        spell_tiled_view(text, "partition_view", type);
        break;
    case IR_TYPE_STRIDED_VIEW:
        spell_tiled_view(text, "strided_view", type);
        break;
    case IR_TYPE_GATHER_VIEW:
        spell_tiled_view(text, "gather_scatter_view", type);
        break;
    }
}

// Copies only what the kind uses, into zeroed bytes, so that equal types are equal bytes.
static void normalise(struct ir_type *type, const struct ir_type *wanted) {
    memset(type, 0, sizeof *type);
    type->kind = wanted->kind;
    if (wanted->kind == IR_TYPE_TOKEN) {
        return;
    }
    REQUIRE(wanted->rank >= 0 && wanted->rank <= IR_MAX_RANK);
    bool tiled = ir_type_is_tiled_view(wanted);
    bool strided = wanted->kind == IR_TYPE_TENSOR_VIEW || wanted->kind == IR_TYPE_STRIDED_VIEW;
    bool gathers = wanted->kind == IR_TYPE_GATHER_VIEW;
    type->format = tiled ? wanted->tensor->format : wanted->format;
    type->is_pointer = wanted->kind == IR_TYPE_TILE && wanted->is_pointer;
    if (type->is_pointer || wanted->kind == IR_TYPE_TENSOR_VIEW) {
        type->pointer_attr = wanted->pointer_attr;
    }
    type->rank = wanted->rank;
    type->lanes = 1;
    for (int axis = 0; axis < type->rank; axis++) {
        type->shape[axis] = wanted->shape[axis];
        type->strides[axis] = strided ? wanted->strides[axis] : 0;
        type->dim_map[axis] = tiled && !gathers ? wanted->dim_map[axis] : axis;
        if (__builtin_mul_overflow(type->lanes, type->shape[axis], &type->lanes)) {
            type->lanes = INT64_MAX;
        }
    }
    type->tensor = tiled ? wanted->tensor : NULL;
    type->padding = tiled ? wanted->padding : IR_PAD_UNSPECIFIED;
    type->sparse_dim = gathers ? wanted->sparse_dim : 0;
}

// The spelling tells every two descriptions apart, so each has an MLIR type of its own.
static void complete(struct ir_context *context, void *description) {
    struct ir_type *type = description;
    struct buffer text = {0};
    spell(&text, type);
    type->context = context;
    type->mlir =
        mlirOpaqueTypeGet(ir_context_mlir(context), mlirStringRefCreateFromCString("cuda_tile"),
                          mlirStringRefCreate(text.data, text.size));
    type->spelling = ir_context_string(context, text.data, text.size);
    ir_context_describe(context, type->mlir.ptr, type);
    buffer_free(&text);
}

const struct ir_type *ir_type_get(struct ir_context *context, const struct ir_type *wanted) {
    struct ir_type type;
    normalise(&type, wanted);
    return ir_context_intern(context, &type, sizeof type, complete);
}

const struct ir_type *ir_type_tile(struct ir_context *context, enum format format, int rank,
                                   const int64_t *shape) {
    struct ir_type element = {.kind = IR_TYPE_TILE, .format = format, .context = context};
    return ir_type_shaped(&element, rank, shape);
}

const struct ir_type *ir_type_token(struct ir_context *context) {
    return ir_type_get(context, &(struct ir_type){.kind = IR_TYPE_TOKEN});
}

const struct ir_type *ir_type_shaped(const struct ir_type *tile, int rank, const int64_t *shape) {
    REQUIRE(rank <= IR_MAX_RANK);
    struct ir_type type = *tile;
    type.kind = IR_TYPE_TILE;
    type.rank = rank;
    for (int axis = 0; axis < rank; axis++) {
        type.shape[axis] = shape[axis];
    }
    return ir_type_get(tile->context, &type);
}
