#include "case/constraint.h"

#include "case/symbol.h"
#include "ir/walk.h"

#include <inttypes.h>

struct collector {
    struct arena *arena;
    struct case_launch *launch;
    const char *source;
};

static void add(struct collector *collector, size_t operand, enum case_relation relation,
                int64_t value) {
    bool says_nothing = relation == CASE_MULTIPLE_OF ? value <= 1 : value == SYMBOL_FREE;
    if (!says_nothing) {
        LIST_ADD(collector->arena, collector->launch->constraints,
                 (struct case_constraint){operand, relation, value, collector->source});
    }
}

static void collect_array(struct collector *collector, const struct symbol *symbol,
                          const struct symbol_parameter *array) {
    add(collector, array->operand, CASE_MULTIPLE_OF, array->alignment);
    for (int i = 0; i < array->rank; i++) {
        const struct symbol_axis *axis = &array->axes[i];
        size_t size = array->operand + 1 + (size_t)i;
        size_t stride = size + (size_t)array->rank;
        add(collector, size, CASE_EQUALS, axis->size);
        add(collector, size, CASE_MULTIPLE_OF, axis->size_divisor);
        add(collector, stride, CASE_EQUALS, axis->stride);
        add(collector, stride, CASE_MULTIPLE_OF, axis->stride_divisor);
        add(collector, stride, CASE_AT_LEAST, axis->least_stride);
    }
    for (const struct symbol_parameter *other = symbol->parameters.items; other < array; other++) {
        if (other->kind == SYMBOL_ARRAY && !(other->alias_groups & array->alias_groups)) {
            add(collector, array->operand, CASE_APART_FROM, (int64_t)other->operand);
        }
    }
}

static void collect_assume(struct collector *collector, MlirOperation assume) {
    MlirValue value = ir_operand_at(assume, 0);
    while (ir_is(ir_definer(value), IR_ASSUME)) {
        value = ir_operand_at(ir_definer(value), 0);
    }
    if (!ir_is(ir_argument_owner(value), IR_ENTRY)) {
        return;
    }
    size_t operand = (size_t)ir_value_index(value);
    struct ir_assumption assumption = ir_assumption(assume);
    if (assumption.kind == IR_DIVISIBLE) {
        add(collector, operand, CASE_MULTIPLE_OF, (int64_t)assumption.divisor);
    }
    if (assumption.kind == IR_BOUNDED && assumption.has_lower) {
        add(collector, operand, CASE_AT_LEAST, assumption.lower);
    }
    if (assumption.kind == IR_BOUNDED && assumption.has_upper) {
        add(collector, operand, CASE_AT_MOST, assumption.upper);
    }
}

static bool may_end_launch(MlirOperation op) {
    IR_EACH_NESTED_OP (inner, op) {
        if (ir_is(inner, IR_RETURN) || ir_is(inner, IR_ASSERT)) {
            return true;
        }
    }
    return ir_is(op, IR_ASSERT);
}

void constraints_collect(struct arena *arena, struct case_launch *launch, MlirOperation entry) {
    struct collector collector = {arena, launch, "its symbol"};
    struct symbol symbol;
    if (symbol_decode(arena, launch->entry, &symbol) &&
        symbol.operand_count == launch->operands.count) {
        for (size_t i = 0; i < symbol.parameters.count; i++) {
            if (symbol.parameters.items[i].kind == SYMBOL_ARRAY) {
                collect_array(&collector, &symbol, &symbol.parameters.items[i]);
            }
        }
    }
    // Only an assume that every launch reaches binds the arguments.
    collector.source = "an assume";
    IR_EACH_OP (op, ir_body(entry, 0)) {
        if (may_end_launch(op)) {
            break;
        }
        if (ir_is(op, IR_ASSUME)) {
            collect_assume(&collector, op);
        }
    }
}

// Two buffers that are only read may overlap, whatever the compiler was told.
static bool are_apart(const struct sample *sample, const struct case_operand *a,
                      const struct case_operand *b) {
    if (!a->is_pointer || !b->is_pointer || a->value || b->value) {
        return true;
    }
    const struct case_buffer *buffers = sample->file->buffers.items;
    return (buffers[a->buffer].role == CASE_IN && buffers[b->buffer].role == CASE_IN) ||
           !sample_buffers_overlap(sample, a->buffer, b->buffer);
}

static bool holds(const struct case_constraint *constraint, int64_t value) {
    switch (constraint->relation) {
    case CASE_EQUALS:
        return value == constraint->value;
    case CASE_MULTIPLE_OF:
        return value % constraint->value == 0;
    case CASE_AT_LEAST:
        return value >= constraint->value;
    default:
        return value <= constraint->value;
    }
}

bool constraints_check(const struct sample *sample, const struct plan_step *step,
                       struct error *error) {
    static const char *const phrases[] = {[CASE_EQUALS] = "",
                                          [CASE_MULTIPLE_OF] = "a multiple of ",
                                          [CASE_AT_LEAST] = "at least ",
                                          [CASE_AT_MOST] = "at most "};
    const struct case_launch *launch = &sample->file->launches.items[step->launch];
    for (size_t i = 0; i < launch->constraints.count; i++) {
        const struct case_constraint *constraint = &launch->constraints.items[i];
        const struct case_operand *operand = &launch->operands.items[constraint->operand];
        const struct plan_argument *argument = &step->arguments[constraint->operand];
        if (constraint->relation == CASE_APART_FROM) {
            const struct case_operand *other = &launch->operands.items[constraint->value];
            if (!are_apart(sample, operand, other)) {
                return error_set(error, ERROR_INPUT,
                                 "%s overlaps %s, but the kernel was specialised, by %s, for "
                                 "arrays that lie apart",
                                 operand->name, other->name, constraint->source);
            }
            continue;
        }
        int64_t value =
            operand->is_pointer ? argument->offset : format_signed(operand->format, argument->bits);
        if (!holds(constraint, value)) {
            return error_set(
                error, ERROR_INPUT,
                "%s%s is %" PRId64 ", but the kernel was specialised, by %s, for %s%" PRId64,
                operand->is_pointer ? "the offset in bytes of " : "", operand->name, value,
                constraint->source, phrases[constraint->relation], constraint->value);
        }
    }
    return true;
}
