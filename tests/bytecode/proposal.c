#include "tests/bytecode/generator.h"

#include "base/buffer.h"
#include "ir/walk.h"

static void add(struct generator *generator, struct ir_draft *draft, enum ir_role role,
                const struct ir_type *type) {
    if (ir_takes_role(draft->opcode, role) &&
        (!ir_role_is_optional(role) || draw_chance(generator, 50))) {
        ir_draft_add(draft, role, generator_value(generator, type));
    }
}

static const struct ir_type *scalar(const struct generator *generator, enum format format) {
    return ir_type_scalar(generator->context, format);
}

// The token that an op may take, and the one that it gives.
static void add_tokens(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *token = ir_type_token(generator->context);
    if (draft->opcode != IR_PRINT_TKO || generator->version >= 2) {
        add(generator, draft, IR_TOKEN, token);
    }
    ir_draft_result(draft, token);
}

// Every operand that is always there gets the same type.
static void map_to(struct generator *generator, struct ir_draft *draft, const struct ir_type *from,
                   const struct ir_type *to) {
    for (const enum ir_role *role = ir_op_table[draft->opcode].roles; *role; role++) {
        if (*role < IR_MASK) {
            add(generator, draft, *role,
                *role == IR_CONDITION ? ir_type_as(from, FORMAT_I1) : from);
        }
    }
    ir_draft_result(draft, to);
}

static void keep_type(struct generator *generator, struct ir_draft *draft,
                      const struct ir_type *type) {
    map_to(generator, draft, type, type);
}

static const struct ir_type *resized(const struct ir_type *tile, int axis, int64_t size) {
    struct ir_type type = *tile;
    type.shape[axis] = size;
    return ir_type_get(tile->context, &type);
}

static const struct ir_type *draw_shaped(struct generator *generator) {
    enum format format = draw_format(generator);
    return draw_tile_of_rank(generator, format, 1 + draw_below(generator, 3));
}

static int draw_dim(struct generator *generator, struct ir_draft *draft, int rank) {
    int axis = draw_below(generator, (size_t)rank);
    draft->attrs[IR_ATTR_DIM] = ir_number_attr(generator->context, axis);
    return axis;
}

static void propose_same(struct generator *generator, struct ir_draft *draft) {
    keep_type(generator, draft, draw_any_tile(generator));
}

static void propose_integer(struct generator *generator, struct ir_draft *draft) {
    keep_type(generator, draft, draw_tile(generator, draw_integer_format(generator)));
}

static void propose_float(struct generator *generator, struct ir_draft *draft) {
    keep_type(generator, draft, draw_tile(generator, draw_float_format(generator)));
}

static void propose_compare(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *type = draw_tile(generator, draw_format(generator));
    map_to(generator, draft, type, ir_type_as(type, FORMAT_I1));
}

static void add_integer_rhs(struct generator *generator, struct ir_draft *draft,
                            const struct ir_type *type) {
    add(generator, draft, IR_LHS, type);
    add(generator, draft, IR_RHS, ir_type_as(type, draw_integer_format(generator)));
    ir_draft_result(draft, type);
}

static void propose_fpowi(struct generator *generator, struct ir_draft *draft) {
    add_integer_rhs(generator, draft, draw_tile(generator, draw_float_format(generator)));
}

static void propose_offset(struct generator *generator, struct ir_draft *draft) {
    add_integer_rhs(generator, draft, pointers_to(draw_any_tile(generator)));
}

static void propose_convert(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *from = draw_tile(generator, draw_format(generator));
    const struct ir_type *to = ir_type_as(from, draw_format(generator));
    bool is_cast = draft->opcode == IR_PTR_TO_PTR;
    if (draft->opcode == IR_INT_TO_PTR || is_cast) {
        from = is_cast ? pointers_to(from) : ir_type_as(from, FORMAT_I64);
        to = pointers_to(to);
    } else if (draft->opcode == IR_PTR_TO_INT) {
        from = pointers_to(from);
        to = ir_type_as(to, FORMAT_I64);
    }
    map_to(generator, draft, from, to);
}

