#include "ir/type.h"

#include "base/die.h"

#include <inttypes.h>
#include <math.h>
#include <mlir-c/BuiltinTypes.h>

const char *const ir_type_kind_names[] = {
    "tile", "token", "tensor_view", "partition_view", "strided_view", "gather_scatter_view",
};
const double ir_padding_values[IR_PADDING_COUNT] = {0, 0, -0.0, NAN, INFINITY, -INFINITY};

const char *const ir_padding_names[] = {"zero", "neg_zero", "nan", "pos_inf", "neg_inf", NULL};
const char *const ir_pointer_attr_names[] = {"none", "unicast", "multicast", NULL};

void ir_spell_axes(struct buffer *text, int rank, const int64_t *numbers, const char *between) {
    for (int axis = 0; axis < rank; axis++) {
        buffer_text(text, axis ? between : "");
        if (numbers[axis] == IR_DYNAMIC) {
            buffer_byte(text, '?');
        } else {
            buffer_format(text, "%" PRId64, numbers[axis]);
        }
    }
}

static void spell_list(struct buffer *text, const char *name, int rank, const int64_t *numbers,
                       const char *between) {
    buffer_format(text, ", %s=[", name);
    ir_spell_axes(text, rank, numbers, between);
    buffer_byte(text, ']');
}

static void spell_tiled_view(struct buffer *text, const struct ir_type *type) {
    buffer_text(text, "<tile=(");
    ir_spell_axes(text, type->rank, type->shape, "x");
    buffer_byte(text, ')');
    if (type->kind == IR_TYPE_STRIDED_VIEW) {
        spell_list(text, "traversal_strides", type->rank, type->strides, ",");
    }
    if (type->padding) {
        buffer_format(text, ", padding_value = %s", ir_padding_names[type->padding - IR_PAD_ZERO]);
    }
    buffer_format(text, ", %s", type->tensor->spelling);
    if (type->kind == IR_TYPE_GATHER_VIEW) {
        buffer_format(text, ", sparse_dim=%d", type->sparse_dim);
    }
    bool is_identity = true;
    for (int axis = 0; axis < type->rank; axis++) {
        is_identity &= type->dim_map[axis] == axis;
    }
    if (!is_identity) {
        spell_list(text, "dim_map", type->rank, type->dim_map, ", ");
    }
    buffer_byte(text, '>');
}

// A tile or a tensor view.
static void spell_shaped(struct buffer *text, const struct ir_type *type) {
    bool is_view = type->kind == IR_TYPE_TENSOR_VIEW;
    buffer_byte(text, '<');
    ir_spell_axes(text, type->rank, type->shape, "x");
    buffer_text(text, type->rank ? "x" : "");
    buffer_format(text, type->is_pointer ? "ptr<%s" : "%s", format_name(type->format));
    if (is_view && type->rank) {
        spell_list(text, "strides", type->rank, type->strides, ",");
    }
    if (type->pointer_attr) {
        buffer_format(text, ", %s<%s>", is_view ? "#cuda_tile.ptr_attr" : "",
                      ir_pointer_attr_names[type->pointer_attr - IR_POINTER_NONE]);
    }
    buffer_text(text, type->is_pointer ? ">>" : ">");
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
    buffer_text(&text, ir_type_kind_names[type->kind]);
    if (ir_type_is_tiled_view(type)) {
        spell_tiled_view(&text, type);
    } else if (type->kind != IR_TYPE_TOKEN) {
        spell_shaped(&text, type);
    }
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
