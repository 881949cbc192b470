// The rules of pointers, views, and the accesses and tokens that go with them.
#include "ir/verify_rules.h"

#define ORDER(name) (1u << IR_##name)

enum {
    WORD_INTEGERS = ELEMENT(I32) | ELEMENT(I64),
    WORDS = WORD_INTEGERS | ELEMENT(F32) | ELEMENT(F64),
    LOAD_ORDERS = ORDER(WEAK) | ORDER(RELAXED) | ORDER(ACQUIRE),
    STORE_ORDERS = ORDER(WEAK) | ORDER(RELAXED) | ORDER(RELEASE),
};

bool verify_get_global(const struct subject *subject) {
    const char *name = ir_string(subject->op, IR_ATTR_NAME).data;
    MlirOperation global = {map_pointer(subject->symbols, ir_attr(subject->op, IR_ATTR_NAME).ptr)};
    if (!ir_is(global, IR_GLOBAL) || !ir_attr(global, IR_ATTR_TYPE).ptr) {
        return verify_fail(subject, "there is no global @%s", name);
    }
    enum format format = ir_global_type(global)->format;
    return verify_scalar(subject, "result", subject->result, POINTERS) &&
           (subject->result->format == format ||
            verify_fail(subject, "@%s holds %s, not %s", name, format_name(format),
                        format_name(subject->result->format)));
}

bool verify_alloca(const struct subject *subject) {
    int64_t alignment = ir_number(subject->op, IR_ATTR_ALIGNMENT);
    if (!verify_scalar(subject, "result", subject->result, POINTERS)) {
        return false;
    }
    if (ir_number(subject->op, IR_ATTR_ELEMENTS) < 0) {
        return verify_fail(subject, "num_elem cannot be negative");
    }
    size_t size = format_size(subject->result->format);
    return (verify_is_power_of_two(alignment) && (size_t)alignment >= size) ||
           verify_fail(subject, "the alignment must be a power of two, at least %zu", size);
}

bool verify_offset(const struct subject *subject) {
    return verify_tile(subject, "result", subject->result, POINTERS) &&
           verify_same(subject, "pointer", subject->operand[IR_LHS], subject->result) &&
           verify_shaped(subject, "offset", subject->operand[IR_RHS], INTEGERS, subject->result);
}

// The ordering and scope of an access, and the token that is its last result.
static bool verify_access(const struct subject *subject, unsigned orders) {
    bool is_weak = ir_number(subject->op, IR_ATTR_ORDER) == IR_WEAK;
    bool has_scope = ir_attr(subject->op, IR_ATTR_SCOPE).ptr;
    return verify_choice(subject, IR_ATTR_ORDER, orders) &&
           (is_weak != has_scope ||
            verify_fail(subject, is_weak ? "a weak access cannot have a scope"
                                         : "an access that is not weak needs a scope")) &&
           verify_is_token(subject, "last result",
                           verify_result_type(subject, ir_result_count(subject->op) - 1));
}

// A tile that `place`, a tile of pointers or a view, can load or store.
static bool verify_stored(const struct subject *subject, const char *what,
                          const struct ir_type *type, const struct ir_type *place) {
    return verify_shaped(subject, what, type, 1u << place->format, place);
}

// `place` is a tile of pointers or a tensor view.
static bool verify_multicast(const struct subject *subject, const struct ir_type *place) {
    bool is_wanted = ir_has_trait(subject->op, IR_TRAIT_MULTICAST);
    return (place->pointer_attr == IR_POINTER_MULTICAST) == is_wanted ||
           verify_fail(subject,
                       is_wanted ? "its tensor must be multicast, and %s is not"
                                 : "only a multimem op can access a %s",
                       place->spelling);
}

static bool verify_pointers(const struct subject *subject, const char *what,
                            const struct ir_type *value) {
    const struct ir_type *pointers = subject->operand[IR_POINTER];
    return verify_tile(subject, "pointer", pointers, POINTERS) &&
           verify_multicast(subject, pointers) && verify_stored(subject, what, value, pointers) &&
           verify_shaped(subject, "mask", subject->operand[IR_MASK], ELEMENT(I1), pointers);
}

bool verify_load_pointer(const struct subject *subject) {
    return verify_pointers(subject, "result", subject->result) &&
           verify_same(subject, "padding", subject->operand[IR_PADDING], subject->result) &&
           verify_access(subject, LOAD_ORDERS);
}

bool verify_store_pointer(const struct subject *subject) {
    return verify_pointers(subject, "value", subject->operand[IR_VALUE]) &&
           verify_access(subject, STORE_ORDERS);
}

