// The rules of ops that make tiles or rearrange them.
#include "ir/verify_rules.h"
#include "ir/walk.h"

#include <inttypes.h>

static bool verify_same_elements(const struct subject *subject, const char *what,
                                 const struct ir_type *type, const struct ir_type *like) {
    return verify_tile(subject, what, type, ANY_ELEMENT) &&
           verify_tile(subject, "other tile", like, ANY_ELEMENT) &&
           ((type->format == like->format && type->is_pointer == like->is_pointer &&
             type->pointer_attr == like->pointer_attr) ||
            verify_fail(subject, "the %s, a %s, must have the elements of a %s", what,
                        type->spelling, like->spelling));
}

static bool verify_same_rank(const struct subject *subject, const char *what,
                             const struct ir_type *type, const struct ir_type *like) {
    return verify_same_elements(subject, what, type, like) &&
           (type->rank == like->rank ||
            verify_fail(subject, "the %s, a %s, must have the rank of a %s", what, type->spelling,
                        like->spelling));
}

// The elements of `like` in that shape.
static bool verify_shape(const struct subject *subject, const char *what,
                         const struct ir_type *type, const struct ir_type *like, int rank,
                         const int64_t *shape) {
    return verify_same_elements(subject, what, type, like) &&
           ((type->rank == rank && memcmp(type->shape, shape, (size_t)rank * sizeof *shape) == 0) ||
            verify_same(subject, what, type, ir_type_shaped(like, rank, shape)));
}

static bool verify_dim(const struct subject *subject, const struct ir_type *type, int *axis) {
    int64_t dim = ir_number(subject->op, IR_ATTR_DIM);
    *axis = (int)dim;
    return (dim >= 0 && dim < type->rank) ||
           verify_fail(subject, "dim %" PRId64 " is not an axis of a %s", dim, type->spelling);
}

static bool verify_value(const struct subject *subject, const struct ir_type *type) {
    struct ir_dense dense = ir_dense(subject->op);
    return verify_tile(subject, "value", type, NUMBERS) &&
           ((dense.format == type->format &&
             (dense.count == 1 || dense.count == (size_t)type->lanes)) ||
            verify_fail(subject, "%zu elements of %s do not make a %s", dense.count,
                        format_name(dense.format), type->spelling));
}

bool verify_constant(const struct subject *subject) {
    return verify_value(subject, subject->result);
}

bool verify_global(const struct subject *subject) {
    const struct ir_type *type = ir_global_type(subject->op);
    return verify_symbol(subject) && verify_type(subject, type) && verify_value(subject, type) &&
           verify_count(subject, "axes", type->rank, 1);
}

bool verify_iota(const struct subject *subject) {
    const struct ir_type *result = subject->result;
    return verify_tile(subject, "result", result, INTEGERS) &&
           verify_count(subject, "axes", result->rank, 1) &&
           ((uint64_t)result->lanes - 1 <= format_mask(result->format) ||
            verify_fail(subject, "%s cannot count %" PRId64 " elements",
                        format_name(result->format), result->lanes));
}

bool verify_grid_query(const struct subject *subject) {
    bool ok = true;
    for (int i = 0; ok && i < ir_result_count(subject->op); i++) {
        ok = verify_scalar(subject, "result", verify_result_type(subject, i), ELEMENT(I32));
    }
    return ok;
}

bool verify_reshape(const struct subject *subject) {
    const struct ir_type *source = subject->operand[IR_SOURCE];
    return verify_same_elements(subject, "result", subject->result, source) &&
           verify_count(subject, "elements", (int)subject->result->lanes, (int)source->lanes);
}

bool verify_broadcast(const struct subject *subject) {
    const struct ir_type *source = subject->operand[IR_SOURCE];
    if (!verify_same_rank(subject, "result", subject->result, source)) {
        return false;
    }
    for (int axis = 0; axis < source->rank; axis++) {
        if (source->shape[axis] != 1 && source->shape[axis] != subject->result->shape[axis]) {
            return verify_fail(subject, "only an axis of size 1 can grow, and axis %d is not",
                               axis);
        }
    }
    return true;
}

bool verify_permute(const struct subject *subject) {
    const struct ir_type *source = subject->operand[IR_SOURCE];
    if (source->rank < 2) {
        return verify_fail(subject, "the source must have at least two axes");
    }
    if (!verify_count(subject, "axes listed", ir_array_size(subject->op, IR_ATTR_PERMUTATION),
                      source->rank)) {
        return false;
    }
    int64_t shape[IR_MAX_RANK];
    unsigned seen = 0;
    for (int axis = 0; axis < source->rank; axis++) {
        int64_t from = ir_array_at(subject->op, IR_ATTR_PERMUTATION, axis);
        if (from < 0 || from >= source->rank || seen >> from & 1) {
            return verify_fail(subject, "the permutation must name each axis once");
        }
        seen |= 1u << from;
        shape[axis] = source->shape[from];
    }
    return verify_shape(subject, "result", subject->result, source, source->rank, shape);
}

