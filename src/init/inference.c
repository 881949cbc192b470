// The operands of a inference: their types, roles, limits and names.
#include "init/inference.h"

#include "ir/walk.h"
#include "subject/constraint.h"
#include "subject/symbol.h"

enum {
    MAX_STEM = 48,
};

static bool read_types(struct inference *inference, struct error *error) {
    MlirBlock body = ir_body(inference->entry, 0);
    inference->parameter_count = (size_t)ir_argument_count(body);
    if (inference->parameter_count > (size_t)CASE_MAX_ARGS * (2 * SUBJECT_MAX_RANK + 1)) {
        return error_set(error, ERROR_INPUT, "the entry is past the limit of %d args",
                         CASE_MAX_ARGS);
    }
    // Three more stand by for the sizes of the grid.
    for (size_t i = 0; i < inference->parameter_count + 3; i++) {
        struct inference_operand operand = {
            .type = {.format = FORMAT_I32}, .is_implied = true, .divisor = 1};
        if (i < inference->parameter_count) {
            const struct ir_type *type = ir_type_of(ir_argument(body, (int)i));
            if (type->kind != IR_TYPE_TILE || type->rank != 0) {
                return error_set(error, ERROR_INPUT,
                                 "parameter %zu is a %s; a case passes only scalars and pointers",
                                 i + 1, type->spelling);
            }
            operand.type.format = type->format;
            operand.is_buffer = type->is_pointer;
            operand.is_implied = false;
        }
        operand.rank = -1;
        if (!format_is_float(operand.type.format)) {
            operand.low = element_lowest(operand.type).integer;
            operand.high = element_highest(operand.type).integer;
        }
        LIST_ADD(inference->arena, inference->operands, operand);
    }
    return true;
}

static void read_symbol(struct inference *inference) {
    struct symbol symbol;
    inference->function = ir_string(inference->entry, IR_ATTR_NAME).data;
    inference->is_cutile = symbol_decode(inference->arena, inference->function, &symbol) &&
                           symbol.operand_count == inference->parameter_count;
    for (size_t i = 0; inference->is_cutile && i < symbol.parameters.count; i++) {
        const struct symbol_parameter *parameter = &symbol.parameters.items[i];
        struct inference_operand *operand = &inference->operands.items[parameter->operand];
        operand->is_table = parameter->kind == SYMBOL_LIST;
        operand->type.is_unsigned = parameter->is_unsigned && !operand->is_table;
        if (parameter->kind != SYMBOL_ARRAY) {
            continue;
        }
        operand->is_array = true;
        operand->type.format = parameter->format;
        operand->rank = parameter->rank;
        for (int j = 0; j < 2 * parameter->rank; j++) {
            operand[1 + j].is_implied = true;
            operand[1 + j].is_size = j < parameter->rank;
        }
    }
    inference->function = inference->is_cutile ? symbol.function : inference->function;
}

static void read_specialisation(struct inference *inference) {
    struct subject_launch launch = {.entry = ir_string(inference->entry, IR_ATTR_NAME).data,
                                    .operands.count = inference->parameter_count};
    constraints_collect(inference->arena, &launch, inference->entry);
    for (size_t i = 0; i < launch.constraints.count; i++) {
        const struct subject_constraint *constraint = &launch.constraints.items[i];
        struct inference_operand *operand = &inference->operands.items[constraint->operand];
        enum subject_relation relation = constraint->relation;
        int64_t value = constraint->value;
        // Divisors are powers of two, so the greatest implies the rest.
        if (relation == RELATION_MULTIPLE_OF && value > operand->divisor) {
            operand->divisor = value;
        }
        if ((relation == RELATION_EQUALS || relation == RELATION_AT_LEAST) &&
            value > operand->low) {
            operand->low = value;
        }
        if ((relation == RELATION_EQUALS || relation == RELATION_AT_MOST) &&
            value < operand->high) {
            operand->high = value;
        }
    }
}

// The values that are derived from one pointer.
struct trail {
    struct map seen;
    LIST(MlirValue) waiting;
};

static void follow(struct arena *arena, struct trail *trail, MlirValue value) {
    if (!map_pointer(&trail->seen, value.ptr) && !ir_type_is_number(ir_type_of(value))) {
        map_put_pointer(&trail->seen, value.ptr, value.ptr);
        LIST_ADD(arena, trail->waiting, value);
    }
}

// A value that a loop carries or a region gives back keeps its position.
static void follow_control(struct arena *arena, struct trail *trail, MlirOperation op,
                           int position) {
    MlirOperation owner = op;
    if (ir_has_trait(op, IR_TRAIT_TERMINATOR)) {
        owner = ir_is(op, IR_YIELD) || ir_is(op, IR_RETURN) ? ir_parent(op) : ir_enclosing_loop(op);
    }
    if (position < ir_result_count(owner) &&
        (ir_is(owner, IR_FOR) || ir_is(op, IR_YIELD) || ir_is(op, IR_BREAK))) {
        follow(arena, trail, ir_result(owner, position));
    }
    if (owner.ptr == op.ptr || ir_is(op, IR_CONTINUE)) {
        follow(arena, trail, ir_argument(ir_body(owner, 0), position + ir_is(owner, IR_FOR)));
    }
}

