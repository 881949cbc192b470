// The rules of entries, control flow, and what a kernel states or prints.
#include "ir/verify_rules.h"

#include <inttypes.h>

bool verify_symbol(const struct subject *subject) {
    const void *name = ir_attr(subject->op, IR_ATTR_NAME).ptr;
    if (ir_string(subject->op, IR_ATTR_NAME).length == 0) {
        return verify_fail(subject, "its name is empty");
    }
    return map_pointer(subject->symbols, name) == subject->op.ptr ||
           verify_fail(subject, "@%s is defined twice", ir_string(subject->op, IR_ATTR_NAME).data);
}

static bool verify_no_arguments(const struct subject *subject, int region) {
    return verify_count(subject, "block arguments", ir_argument_count(ir_body(subject->op, region)),
                        0);
}

bool verify_module(const struct subject *subject) {
    return verify_no_arguments(subject, 0);
}

static bool verify_entry_location(const struct subject *subject) {
    const struct ir_location *location = ir_location_of(subject->op);
    if (location && location->caller) {
        return verify_fail(subject, "its location cannot be a call site");
    }
    const struct ir_scope *scope = location ? location->scope : NULL;
    const char *name = ir_string(subject->op, IR_ATTR_NAME).data;
    return !scope ||
           (scope->kind == IR_SCOPE_SUBPROGRAM && strcmp(scope->linkage_name, name) == 0) ||
           verify_fail(subject, "its debug scope must be a subprogram linked as '%s'", name);
}

bool verify_entry(const struct subject *subject) {
    MlirBlock body = ir_body(subject->op, 0);
    MlirAttribute described = ir_attr(subject->op, IR_ATTR_ARGUMENTS);
    bool ok =
        verify_symbol(subject) && verify_entry_location(subject) &&
        (!described.ptr || mlirArrayAttrGetNumElements(described) <= ir_argument_count(body) ||
         verify_fail(subject, "arg_attrs describes an argument that it lacks"));
    for (int i = 0; ok && i < ir_argument_count(body); i++) {
        const struct ir_type *type = ir_type_of(ir_argument(body, i));
        ok = type->kind != IR_TYPE_TILE || verify_scalar(subject, "parameter", type, ANY_ELEMENT);
    }
    return ok;
}

static bool verify_carried(const struct subject *subject, const struct ir_type *type) {
    return type->kind == IR_TYPE_TILE || type->kind == IR_TYPE_TOKEN ||
           verify_fail(subject, "it cannot carry a view, such as a %s", type->spelling);
}

static bool verify_carried_results(const struct subject *subject) {
    bool ok = true;
    for (int i = 0; ok && i < ir_result_count(subject->op); i++) {
        ok = verify_carried(subject, verify_result_type(subject, i));
    }
    return ok;
}

bool verify_if(const struct subject *subject) {
    return verify_scalar(subject, "condition", subject->operand[IR_CONDITION], ELEMENT(I1)) &&
           verify_no_arguments(subject, 0) && verify_no_arguments(subject, 1) &&
           verify_carried_results(subject);
}

// The body's arguments from `first` on start as the op's values.
static bool verify_iterated(const struct subject *subject, int first) {
    MlirBlock body = ir_body(subject->op, 0);
    struct ir_span values = ir_operands(subject->op, IR_VALUES);
    bool ok =
        verify_count(subject, "block arguments", ir_argument_count(body), first + values.count);
    for (int i = 0; ok && i < values.count; i++) {
        const struct ir_type *type = verify_operand_type(subject, values.first + i);
        ok = verify_carried(subject, type) &&
             verify_same(subject, "block argument", ir_type_of(ir_argument(body, first + i)), type);
    }
    return ok;
}

bool verify_for(const struct subject *subject) {
    const struct ir_type *counter = subject->operand[IR_LOWER];
    struct ir_span values = ir_operands(subject->op, IR_VALUES);
    bool ok = verify_scalar(subject, "lower bound", counter, INTEGERS) &&
              verify_same(subject, "upper bound", subject->operand[IR_UPPER], counter) &&
              verify_same(subject, "step", subject->operand[IR_STEP], counter) &&
              verify_iterated(subject, 1) &&
              verify_same(subject, "induction variable",
                          ir_type_of(ir_argument(ir_body(subject->op, 0), 0)), counter) &&
              verify_count(subject, "results", ir_result_count(subject->op), values.count);
    for (int i = 0; ok && i < values.count; i++) {
        ok = verify_same(subject, "result", verify_result_type(subject, i),
                         verify_operand_type(subject, values.first + i));
    }
    return ok;
}

bool verify_loop(const struct subject *subject) {
    return verify_iterated(subject, 0) && verify_carried_results(subject);
}

// The op that a terminator hands its values to, which may be of the wrong kind.
static MlirOperation target_of(const struct subject *subject) {
    MlirOperation target = ir_parent(subject->op);
    while (subject->opcode != IR_YIELD &&
           (ir_is(target, IR_IF) || (subject->opcode == IR_RETURN && ir_is(target, IR_LOOP)))) {
        target = ir_parent(target);
    }
    return target;
}