static void propose_control(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *bound = scalar(generator, draw_integer_format(generator));
    add(generator, draft, IR_CONDITION, scalar(generator, FORMAT_I1));
    add(generator, draft, IR_LOWER, bound);
    add(generator, draft, IR_UPPER, bound);
    add(generator, draft, IR_STEP, bound);
    for (int count = draw_below(generator, 4); count > 0; count--) {
        const struct ir_type *type = draw_chance(generator, 20) ? ir_type_token(generator->context)
                                                                : draw_any_tile(generator);
        add(generator, draft, IR_VALUES, type);
        bool differs = draft->opcode == IR_LOOP && draw_chance(generator, 50);
        ir_draft_result(draft, differs ? draw_any_tile(generator) : type);
    }
}

static void propose_reduction(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *source = draw_shaped(generator);
    int dim = draw_dim(generator, draft, source->rank);
    int64_t shape[IR_MAX_RANK];
    int rank = 0;
    for (int axis = 0; axis < source->rank; axis++) {
        if (axis != dim || draft->opcode == IR_SCAN) {
            shape[rank++] = source->shape[axis];
        }
    }
    for (int count = 1 + draw_below(generator, 2); count > 0; count--) {
        enum format format = draw_format(generator);
        add(generator, draft, IR_VALUES, ir_type_as(source, format));
        ir_draft_result(draft, ir_type_tile(generator->context, format, rank, shape));
    }
}

static void propose_assert(struct generator *generator, struct ir_draft *draft) {
    add(generator, draft, IR_CONDITION, draw_tile(generator, FORMAT_I1));
}

static void propose_print(struct generator *generator, struct ir_draft *draft) {
    struct buffer format = {0};
    buffer_text(&format, "100%% of");
    for (int count = draw_below(generator, 3); count > 0; count--) {
        const struct ir_type *type = draw_tile(generator, draw_format(generator));
        add(generator, draft, IR_VALUES, type);
        buffer_text(&format, ir_type_is_float(type) ? " %.3f" : " %d");
    }
    draft->attrs[IR_ATTR_MESSAGE] = ir_string_attr(generator->context, format.data, format.size);
    buffer_free(&format);
    add_tokens(generator, draft);
}

static void propose_constant(struct generator *generator, struct ir_draft *draft) {
    ir_draft_result(draft, draw_tile(generator, draw_format(generator)));
}

static void propose_grid_query(struct generator *generator, struct ir_draft *draft) {
    for (int axis = 0; axis < 3; axis++) {
        ir_draft_result(draft, scalar(generator, FORMAT_I32));
    }
}

static void propose_pointer(struct generator *generator, struct ir_draft *draft) {
    enum format format = draw_format(generator);
    MlirOperation first = mlirBlockGetFirstOperation(ir_body(generator->module->op, 0));
    if (draft->opcode == IR_GET_GLOBAL && ir_is(first, IR_GLOBAL)) {
        draft->attrs[IR_ATTR_NAME] = ir_attr(first, IR_ATTR_NAME);
        format = ir_global_type(first)->format;
    }
    ir_draft_result(draft, pointers_to(scalar(generator, format)));
}

static void propose_reshape(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *source = draw_any_tile(generator);
    map_to(generator, draft, source, ir_type_shaped(source, 2, (int64_t[]){source->lanes, 1}));
}

static void propose_broadcast(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *result = draw_shaped(generator);
    int axis = draw_below(generator, (size_t)result->rank);
    map_to(generator, draft, resized(result, axis, 1), result);
}

static void propose_cat(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *half = draw_shaped(generator);
    int axis = draw_dim(generator, draft, half->rank);
    map_to(generator, draft, half, resized(half, axis, 2 * half->shape[axis]));
}