bool verify_cat(const struct subject *subject) {
    const struct ir_type *lhs = subject->operand[IR_LHS];
    const struct ir_type *rhs = subject->operand[IR_RHS];
    int axis;
    if (!verify_same_rank(subject, "right operand", rhs, lhs) || !verify_dim(subject, lhs, &axis)) {
        return false;
    }
    int64_t shape[IR_MAX_RANK];
    memcpy(shape, lhs->shape, sizeof shape);
    shape[axis] = rhs->shape[axis];
    if (!verify_shape(subject, "right operand", rhs, lhs, lhs->rank, shape)) {
        return false;
    }
    shape[axis] += lhs->shape[axis];
    return verify_shape(subject, "result", subject->result, lhs, lhs->rank, shape);
}

static bool verify_slice(const struct subject *subject, const struct ir_type *part,
                         const struct ir_type *whole) {
    struct ir_span indices = ir_operands(subject->op, IR_INDICES);
    bool ok = verify_same_rank(subject, "slice", part, whole) &&
              verify_count(subject, "indices", indices.count, whole->rank);
    for (int axis = 0; ok && axis < whole->rank; axis++) {
        ok = verify_scalar(subject, "index", verify_operand_type(subject, indices.first + axis),
                           ELEMENT(I32)) &&
             (whole->shape[axis] % part->shape[axis] == 0 ||
              verify_fail(subject, "a %s does not divide a %s", part->spelling, whole->spelling));
    }
    return ok;
}

bool verify_extract(const struct subject *subject) {
    return verify_slice(subject, subject->result, subject->operand[IR_SOURCE]);
}

bool verify_insert(const struct subject *subject) {
    const struct ir_type *destination = subject->operand[IR_DESTINATION];
    return verify_same(subject, "destination", destination, subject->result) &&
           verify_slice(subject, subject->operand[IR_SOURCE], destination);
}

bool verify_pack(const struct subject *subject) {
    bool packs = subject->opcode == IR_PACK;
    const struct ir_type *bytes = packs ? subject->result : subject->operand[IR_SOURCE];
    const struct ir_type *unpacked = packs ? subject->operand[IR_SOURCE] : subject->result;
    if (!verify_tile(subject, "packed tile", bytes, ELEMENT(I8)) ||
        !verify_tile(subject, "unpacked tile", unpacked, NUMBERS | ELEMENT(I4))) {
        return false;
    }
    if (bytes->rank != 1 || unpacked->rank != 1) {
        return verify_fail(subject, "both tiles must have rank 1");
    }
    if (format_bits(unpacked->format) == 8) {
        return verify_fail(subject, "%s is already a byte wide", format_name(unpacked->format));
    }
    return unpacked->lanes * format_bits(unpacked->format) == bytes->lanes * 8 ||
           verify_fail(subject, "a %s and a %s differ in size", unpacked->spelling,
                       bytes->spelling);
}

static bool verify_combiner(const struct subject *subject) {
    MlirBlock body = ir_body(subject->op, 0);
    int count = ir_operand_count(subject->op);
    bool ok = verify_count(subject, "block arguments", ir_argument_count(body), 2 * count);
    for (int i = 0; ok && i < 2 * count; i++) {
        ok = verify_shape(subject, "block argument", ir_type_of(ir_argument(body, i)),
                          verify_operand_type(subject, i / 2), 0, subject->result->shape);
    }
    IR_EACH_NESTED_OP (op, subject->op) {
        bool is_pure = (ir_has_trait(op, IR_TRAIT_PURE) && !ir_is(op, IR_ASSUME)) ||
                       ir_is(op, IR_IF) || ir_is(op, IR_YIELD);
        ok = ok && (is_pure || verify_fail(subject, "its body cannot hold '%s'", ir_mnemonic(op)));
    }
    return ok;
}

bool verify_reduction(const struct subject *subject) {
    const struct ir_type *first = subject->operand[IR_VALUES];
    int count = ir_operand_count(subject->op);
    int axis;
    if (!first) {
        return verify_fail(subject, "it needs at least one operand");
    }
    if (!verify_count(subject, "results", ir_result_count(subject->op), count) ||
        !verify_count(subject, "identities", ir_array_size(subject->op, IR_ATTR_IDENTITIES),
                      count) ||
        !verify_dim(subject, first, &axis)) {
        return false;
    }
    int64_t shape[IR_MAX_RANK];
    int rank = 0;
    for (int each = 0; each < first->rank; each++) {
        if (each != axis || subject->opcode == IR_SCAN) {
            shape[rank++] = first->shape[each];
        }
    }
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        const struct ir_type *type = verify_operand_type(subject, i);
        ok = verify_shaped(subject, "operand", type, ANY_ELEMENT & ~POINTERS, first) &&
             verify_shape(subject, "result", verify_result_type(subject, i), type, rank, shape);
    }
    return ok && verify_combiner(subject);
}