static bool can_end(enum ir_opcode terminator, enum ir_opcode target) {
    switch (terminator) {
    case IR_BREAK:
        return target == IR_LOOP;
    case IR_CONTINUE:
        return target == IR_LOOP || target == IR_FOR;
    case IR_RETURN:
        return target == IR_ENTRY;
    default:
        return target == IR_IF || target == IR_REDUCE || target == IR_SCAN;
    }
}

bool verify_terminator(const struct subject *subject) {
    MlirOperation target = target_of(subject);
    enum ir_opcode kind = ir_opcode(target);
    if (!can_end(subject->opcode, kind)) {
        return verify_fail(subject, "it cannot leave the '%s' around it", ir_mnemonic(target));
    }
    bool repeats = subject->opcode == IR_CONTINUE && kind == IR_LOOP;
    bool combines = kind == IR_REDUCE || kind == IR_SCAN;
    int count = repeats ? ir_operand_count(target) : ir_result_count(target);
    bool ok = verify_count(subject, "values", ir_operand_count(subject->op), count);
    for (int i = 0; ok && i < count; i++) {
        MlirValue wanted = repeats || combines
                               ? ir_argument(ir_body(target, 0), combines ? 2 * i : i)
                               : ir_result(target, i);
        ok = verify_same(subject, "value", verify_operand_type(subject, i), ir_type_of(wanted));
    }
    return ok;
}

bool verify_assert(const struct subject *subject) {
    return verify_tile(subject, "condition", subject->operand[IR_CONDITION], ELEMENT(I1));
}

static bool verify_divisible(const struct subject *subject,
                             const struct ir_assumption *assumption) {
    const struct ir_type *type = subject->result;
    if (assumption->divisor > 1ull << 62 || !verify_is_power_of_two((int64_t)assumption->divisor)) {
        return verify_fail(subject, "the divisor must be a power of two, at most 2^62");
    }
    if (type->kind != IR_TYPE_TENSOR_VIEW &&
        !verify_tile(subject, "value", type, INTEGERS | ELEMENT(I4) | POINTERS)) {
        return false;
    }
    return (!assumption->has_every && !assumption->has_along) ||
           (assumption->has_every && assumption->has_along && type->kind == IR_TYPE_TILE &&
            assumption->along >= 0 && assumption->along < type->rank && assumption->every >= 0 &&
            assumption->every <= type->shape[assumption->along]) ||
           verify_fail(subject, "'every' and 'along' must lie within one axis of a tile");
}

static bool verify_bounded(const struct subject *subject, const struct ir_assumption *assumption) {
    if (!verify_tile(subject, "value", subject->result, INTEGERS | ELEMENT(I4))) {
        return false;
    }
    int64_t most = (int64_t)(format_mask(subject->result->format) >> 1);
    int64_t lower = assumption->has_lower ? assumption->lower : -most - 1;
    int64_t upper = assumption->has_upper ? assumption->upper : most;
    return (-most - 1 <= lower && lower <= upper && upper <= most) ||
           verify_fail(subject, "the bounds must be in order, from %" PRId64 " to %" PRId64,
                       -most - 1, most);
}

static bool verify_groups(const struct subject *subject, const struct ir_assumption *assumption) {
    const struct ir_type *type = subject->result;
    bool ok = verify_tile(subject, "value", type, INTEGERS | ELEMENT(I4) | POINTERS) &&
              verify_count(subject, "group sizes", assumption->group_count, type->rank);
    for (int axis = 0; ok && axis < type->rank; axis++) {
        ok = (assumption->groups[axis] >= 0 && assumption->groups[axis] <= type->shape[axis]) ||
             verify_fail(subject, "the group on axis %d does not fit in the tile", axis);
    }
    return ok;
}

bool verify_assume(const struct subject *subject) {
    struct ir_assumption assumption = ir_assumption(subject->op);
    if (!verify_same(subject, "value", subject->operand[IR_SOURCE], subject->result)) {
        return false;
    }
    if (assumption.kind == IR_DIVISIBLE) {
        return verify_divisible(subject, &assumption);
    }
    return assumption.kind == IR_BOUNDED ? verify_bounded(subject, &assumption)
                                         : verify_groups(subject, &assumption);
}

// The conversions of a format as printf reads it, or -1 if the last does not end.
static int count_conversions(MlirStringRef format) {
    int count = 0;
    bool is_open = false;
    for (size_t i = 0; i < format.length; i++) {
        char character = format.data[i];
        if (!is_open) {
            is_open = character == '%';
        } else if (character && strchr("diuoxXeEfFgGaAcsSpn%", character)) {
            is_open = false;
            count += character != '%' || format.data[i - 1] != '%';
        }
    }
    return is_open ? -1 : count;
}

bool verify_print(const struct subject *subject) {
    struct ir_span values = ir_operands(subject->op, IR_VALUES);
    int conversions = count_conversions(ir_string(subject->op, IR_ATTR_MESSAGE));
    if (conversions < 0) {
        return verify_fail(subject, "its format ends in the middle of a conversion");
    }
    bool ok = verify_is_token(subject, "result", subject->result) &&
              verify_count(subject, "values", values.count, conversions);
    for (int i = 0; ok && i < values.count; i++) {
        ok = verify_tile(subject, "value", verify_operand_type(subject, i), ANY_ELEMENT);
    }
    return ok;
}