static void propose_slice(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *part = draw_shaped(generator);
    const struct ir_type *whole = resized(part, 0, 4 * part->shape[0]);
    bool inserts = draft->opcode == IR_INSERT;
    add(generator, draft, IR_SOURCE, inserts ? part : whole);
    add(generator, draft, IR_DESTINATION, whole);
    for (int axis = 0; axis < part->rank; axis++) {
        add(generator, draft, IR_INDICES, scalar(generator, FORMAT_I32));
    }
    ir_draft_result(draft, inserts ? whole : part);
}

static void propose_pack(struct generator *generator, struct ir_draft *draft) {
    enum format format = draw_format(generator);
    const struct ir_type *values = ir_type_tile(generator->context, format, 1, (int64_t[]){8});
    const struct ir_type *bytes = resized(ir_type_as(values, FORMAT_I8), 0, format_bits(format));
    bool packs = draft->opcode == IR_PACK;
    map_to(generator, draft, packs ? values : bytes, packs ? bytes : values);
}

static void propose_mma(struct generator *generator, struct ir_draft *draft) {
    struct ir_context *context = generator->context;
    bool is_integer = draft->opcode == IR_MMAI;
    enum format format = is_integer ? FORMAT_I8 : draw_float_format(generator);
    enum format sum = is_integer ? FORMAT_I32 : format == FORMAT_F64 ? FORMAT_F64 : FORMAT_F32;
    int rank = 2 + draw_below(generator, 2);
    int skip = 3 - rank;
    const struct ir_type *acc = ir_type_tile(context, sum, rank, (int64_t[]){2, 4, 2} + skip);
    add(generator, draft, IR_LHS, resized(ir_type_as(acc, format), rank - 1, 32));
    add(generator, draft, IR_RHS, resized(ir_type_as(acc, format), rank - 2, 32));
    add(generator, draft, IR_ACC, acc);
    add(generator, draft, IR_LHS_SCALE, resized(ir_type_as(acc, FORMAT_E8M0), rank - 1, 1));
    add(generator, draft, IR_RHS_SCALE, resized(ir_type_as(acc, FORMAT_E8M0), rank - 2, 1));
    ir_draft_result(draft, acc);
}

// The values that an access takes and gives.
static void add_access(struct generator *generator, struct ir_draft *draft,
                       const struct ir_type *tile) {
    add(generator, draft, IR_VALUE, tile);
    add(generator, draft, IR_COMPARAND, tile);
    int unmasked = draft->operand_count;
    add(generator, draft, IR_MASK, ir_type_as(tile, FORMAT_I1));
    // Padding with no mask does nothing, and Tile IR's syntax has no way to write it.
    if (draft->operand_count > unmasked) {
        add(generator, draft, IR_PADDING, tile);
    }
    if (ir_op_table[draft->opcode].results == 2) {
        ir_draft_result(draft, tile);
    }
    add_tokens(generator, draft);
}

static void propose_pointer_access(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *tile = draw_tile(generator, draw_format(generator));
    add(generator, draft, IR_POINTER, pointers_to(tile));
    add_access(generator, draft, tile);
}

static const struct ir_type *draw_any_view(struct generator *generator) {
    int kind = IR_TYPE_PARTITION_VIEW + draw_below(generator, generator->version >= 3 ? 3 : 1);
    return draw_tiled_view(generator, (enum ir_type_kind)kind);
}

static void add_view_access(struct generator *generator, struct ir_draft *draft,
                            const struct ir_type *view) {
    enum format index = draw_chance(generator, 70) ? FORMAT_I32 : FORMAT_I64;
    add(generator, draft, IR_VIEW, view);
    for (int axis = 0; axis < view->rank; axis++) {
        bool is_sparse = view->kind == IR_TYPE_GATHER_VIEW && axis == view->sparse_dim;
        add(generator, draft, IR_INDICES,
            ir_type_tile(generator->context, index, is_sparse, &view->shape[axis]));
    }
    add_access(generator, draft, ir_type_as(view, view->format));
}

