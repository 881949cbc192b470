#include "subject/identity.h"

#include "text/printer.h"

// A field that is left out here could let a cache keep a proof that no longer holds.
_Static_assert(sizeof(struct subject) + sizeof(struct subject_buffer) +
                       sizeof(struct subject_launch) + sizeof(struct subject_operand) +
                       sizeof(struct subject_structure) ==
                   704,
               "hash the new field below, and then correct this sum");

#define ADD_WORDS(hash, ...)                                                                       \
    hash_add_bytes(hash, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static void add_name(struct hash *hash, const char *name) {
    hash_add_string(hash, name ? name : "");
}

static void add_number(struct hash *hash, struct number number) {
    ADD_WORDS(hash, number.is_real, (uint64_t)number.integer, number.is_wide);
    hash_add_bytes(hash, &number.real, sizeof number.real);
}

static void add_expression(struct hash *hash, const struct expression *expression) {
    hash_add_word(hash, expression ? expression->kind + 1 : 0);
    if (expression) {
        add_number(hash, expression->number);
        add_name(hash, expression->name);
        add_expression(hash, expression->left);
        add_expression(hash, expression->right);
    }
}

static void add_bindings(struct hash *hash, const struct bindings *bindings) {
    hash_add_word(hash, bindings->count);
    LIST_EACH (binding, *bindings) {
        add_name(hash, binding->name);
        add_number(hash, binding->value);
    }
}

// The text has the names of values, which the module's own hash lacks.
static void add_module(struct hash *hash, const struct ir_module *module) {
    struct buffer text = {0};
    text_print(module, &(struct text_style){.stable_names = true}, &text);
    hash_add_bytes(hash, text.data, text.size);
    hash_add(hash, ir_module_hash(module));
    hash_add_word(hash, (uint64_t)module->version);
    buffer_free(&text);
}

static void add_buffer(struct hash *hash, const struct subject_buffer *buffer) {
    add_name(hash, buffer->name);
    ADD_WORDS(hash, buffer->format, buffer->is_unsigned, buffer->role, (uint64_t)buffer->rank,
              buffer->storage, buffer->is_flat, buffer->is_read_only);
    for (int axis = 0; axis < buffer->rank; axis++) {
        add_expression(hash, buffer->shape[axis]);
        add_expression(hash, buffer->strides[axis]);
    }
    add_expression(hash, buffer->offset);
}

static void add_launch(struct hash *hash, const struct subject_launch *launch) {
    ADD_WORDS(hash, launch->module, launch->operands.count, launch->constraints.count);
    add_name(hash, launch->entry);
    add_name(hash, launch->is_triton ? "@triton" : launch->function);
    LIST_EACH (operand, launch->operands) {
        ADD_WORDS(hash, operand->is_pointer, operand->buffer, operand->format,
                  operand->is_unsigned);
        add_expression(hash, operand->value);
        add_name(hash, operand->name);
    }
    for (size_t axis = 0; axis < COUNT_OF(launch->grid); axis++) {
        add_expression(hash, launch->grid[axis]);
    }
    LIST_EACH (constraint, launch->constraints) {
        ADD_WORDS(hash, constraint->operand, constraint->relation, (uint64_t)constraint->value);
    }
}

static void add_domain(struct hash *hash, const struct subject_domain *domain) {
    ADD_WORDS(hash, domain->structures.count, domain->ranges.count, domain->requirements.count);
    LIST_EACH (structure, domain->structures) {
        ADD_WORDS(hash, structure->buffer, structure->order, structure->is_permutation,
                  structure->is_distinct, structure->is_positive_definite, structure->repeats_half);
        add_expression(hash, structure->step);
    }
    LIST_EACH (range, domain->ranges) {
        add_name(hash, range->name);
        add_expression(hash, range->low);
        add_expression(hash, range->high);
    }
    LIST_EACH (requirement, domain->requirements) {
        add_expression(hash, requirement->condition);
    }
}

struct hash subject_identity(const struct subject *subject) {
    struct hash hash = {0};
    ADD_WORDS(&hash, subject->modules.count, subject->buffers.count, subject->scalars.count,
              subject->launches.count, subject->repeats.count, subject->derived.count,
              subject->pins, (uint64_t)subject->opt_level);
    for (size_t i = 0; i < subject->modules.count; i++) {
        add_module(&hash, subject->modules.items[i]);
    }
    LIST_EACH (buffer, subject->buffers) {
        add_buffer(&hash, buffer);
    }
    LIST_EACH (scalar, subject->scalars) {
        add_name(&hash, scalar->name);
        ADD_WORDS(&hash, scalar->format, scalar->is_unsigned);
    }
    LIST_EACH (launch, subject->launches) {
        add_launch(&hash, launch);
    }
    LIST_EACH (repeat, subject->repeats) {
        ADD_WORDS(&hash, repeat->first, repeat->count);
        add_expression(&hash, repeat->times);
        add_name(&hash, repeat->counter);
    }
    LIST_EACH (derived, subject->derived) {
        add_name(&hash, derived->name);
        add_expression(&hash, derived->value);
    }
    add_bindings(&hash, &subject->params);
    add_bindings(&hash, &subject->first_params);
    add_domain(&hash, &subject->domain);
    return hash;
}
