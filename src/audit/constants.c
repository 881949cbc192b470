#include "audit/constants.h"

#include "ir/walk.h"
#include "numeric/codec.h"

#include <math.h>

enum {
    MOST_OF_A_KIND = 64,
};

#define ADD_ONCE(arena, list, value)                                                               \
    do {                                                                                           \
        size_t at = 0;                                                                             \
        while (at < (list).count && (list).items[at] != (value)) {                                 \
            at++;                                                                                  \
        }                                                                                          \
        if (at == (list).count && at < MOST_OF_A_KIND) {                                           \
            LIST_ADD(arena, list, value);                                                          \
        }                                                                                          \
    } while (0)

static void add_constant(struct arena *arena, struct constants *constants, struct ir_dense dense) {
    uint64_t bits = ir_dense_bits(dense, 0);
    if (!format_is_float(dense.format)) {
        ADD_ONCE(arena, constants->integers, format_signed(dense.format, bits));
    } else if (isfinite(codec_decode(dense.format, bits))) {
        ADD_ONCE(arena, constants->reals, codec_decode(dense.format, bits));
    }
}

static void add_op(struct arena *arena, struct constants *constants, MlirOperation op) {
    constants->has_loop |= ir_is(op, IR_FOR) || ir_is(op, IR_LOOP);
    if (ir_is(op, IR_CONSTANT) && ir_dense(op).format != FORMAT_I1) {
        add_constant(arena, constants, ir_dense(op));
    }
    const struct ir_type *type = ir_result_count(op) ? ir_type_of(ir_result(op, 0)) : NULL;
    for (int axis = 0; type && type->kind == IR_TYPE_TILE && axis < type->rank; axis++) {
        if (type->shape[axis] > 1) {
            ADD_ONCE(arena, constants->extents, type->shape[axis]);
        }
    }
}

struct constants constants_find(struct arena *arena, const struct subject *subject) {
    struct constants constants = {.has_loop = subject->repeats.count > 0};
    for (size_t i = 0; i < subject->modules.count; i++) {
        IR_EACH_NESTED_OP (op, subject->modules.items[i]->op) {
            add_op(arena, &constants, op);
        }
    }
    return constants;
}