static void follow_use(struct inference *inference, struct inference_operand *buffer,
                       struct trail *trail, MlirOpOperand use) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    int position = (int)mlirOpOperandGetOperandNumber(use);
    enum ir_role role = ir_role_at(op, position);
    if (role == IR_POINTER) {
        LIST_ADD(inference->arena, buffer->addresses, op);
    }
    if (ir_has_trait(op, IR_TRAIT_READS | IR_TRAIT_WRITES)) {
        buffer->is_read |= ir_has_trait(op, IR_TRAIT_READS);
        buffer->is_written |= ir_has_trait(op, IR_TRAIT_WRITES);
        map_put_pointer(&inference->loads, op.ptr, buffer);
    } else if (ir_is(op, IR_FOR) || ir_is(op, IR_LOOP) || ir_has_trait(op, IR_TRAIT_TERMINATOR)) {
        follow_control(inference->arena, trail, op, position - ir_operands(op, IR_VALUES).first);
    } else if (ir_has_trait(op, IR_TRAIT_PURE) && ir_result_count(op) > 0) {
        follow(inference->arena, trail, ir_result(op, 0));
    }
}

static void read_role(struct inference *inference, struct inference_operand *buffer,
                      MlirValue pointer) {
    struct trail trail = {0};
    follow(inference->arena, &trail, pointer);
    for (size_t i = 0; i < trail.waiting.count; i++) {
        IR_EACH_USE (use, trail.waiting.items[i]) {
            follow_use(inference, buffer, &trail, use);
        }
    }
    map_free(&trail.seen);
}

static bool is_taken(const struct inference *inference, const char *name) {
    INFERENCE_EACH (operand, inference) {
        if (operand->name && strcmp(operand->name, name) == 0) {
            return true;
        }
    }
    return false;
}

const char *inference_new_name(const struct inference *inference, const char *stem) {
    const char *name = stem;
    for (int number = 2; is_taken(inference, name); number++) {
        name = arena_format(inference->arena, "%s%d", stem, number);
    }
    return name;
}

static bool can_be_name(struct arena *arena, const char *name) {
    struct error ignored;
    const struct expression *parsed = expression_parse(arena, name, &ignored);
    return parsed && parsed->name && strcmp(parsed->name, name) == 0 && strlen(name) <= MAX_STEM &&
           strcmp(name, "require") != 0 && strcasecmp(name, "null") != 0;
}

static const char *stem_for(const struct inference_operand *operand) {
    if (operand->is_buffer) {
        return operand->is_table ? "arrays" : operand->is_written ? "out" : "x";
    }
    return operand->is_size ? "n" : "scalar";
}

static bool needs_name(const struct inference_operand *operand) {
    return !operand->is_implied ||
           (operand->is_size && !operand->twin && operand->low != operand->high);
}

static bool name_operands(struct inference *inference, struct error *error) {
    size_t args = 0;
    size_t params = 0;
    INFERENCE_EACH (operand, inference) {
        args += !operand->is_implied;
        params += !operand->is_buffer && needs_name(operand);
    }
    if (args > CASE_MAX_ARGS || params > CASE_MAX_ARGS) {
        return error_set(error, ERROR_INPUT, "the entry is past the limit of %d args or params",
                         CASE_MAX_ARGS);
    }
    for (size_t i = 0; i < inference->parameter_count; i++) {
        struct inference_operand *operand = &inference->operands.items[i];
        const char *own = ir_value_name(ir_argument(ir_body(inference->entry, 0), (int)i));
        if (!operand->is_implied && can_be_name(inference->arena, own)) {
            operand->name = inference_new_name(inference, own);
        }
    }
    INFERENCE_EACH (operand, inference) {
        if (!operand->name && needs_name(operand)) {
            operand->name = inference_new_name(inference, stem_for(operand));
        }
    }
    return true;
}

bool inference_read(struct inference *inference, struct error *error) {
    if (!read_types(inference, error)) {
        return false;
    }
    read_symbol(inference);
    read_specialisation(inference);
    for (size_t i = 0; i < inference->parameter_count; i++) {
        if (inference->operands.items[i].is_buffer) {
            read_role(inference, &inference->operands.items[i],
                      ir_argument(ir_body(inference->entry, 0), (int)i));
        }
    }
    inference_find_sizes(inference);
    if (!name_operands(inference, error)) {
        return false;
    }
    inference_find_shapes(inference);
    return true;
}
