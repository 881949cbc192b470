#include "subject/constraint.h"

#include "ir/walk.h"
#include "subject/symbol.h"

struct collector {
    struct arena *arena;
    struct subject_launch *launch;
    const char *source;
};

static void add(struct collector *collector, size_t operand, enum subject_relation relation,
                int64_t value) {
    bool says_nothing = relation == RELATION_MULTIPLE_OF ? value <= 1 : value == SYMBOL_FREE;
    if (!says_nothing) {
        LIST_ADD(collector->arena, collector->launch->constraints,
                 (struct subject_constraint){operand, relation, value, collector->source});
    }
}

static void collect_array(struct collector *collector, const struct symbol *symbol,
                          const struct symbol_parameter *array) {
    add(collector, array->operand, RELATION_MULTIPLE_OF, array->alignment);
    for (int i = 0; i < array->rank; i++) {
        const struct symbol_axis *axis = &array->axes[i];
        size_t size = array->operand + 1 + (size_t)i;
        size_t stride = size + (size_t)array->rank;
        add(collector, size, RELATION_EQUALS, axis->size);
        add(collector, size, RELATION_MULTIPLE_OF, axis->size_divisor);
        add(collector, stride, RELATION_EQUALS, axis->stride);
        add(collector, stride, RELATION_MULTIPLE_OF, axis->stride_divisor);
        add(collector, stride, RELATION_AT_LEAST, axis->least_stride);
    }
    for (const struct symbol_parameter *other = symbol->parameters.items; other < array; other++) {
        if (other->kind == SYMBOL_ARRAY && !(other->alias_groups & array->alias_groups)) {
            add(collector, array->operand, RELATION_APART_FROM, (int64_t)other->operand);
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
        add(collector, operand, RELATION_MULTIPLE_OF, (int64_t)assumption.divisor);
    }
    if (assumption.kind == IR_BOUNDED && assumption.has_lower) {
        add(collector, operand, RELATION_AT_LEAST, assumption.lower);
    }
    if (assumption.kind == IR_BOUNDED && assumption.has_upper) {
        add(collector, operand, RELATION_AT_MOST, assumption.upper);
    }
}

void constraints_collect(struct arena *arena, struct subject_launch *launch, MlirOperation entry) {
    struct collector collector = {arena, launch, "its symbol"};
    struct symbol symbol;
    if (symbol_decode(arena, launch->entry, &symbol) &&
        symbol.operand_count == launch->operands.count) {
        launch->function = symbol.function;
        for (size_t i = 0; i < symbol.parameters.count; i++) {
            if (symbol.parameters.items[i].kind == SYMBOL_ARRAY) {
                collect_array(&collector, &symbol, &symbol.parameters.items[i]);
            }
        }
    }
    // Only an assume that every launch reaches binds the arguments.
    collector.source = "an assume";
    IR_EACH_OP (op, ir_body(entry, 0)) {
        if (ir_is(op, IR_ASSERT) || ir_holds(op, IR_ASSERT) || ir_holds(op, IR_RETURN)) {
            break;
        }
        if (ir_is(op, IR_ASSUME)) {
            collect_assume(&collector, op);
        }
    }
}
