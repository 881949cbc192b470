#include "launch/signature.h"

#include "ir/walk.h"
#include "launch/capture.h"
#include "mutate/access.h"
#include "mutate/parameter.h"
#include "subject/builder.h"
#include "subject/symbol.h"

#include <math.h>

enum {
    LONGEST_NAME = 160, // leaves room for an ending, in a case and in a file's name
};

struct signature {
    struct subject *subject;
    struct arena *arena;
    const struct tileref_launch *given;
    struct subject_launch launch;
    struct symbol symbol; // with no parameters unless the entry's name is cuTile's
};

static bool is_taken(const struct signature *signature, const char *name) {
    return bindings_find(&signature->subject->params, name) ||
           subject_find_buffer(signature->subject, name);
}

// For what has no name of its own. It leaves each argument its name.
static const char *free_name(struct signature *signature, const char *wanted) {
    bool is_wanted_later = false;
    for (size_t i = 0; i < signature->given->argument_count; i++) {
        is_wanted_later |= strcmp(signature->given->arguments[i].name, wanted) == 0;
    }
    return is_wanted_later || is_taken(signature, wanted)
               ? free_name(signature, arena_format(signature->arena, "%s_", wanted))
               : wanted;
}

static bool can_spell(struct arena *arena, const char *name) {
    const struct expression *parsed = expression_parse(arena, name, &(struct error){0});
    return parsed && parsed->name && strcmp(parsed->name, name) == 0 &&
           strlen(name) <= LONGEST_NAME;
}

// Its own, if a case file can spell that. `true` and `false` are numbers there, and get a '_'.
static const char *argument_name(struct signature *signature, size_t index) {
    struct arena *arena = signature->arena;
    const char *name = signature->given->arguments[index].name;
    if (can_spell(arena, name) && !is_taken(signature, name)) {
        return arena_string(arena, name);
    }
    name = arena_format(arena, "%s_", name);
    return free_name(signature,
                     can_spell(arena, name) ? name : arena_format(arena, "argument%zu", index + 1));
}

static const struct expression *add_param(struct signature *signature, const char *name,
                                          struct number value, bool may_freeze) {
    struct binding param = {name, value};
    LIST_ADD(signature->arena, signature->subject->params, param);
    if (may_freeze) {
        LIST_ADD(signature->arena, signature->subject->first_params, param);
    }
    return arena_copy(signature->arena, &(struct expression){EXPRESSION_NAME, .name = param.name},
                      sizeof(struct expression));
}

static void add_range(struct signature *signature, const char *name, struct number low,
                      struct number high) {
    struct subject_range range = {name, .low = expression_number(signature->arena, low),
                                  .high = expression_number(signature->arena, high)};
    LIST_ADD(signature->arena, signature->subject->domain.ranges, range);
}

// A param that is never negative, and is at most what mutators take a size with no bound to be.
static const struct expression *add_size(struct signature *signature, const char *name,
                                         int64_t value, int64_t least, bool may_freeze) {
    const struct expression *size =
        add_param(signature, free_name(signature, name), number_of_integer(value), may_freeze);
    add_range(
        signature, size->name, number_of_integer(value < least ? value : least),
        number_of_integer(value > PARAMETER_LARGEST_SIZE ? INT64_MAX : PARAMETER_LARGEST_SIZE));
    return size;
}

static const struct expression *constant(struct signature *signature, int64_t value) {
    return expression_whole(signature->arena, value);
}

static void add_buffer(struct signature *signature, struct subject_buffer buffer) {
    buffer.storage = signature->subject->buffers.count;
    LIST_ADD(signature->arena, signature->subject->buffers, buffer);
    struct subject_operand pointer = {true, buffer.storage, .format = buffer.format,
                                      .name = buffer.name};
    builder_pass(signature->subject, &signature->launch, pointer, !signature->launch.is_triton);
}

// A size or a stride that the symbol fixes is a constant.
static const struct expression *add_extent(struct signature *signature, const char *name,
                                           int64_t value, int64_t least, int64_t fixed) {
    return fixed == SYMBOL_FREE ? add_size(signature, name, value, least, false)
                                : constant(signature, fixed);
}

static void add_array(struct signature *signature, const char *name, struct element_type type,
                      const struct tileref_argument *array, size_t position) {
    struct subject_buffer buffer = {name, .format = type.format, .is_unsigned = type.is_unsigned,
                                    .rank = array->rank};
    const struct symbol_axis *axes = position < signature->symbol.parameters.count
                                         ? signature->symbol.parameters.items[position].axes
                                         : NULL;
    for (int axis = 0; axis < array->rank; axis++) {
        const char *size = arena_format(signature->arena, "%s_shape%d", name, axis);
        buffer.shape[axis] = add_extent(signature, size, array->shape[axis], 1,
                                        axes ? axes[axis].size : SYMBOL_FREE);
    }
    for (int axis = 0; axis < array->rank; axis++) {
        const char *stride = arena_format(signature->arena, "%s_stride%d", name, axis);
        buffer.strides[axis] = add_extent(signature, stride, array->strides[axis], 0,
                                          axes ? axes[axis].stride : SYMBOL_FREE);
    }
    add_buffer(signature, buffer);
}

