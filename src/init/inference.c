// Infers each operand's type, limits, role and name. Types come from the signature, and limits from
// cuTile's mangled name and the kernel's assumptions. A buffer's role comes from a worklist walk of
// the def-use chains from its pointer, which finds the loads and stores that use it.
#include "init/inference.h"

#include "ir/walk.h"
#include "subject/constraint.h"
#include "subject/symbol.h"

enum {
    MAX_STEM = 48,
};

static bool read_types(struct inference *kernel, struct error *error) {
    MlirBlock body = ir_body(kernel->entry, 0);
    kernel->parameter_count = (size_t)ir_argument_count(body);
    if (kernel->parameter_count > (size_t)CASE_MAX_ARGS * (2 * SUBJECT_MAX_RANK + 1)) {
        return error_set(error, ERROR_INPUT, "the entry is past the limit of %d args",
                         CASE_MAX_ARGS);
    }
    // The last three are params for the grid, which get a name only if a size of it stays unknown.
    for (size_t i = 0; i < kernel->parameter_count + 3; i++) {
        struct inference_operand operand = {
            .type = {.format = FORMAT_I32}, .is_implied = true, .divisor = 1};
        if (i < kernel->parameter_count) {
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
        LIST_ADD(kernel->arena, kernel->operands, operand);
    }
    return true;
}

static void read_symbol(struct inference *kernel) {
    struct symbol symbol;
    kernel->function = ir_string(kernel->entry, IR_ATTR_NAME).data;
    kernel->is_cutile = symbol_decode(kernel->arena, kernel->function, &symbol) &&
                        symbol.operand_count == kernel->parameter_count;
    for (size_t i = 0; kernel->is_cutile && i < symbol.parameters.count; i++) {
        const struct symbol_parameter *parameter = &symbol.parameters.items[i];
        struct inference_operand *operand = &kernel->operands.items[parameter->operand];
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
    kernel->function = kernel->is_cutile ? symbol.function : kernel->function;
}

static void read_specialisation(struct inference *kernel) {
    struct subject_launch launch = {.entry = ir_string(kernel->entry, IR_ATTR_NAME).data,
                                    .operands.count = kernel->parameter_count};
    constraints_collect(kernel->arena, &launch, kernel->entry);
    LIST_EACH (constraint, launch.constraints) {
        struct inference_operand *operand = &kernel->operands.items[constraint->operand];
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
struct worklist {
    struct map seen;
    LIST(MlirValue) waiting;
};

static void follow(struct arena *arena, struct worklist *worklist, MlirValue value) {
    if (!ir_type_is_number(ir_type_of(value)) && map_add(&worklist->seen, (uintptr_t)value.ptr)) {
        LIST_ADD(arena, worklist->waiting, value);
    }
}

// A value that a loop carries or a region gives back keeps its position.
static void follow_control(struct arena *arena, struct worklist *worklist, MlirOperation op,
                           int position) {
    MlirOperation owner = op;
    if (ir_has_trait(op, IR_TRAIT_TERMINATOR)) {
        owner = ir_is(op, IR_YIELD) || ir_is(op, IR_RETURN) ? ir_parent(op) : ir_enclosing_loop(op);
    }
    if (position < ir_result_count(owner) &&
        (ir_is(owner, IR_FOR) || ir_is(op, IR_YIELD) || ir_is(op, IR_BREAK))) {
        follow(arena, worklist, ir_result(owner, position));
    }
    if (owner.ptr == op.ptr || ir_is(op, IR_CONTINUE)) {
        follow(arena, worklist, ir_argument(ir_body(owner, 0), position + ir_is(owner, IR_FOR)));
    }
}

static void follow_use(struct inference *kernel, struct inference_operand *buffer,
                       struct worklist *worklist, MlirOpOperand use) {
    MlirOperation op = mlirOpOperandGetOwner(use);
    int position = (int)mlirOpOperandGetOperandNumber(use);
    enum ir_role role = ir_role_at(op, position);
    if (role == IR_POINTER) {
        LIST_ADD(kernel->arena, buffer->addresses, op);
    }
    if (ir_has_trait(op, IR_TRAIT_READS | IR_TRAIT_WRITES)) {
        buffer->is_read |= ir_has_trait(op, IR_TRAIT_READS);
        buffer->is_written |= ir_has_trait(op, IR_TRAIT_WRITES);
        map_put_pointer(&kernel->loads, op.ptr, buffer);
    } else if (ir_is(op, IR_FOR) || ir_is(op, IR_LOOP) || ir_has_trait(op, IR_TRAIT_TERMINATOR)) {
        follow_control(kernel->arena, worklist, op, position - ir_operands(op, IR_VALUES).first);
    } else if (ir_has_trait(op, IR_TRAIT_PURE) && ir_result_count(op) > 0) {
        follow(kernel->arena, worklist, ir_result(op, 0));
    }
}

static void read_role(struct inference *kernel, struct inference_operand *buffer,
                      MlirValue pointer) {
    struct worklist worklist = {0};
    follow(kernel->arena, &worklist, pointer);
    for (size_t i = 0; i < worklist.waiting.count; i++) {
        IR_EACH_USE (use, worklist.waiting.items[i]) {
            follow_use(kernel, buffer, &worklist, use);
        }
    }
    map_free(&worklist.seen);
}

const char *inference_new_name(const struct inference *kernel, const char *stem) {
    const char *name = stem;
    for (int number = 2; LIST_FIND_NAMED(kernel->operands, name); number++) {
        name = arena_format(kernel->arena, "%s%d", stem, number);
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

static bool name_operands(struct inference *kernel, struct error *error) {
    size_t args = 0;
    size_t params = 0;
    LIST_EACH (operand, kernel->operands) {
        args += !operand->is_implied;
        params += !operand->is_buffer && needs_name(operand);
    }
    if (args > CASE_MAX_ARGS || params > CASE_MAX_ARGS) {
        return error_set(error, ERROR_INPUT, "the entry is past the limit of %d args or params",
                         CASE_MAX_ARGS);
    }
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        struct inference_operand *operand = &kernel->operands.items[i];
        const char *own = ir_value_name(ir_argument(ir_body(kernel->entry, 0), (int)i));
        if (!operand->is_implied && can_be_name(kernel->arena, own)) {
            operand->name = inference_new_name(kernel, own);
        }
    }
    LIST_EACH (operand, kernel->operands) {
        if (!operand->name && needs_name(operand)) {
            operand->name = inference_new_name(kernel, stem_for(operand));
        }
    }
    return true;
}

bool inference_read(struct inference *kernel, struct error *error) {
    if (!read_types(kernel, error)) {
        return false;
    }
    read_symbol(kernel);
    read_specialisation(kernel);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (kernel->operands.items[i].is_buffer) {
            read_role(kernel, &kernel->operands.items[i],
                      ir_argument(ir_body(kernel->entry, 0), (int)i));
        }
    }
    inference_find_sizes(kernel);
    if (!name_operands(kernel, error)) {
        return false;
    }
    inference_find_shapes(kernel);
    return true;
}