static bool verify_atomic_value(const struct subject *subject) {
    int64_t mode = subject->opcode == IR_ATOMIC_CAS_TKO ? IR_ATOMIC_EXCHANGE
                                                        : ir_number(subject->op, IR_ATTR_MODE);
    unsigned elements = mode == IR_ATOMIC_EXCHANGE ? WORDS : WORD_INTEGERS;
    return verify_tile(subject, "value", subject->operand[IR_VALUE],
                       mode == IR_ATOMIC_ADDF ? BASIC_FLOATS : elements);
}

bool verify_atomic_pointer(const struct subject *subject) {
    const struct ir_type *value = subject->operand[IR_VALUE];
    return verify_pointers(subject, "value", value) && verify_atomic_value(subject) &&
           verify_same(subject, "comparand", subject->operand[IR_COMPARAND], value) &&
           verify_same(subject, "result", subject->result, value) &&
           verify_access(subject, ~ORDER(WEAK));
}

static int count_dynamic(int rank, const int64_t *extents) {
    int count = 0;
    for (int axis = 0; axis < rank; axis++) {
        count += extents[axis] == IR_DYNAMIC;
    }
    return count;
}

bool verify_tensor_view(const struct subject *subject) {
    const struct ir_type *view = subject->result;
    const struct ir_type *base = subject->operand[IR_POINTER];
    bool ok =
        verify_kind(subject, "result", view, view->kind == IR_TYPE_TENSOR_VIEW, "tensor_view") &&
        verify_scalar(subject, "base", base, POINTERS) &&
        ((base->format == view->format && base->pointer_attr == view->pointer_attr) ||
         verify_fail(subject, "a %s cannot be the base of a %s", base->spelling, view->spelling)) &&
        verify_count(subject, "dynamic sizes", ir_operands(subject->op, IR_SIZES).count,
                     count_dynamic(view->rank, view->shape)) &&
        verify_count(subject, "dynamic strides", ir_operands(subject->op, IR_STRIDES).count,
                     count_dynamic(view->rank, view->strides));
    for (int i = 1; ok && i < ir_operand_count(subject->op); i++) {
        const struct ir_type *type = verify_operand_type(subject, i);
        ok = verify_scalar(subject, "size or stride", type, INTEGERS) &&
             verify_same(subject, "size or stride", type, verify_operand_type(subject, 1));
    }
    return ok;
}

bool verify_tiled_view(const struct subject *subject) {
    const char *kind = ir_op_table[subject->opcode].mnemonic + strlen("make_");
    const struct ir_type *view = subject->result;
    return verify_kind(subject, "result", view, strcmp(ir_type_kind_names[view->kind], kind) == 0,
                       kind) &&
           verify_same(subject, "source", subject->operand[IR_SOURCE], view->tensor);
}

static bool verify_is_tiled(const struct subject *subject, const struct ir_type *view) {
    return verify_kind(subject, "view", view, ir_type_is_tiled_view(view), "view of tiles");
}

bool verify_shape_query(const struct subject *subject) {
    const struct ir_type *view = subject->operand[IR_SOURCE];
    bool ok =
        subject->opcode == IR_GET_TENSOR_SHAPE
            ? verify_kind(subject, "view", view, view->kind == IR_TYPE_TENSOR_VIEW, "tensor_view")
            : verify_is_tiled(subject, view);
    ok = ok && verify_count(subject, "results", ir_result_count(subject->op), view->rank);
    for (int i = 0; ok && i < view->rank; i++) {
        ok = verify_scalar(subject, "result", verify_result_type(subject, i), INTEGERS);
    }
    return ok;
}

static bool verify_indices(const struct subject *subject, const struct ir_type *view) {
    struct ir_span indices = ir_operands(subject->op, IR_INDICES);
    const struct ir_type *scalar = NULL;
    bool ok = verify_count(subject, "indices", indices.count, view->rank);
    for (int axis = 0; ok && axis < view->rank; axis++) {
        const struct ir_type *type = verify_operand_type(subject, indices.first + axis);
        if (view->kind == IR_TYPE_GATHER_VIEW && axis == view->sparse_dim) {
            ok = verify_tile(subject, "sparse index", type, INTEGERS) &&
                 verify_count(subject, "axes of the sparse index", type->rank, 1) &&
                 verify_count(subject, "sparse indices", (int)type->lanes, (int)view->shape[axis]);
        } else {
            // Only an atomic reduction may mix widths.
            scalar = scalar && subject->opcode != IR_ATOMIC_RED_VIEW_TKO ? scalar : type;
            ok = verify_scalar(subject, "index", type, INTEGERS) &&
                 verify_same(subject, "index", type, scalar);
        }
    }
    return ok;
}