static void pass_scalar(struct signature *signature, const struct expression *param,
                        struct element_type type) {
    LIST_ADD(signature->arena, signature->subject->scalars,
             (struct subject_scalar){param->name, type.format, type.is_unsigned});
    struct subject_operand operand = {.value = param, type.format, param->name, type.is_unsigned};
    builder_pass(signature->subject, &signature->launch, operand, true);
}

// A list is a table with a pointer, sizes and strides for each array, and then its length.
static void add_list(struct signature *signature, const char *name,
                     const struct tileref_argument *list) {
    const struct expression *length =
        add_size(signature, arena_format(signature->arena, "%s_length", name), (int64_t)list->value,
                 1, false);
    const struct expression *words = expression_binary(
        signature->arena, EXPRESSION_MULTIPLY, constant(signature, 1 + 2 * list[1].rank), length);
    add_buffer(signature,
               (struct subject_buffer){name, .format = FORMAT_I64, .rank = 1, .shape = {words},
                                       .strides = {constant(signature, 1)}, .is_flat = true});
    pass_scalar(signature, length, (struct element_type){FORMAT_I32, false});
}

static void add_scalar(struct signature *signature, const char *name, struct element_type type,
                       uint64_t bits) {
    pass_scalar(
        signature,
        add_param(signature, name, element_value(type, bits & format_mask(type.format)), true),
        type);
    // Kernels are often given an infinity to fill or to clamp with.
    if (format_table[type.format].has_infinity) {
        add_range(signature, name, number_of_real(-INFINITY), number_of_real(INFINITY));
    }
}

static bool add_arguments(struct signature *signature, const struct tileref_launch *launch,
                          struct error *error) {
    for (size_t i = 0, position = 0; i < launch->argument_count; i++, position++) {
        const struct tileref_argument *argument = &launch->arguments[i];
        const char *name = argument_name(signature, i);
        struct element_type type;
        if (argument->kind == TILEREF_LIST) {
            add_list(signature, name, argument);
            i += argument->value;
        } else if (!element_type_find(argument->type ? argument->type : "", &type, error)) {
            return error_prefix(error, "the argument '%s': ", argument->name);
        } else if (argument->kind == TILEREF_ARRAY) {
            add_array(signature, name, type, argument, position);
        } else {
            add_scalar(signature, name, type, argument->value);
        }
    }
    return true;
}

// An axis stays at one block if it has one here and the kernel never asks about it.
static void add_grid(struct signature *signature, const uint32_t grid[3]) {
    static const char *const names[] = {"blocks_x", "blocks_y", "blocks_z"};
    MlirOperation entry = parameter_entry(signature->subject, &signature->launch);
    for (int axis = 0; axis < 3; axis++) {
        bool varies = grid[axis] != 1;
        IR_EACH_NESTED_OP (op, entry) {
            varies |= (ir_is(op, IR_GET_TILE_BLOCK_ID) || ir_is(op, IR_GET_NUM_TILE_BLOCKS)) &&
                      ir_is_used(ir_result(op, axis));
        }
        signature->launch.grid[axis] =
            varies ? add_size(signature, names[axis], grid[axis], 1, true) : constant(signature, 1);
    }
}

// From what the kernel does with each. A pointer that comes from no buffer may lead to any.
static void assign_roles(struct subject *subject) {
    const struct subject_launch *launch = &subject->launches.items[0];
    MlirOperation entry = parameter_entry(subject, launch);
    struct usage any = {0};
    IR_EACH_NESTED_OP (op, entry) {
        if (access_target(op).ptr && !access_buffer(subject, launch, access_target(op))) {
            any.reads |= ir_has_trait(op, IR_TRAIT_READS);
            any.writes |= ir_has_trait(op, IR_TRAIT_WRITES);
        }
    }
    for (size_t i = 0; i < subject->buffers.count; i++) {
        struct subject_buffer *buffer = &subject->buffers.items[i];
        struct usage usage = access_storage_usage(subject, launch, i);
        bool is_written = !buffer->is_flat && (usage.writes || any.writes);
        buffer->role = !is_written ? ROLE_IN : usage.reads || any.reads ? ROLE_INOUT : ROLE_OUT;
    }
}

bool signature_build(struct subject *subject, const struct buffer *kernel,
                     const struct tileref_launch *launch, struct error *error) {
    struct signature signature = {subject, .arena = &subject->arena, .given = launch};
    struct capture capture;
    bool is_well_formed = capture_create(&capture, subject, launch, error);
    capture_free(&capture);
    subject->name = "kernel";
    if (!is_well_formed || !builder_add_module(subject, subject->path, kernel, error) ||
        !builder_find_entry(subject, &signature.launch, NULL, error)) {
        return false;
    }
    if (!symbol_decode(signature.arena, signature.launch.entry, &signature.symbol)) {
        signature.symbol = (struct symbol){0};
    }
    if (!add_arguments(&signature, launch, error)) {
        return false;
    }
    add_grid(&signature, launch->grid);
    if (!builder_add_launch(subject, &signature.launch, error)) {
        return false;
    }
    assign_roles(subject);
    return true;
}