static void propose_view_access(struct generator *generator, struct ir_draft *draft) {
    add_view_access(generator, draft, draw_any_view(generator));
}

static void propose_multimem(struct generator *generator, struct ir_draft *draft) {
    struct ir_type view = *draw_tiled_view(generator, IR_TYPE_PARTITION_VIEW);
    struct ir_type tensor = *view.tensor;
    tensor.pointer_attr = IR_POINTER_MULTICAST;
    view.tensor = ir_type_get(generator->context, &tensor);
    add_view_access(generator, draft, ir_type_get(generator->context, &view));
}

void propose_view(struct generator *generator, struct ir_draft *draft, const struct ir_type *view) {
    const struct ir_type *extent = scalar(generator, FORMAT_I32);
    if (view->tensor) {
        add(generator, draft, IR_SOURCE, view->tensor);
    } else {
        struct ir_type base = {IR_TYPE_TILE, view->format, true,
                               .pointer_attr = view->pointer_attr};
        add(generator, draft, IR_POINTER, ir_type_get(generator->context, &base));
    }
    for (int axis = 0; axis < view->rank; axis++) {
        if (view->shape[axis] == IR_DYNAMIC) {
            add(generator, draft, IR_SIZES, extent);
        }
        if (view->strides[axis] == IR_DYNAMIC) {
            add(generator, draft, IR_STRIDES, extent);
        }
    }
    ir_draft_result(draft, view);
}

static void propose_tensor_view(struct generator *generator, struct ir_draft *draft) {
    propose_view(generator, draft, draw_tensor_view(generator));
}

static void propose_tiled_view(struct generator *generator, struct ir_draft *draft) {
    propose_view(generator, draft, draw_any_view(generator));
}

static void propose_shape_query(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *view = draw_any_view(generator);
    const struct ir_type *size = scalar(generator, draw_integer_format(generator));
    add(generator, draft, IR_SOURCE, draft->opcode == IR_GET_TENSOR_SHAPE ? view->tensor : view);
    for (int axis = 0; axis < view->rank; axis++) {
        ir_draft_result(draft, size);
    }
}

static void propose_token(struct generator *generator, struct ir_draft *draft) {
    const struct ir_type *token = ir_type_token(generator->context);
    add(generator, draft, IR_SOURCE, token);
    for (int count = 2 + draw_below(generator, 3); count > 0; count--) {
        add(generator, draft, IR_VALUES, token);
    }
    add_tokens(generator, draft);
}

// The forms of the op table that share a proposal, or need none.
#define propose_module NULL
#define propose_entry NULL
#define propose_global NULL
#define propose_terminator NULL
#define propose_if propose_control
#define propose_for propose_control
#define propose_loop propose_control
#define propose_assume propose_same
#define propose_permute propose_same
#define propose_select propose_same
#define propose_iota propose_integer
#define propose_get_global propose_pointer
#define propose_alloca propose_pointer
#define propose_extract propose_slice
#define propose_insert propose_slice
#define propose_load_pointer propose_pointer_access
#define propose_store_pointer propose_pointer_access
#define propose_atomic_pointer propose_pointer_access
#define propose_load_view propose_view_access
#define propose_store_view propose_view_access
#define propose_atomic_view propose_view_access
#define propose_fence propose_token
#define propose_dependency propose_token

static void (*const proposals[IR_OPCODE_COUNT])(struct generator *, struct ir_draft *) = {
#define IR_OP(name, mnemonic, opcode, since, form, ...) propose_##form,
#include "ir/ops.def"
#undef IR_OP
};

bool propose(struct generator *generator, struct ir_draft *draft) {
    if (proposals[draft->opcode]) {
        proposals[draft->opcode](generator, draft);
    }
    return proposals[draft->opcode];
}