static bool verify_view_access(const struct subject *subject, const char *what,
                               const struct ir_type *tile) {
    const struct ir_type *view = subject->operand[IR_VIEW];
    return verify_is_tiled(subject, view) && verify_multicast(subject, view->tensor) &&
           verify_indices(subject, view) && verify_stored(subject, what, tile, view) &&
           (!ir_attr(subject->op, IR_ATTR_INBOUNDS).ptr ||
            ir_number(subject->op, IR_ATTR_INBOUNDS) >> view->rank == 0 ||
            verify_fail(subject, "inbounds names an axis that the view lacks"));
}

bool verify_load_view(const struct subject *subject) {
    return verify_view_access(subject, "result", subject->result) &&
           verify_access(subject, LOAD_ORDERS);
}

bool verify_store_view(const struct subject *subject) {
    return verify_view_access(subject, "value", subject->operand[IR_VALUE]) &&
           verify_access(subject, STORE_ORDERS);
}

bool verify_atomic_view(const struct subject *subject) {
    const struct ir_type *view = subject->operand[IR_VIEW];
    if (view->kind == IR_TYPE_GATHER_VIEW || view->padding) {
        return verify_fail(subject, "the view can neither gather nor have padding");
    }
    return verify_view_access(subject, "value", subject->operand[IR_VALUE]) &&
           verify_choice(subject, IR_ATTR_MODE, ~(1u << IR_ATOMIC_EXCHANGE)) &&
           verify_atomic_value(subject) && verify_access(subject, ORDER(RELAXED)) &&
           verify_choice(subject, IR_ATTR_SCOPE, ~(1u << IR_SYSTEM_SCOPE));
}

// The reductions that the op can do on its elements.
static unsigned multimem_reductions(const struct subject *subject, enum format format) {
    if (!format_is_float(format)) {
        return ~0u;
    }
    bool compares =
        subject->opcode == IR_MULTIMEM_LOAD_REDUCE_VIEW_TKO && format_bits(format) == 16;
    return 1u << IR_REDUCTION_ADD |
           (compares ? 1u << IR_REDUCTION_MIN | 1u << IR_REDUCTION_MAX : 0);
}

// The hardware takes 16-bit elements in pairs.
static bool verify_multimem_pairs(const struct subject *subject, const struct ir_type *view) {
    int unit_strides = 0;
    for (int axis = 0; axis < view->rank; axis++) {
        unit_strides += view->tensor->strides[axis] == 1;
    }
    return format_bits(view->format) != 16 || (view->lanes > 1 && unit_strides == 1) ||
           verify_fail(subject, "16-bit elements need a tile of at least two, and exactly one "
                                "stride that is the constant 1");
}

bool verify_multimem(const struct subject *subject) {
    const struct ir_type *view = subject->operand[IR_VIEW];
    bool loads = subject->opcode == IR_MULTIMEM_LOAD_REDUCE_VIEW_TKO;
    bool stores = subject->opcode == IR_MULTIMEM_STORE_VIEW_TKO;
    const char *what = loads ? "result" : "value";
    const struct ir_type *tile = loads ? subject->result : subject->operand[IR_VALUE];
    return verify_kind(subject, "view", view, view->kind == IR_TYPE_PARTITION_VIEW,
                       "partition_view") &&
           verify_view_access(subject, what, tile) &&
           verify_tile(subject, what, tile, WORD_INTEGERS | BASIC_FLOATS) &&
           verify_multimem_pairs(subject, view) &&
           (stores || verify_choice(subject, IR_ATTR_REDUCTION,
                                    multimem_reductions(subject, view->format))) &&
           verify_access(subject, loads    ? LOAD_ORDERS
                                  : stores ? STORE_ORDERS
                                           : STORE_ORDERS & ~ORDER(WEAK));
}

bool verify_token(const struct subject *subject) {
    bool ok = verify_is_token(subject, "result", subject->result);
    for (int i = 0; ok && i < ir_operand_count(subject->op); i++) {
        ok = verify_is_token(subject, "operand", verify_operand_type(subject, i));
    }
    return ok && (subject->opcode != IR_JOIN_TOKENS || ir_operand_count(subject->op) >= 2 ||
                  verify_fail(subject, "it needs at least two tokens"));
}
