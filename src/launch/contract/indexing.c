#include "launch/contract/indexing.h"

#include "mutate/access.h"
#include "mutate/match.h"
#include "mutate/parameter.h"

enum {
    MOST_INDICES = 64,
};

struct values {
    int count;
    MlirValue items[MOST_INDICES];
};

static void add(struct values *values, MlirValue value) {
    if (values->count < MOST_INDICES) {
        values->items[values->count++] = value;
    }
}

static MlirOperation entry_of(const struct subject *subject) {
    return parameter_entry(subject, subject->launches.items);
}

// None if some access to the array does not go through a view of its own rank.
static struct values indices_of(const struct subject *subject, struct array_axis own) {
    const struct subject_buffer *buffer = subject_find_buffer(subject, own.array);
    struct values indices = {0};
    MlirOperation entry = entry_of(subject);
    IR_EACH_NESTED_OP (op, entry) {
        MlirValue target = access_target(op);
        if (!buffer || access_buffer(subject, subject->launches.items, target) != buffer) {
            continue;
        }
        const struct ir_type *type = ir_type_of(target);
        if (!ir_operand(op, IR_VIEW).ptr || type->rank != buffer->rank) {
            return (struct values){0};
        }
        for (int axis = 0; axis < type->rank; axis++) {
            if (type->dim_map[axis] == own.axis) {
                add(&indices, ir_operand_at(op, ir_operands(op, IR_INDICES).first + axis));
            }
        }
    }
    return indices;
}

// `head // 1` is not `head`: the 1 is a constant that another launch may give another value.
static bool holds(const struct values *values, MlirValue value) {
    bool found = false;
    for (int i = 0; i < values->count && !found; i++) {
        found = match_same(values->items[i], value);
    }
    return found;
}

static enum indexing compare_in(const struct subject *subject, struct array_axis a,
                                struct array_axis b) {
    struct values left = indices_of(subject, a);
    struct values right = indices_of(subject, b);
    for (int i = 0; i < left.count; i++) {
        if (holds(&right, left.items[i])) {
            return INDEXING_SHARED;
        }
    }
    return left.count && right.count ? INDEXING_APART : INDEXING_UNKNOWN;
}

enum indexing indexing_compare(const struct tileref_study_options *function, struct array_axis a,
                               struct array_axis b) {
    enum indexing found = INDEXING_UNKNOWN;
    for (size_t k = 0; k < function->kernel_count; k++) {
        enum indexing own = compare_in(&function->kernels[k]->subject, a, b);
        found = own > found ? own : found;
    }
    return found;
}

static bool parts_them(const struct tileref_study_options *function, const struct binding *flag,
                       struct array_axis a, struct array_axis b) {
    bool is_ever_off = false;
    for (size_t k = 0; k < function->kernel_count; k++) {
        const struct tileref_kernel *kernel = function->kernels[k];
        const struct number *value = bindings_find(&kernel->constants, flag->name);
        bool is_on = value && number_real(*value) == number_real(flag->value);
        if (compare_in(&kernel->subject, a, b) != (is_on ? INDEXING_APART : INDEXING_SHARED)) {
            return false;
        }
        is_ever_off |= !is_on;
    }
    return is_ever_off;
}

const struct binding *indexing_find_switch(const struct tileref_study_options *function,
                                           struct array_axis a, struct array_axis b) {
    const struct binding *found = NULL;
    int count = 0;
    for (size_t k = 0; k < function->kernel_count && !count; k++) {
        LIST_EACH (constant, function->kernels[k]->constants) {
            double value = number_real(constant->value);
            if ((value == 0 || value == 1) && parts_them(function, constant, a, b)) {
                found = constant;
                count++;
            }
        }
    }
    return count == 1 ? found : NULL;
}

bool indexing_is_read(const struct tileref_study_options *function, const char *array) {
    bool is_read = false;
    for (size_t k = 0; k < function->kernel_count; k++) {
        const struct subject_buffer *buffer =
            subject_find_buffer(&function->kernels[k]->subject, array);
        is_read |= buffer && subject_has_data(buffer);
    }
    return is_read;
}

// Whether the value is worked out from one of the sources that is no constant.
static bool comes_of(MlirValue value, const struct values *sources, int depth) {
    value = match_index_source(value);
    MlirOperation op = ir_definer(value);
    bool found = false;
    for (int i = 0; i < sources->count && !match_is_constant(value); i++) {
        found |= ir_same(match_index_source(sources->items[i]), value);
    }
    for (int i = 0;
         !found && depth > 0 && ir_has_trait(op, IR_TRAIT_PURE) && i < ir_operand_count(op); i++) {
        found = comes_of(ir_operand_at(op, i), sources, depth - 1);
    }
    return found;
}

bool indexing_follows_block(const struct tileref_study_options *function, struct array_axis own,
                            int grid_axis) {
    bool follows = false;
    for (size_t k = 0; k < function->kernel_count && !follows; k++) {
        const struct subject *subject = &function->kernels[k]->subject;
        struct values indices = indices_of(subject, own);
        struct values ids = {0};
        MlirOperation entry = entry_of(subject);
        IR_EACH_NESTED_OP (op, entry) {
            if (ir_is(op, IR_GET_TILE_BLOCK_ID)) {
                add(&ids, ir_result(op, grid_axis));
            }
        }
        for (int i = 0; i < indices.count; i++) {
            follows |= comes_of(indices.items[i], &ids, MATCH_DEPTH);
        }
    }
    return follows;
}

// Adds the entry's parameters that are given this value, unless it is a number.
static void add_parameters(const struct subject *subject, const struct expression *given,
                           struct values *values) {
    const struct subject_launch *launch = subject->launches.items;
    for (size_t i = 0; given->kind == EXPRESSION_NAME && i < launch->operands.count; i++) {
        const struct subject_operand *operand = &launch->operands.items[i];
        if (!operand->is_pointer && expression_same(operand->value, given)) {
            add(values, ir_argument(ir_body(entry_of(subject), 0), (int)i));
        }
    }
}

static bool steps_by_operand(MlirOperation op, int index) {
    struct ir_span strides = ir_operands(op, IR_STRIDES);
    return ir_is(op, IR_MULI) || (index >= strides.first && index < strides.first + strides.count);
}

static bool only_steps_by(const struct subject *subject, const char *scalar) {
    struct values own = {0};
    add_parameters(subject, &(struct expression){EXPRESSION_NAME, .name = scalar}, &own);
    bool does = own.count > 0;
    MlirOperation entry = entry_of(subject);
    IR_EACH_NESTED_OP (op, entry) {
        bool hands_on = ir_result_count(op) == 1 && comes_of(ir_result(op, 0), &own, 0);
        for (int i = 0; does && !hands_on && i < ir_operand_count(op); i++) {
            does = !comes_of(ir_operand_at(op, i), &own, 0) || steps_by_operand(op, i);
        }
    }
    return does;
}

bool indexing_only_steps_by(const struct tileref_study_options *function, const char *scalar) {
    bool does = function->kernel_count > 0;
    for (size_t k = 0; k < function->kernel_count && does; k++) {
        does = only_steps_by(&function->kernels[k]->subject, scalar);
    }
    return does;
}

static bool places_within(const struct subject *subject, const char *scalar,
                          struct array_axis window, struct array_axis whole) {
    const struct subject_buffer *buffer = subject_find_buffer(subject, whole.array);
    if (!buffer || whole.axis >= buffer->rank) {
        return false;
    }
    struct values offset = {0};
    struct values near = indices_of(subject, window);
    struct values far = indices_of(subject, whole);
    add_parameters(subject, &(struct expression){EXPRESSION_NAME, .name = scalar}, &offset);
    add_parameters(subject, buffer->shape[whole.axis], &far);
    bool found = false;
    MlirOperation entry = entry_of(subject);
    IR_EACH_NESTED_OP (op, entry) {
        for (int i = 0; (ir_is(op, IR_CMPI) || ir_is(op, IR_MINI)) && i < 2 && !found; i++) {
            found = comes_of(ir_operand_at(op, i), &offset, MATCH_DEPTH) &&
                    comes_of(ir_operand_at(op, i), &near, MATCH_DEPTH) &&
                    comes_of(ir_operand_at(op, 1 - i), &far, MATCH_DEPTH) &&
                    !comes_of(ir_operand_at(op, 1 - i), &offset, MATCH_DEPTH);
        }
    }
    return found;
}

bool indexing_places_within(const struct tileref_study_options *function, const char *scalar,
                            struct array_axis window, struct array_axis whole) {
    bool found = false;
    for (size_t k = 0; k < function->kernel_count && !found; k++) {
        found = places_within(&function->kernels[k]->subject, scalar, window, whole);
    }
    return found;
}
