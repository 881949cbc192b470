#include "subject/builder.h"

#include "base/file.h"
#include "ir/walk.h"
#include "subject/constraint.h"
#include "subject/kernel_file.h"
#include "triton/reader.h"

static const enum format any_integer = BUILDER_ANY_NUMBER + 1;

bool builder_add_module(struct subject *subject, const char *path, const struct buffer *bytes,
                        struct error *error) {
    struct ir_module *module =
        kernel_file_parse(subject->context, path, buffer_string(bytes), bytes->size, error);
    if (!module) {
        return false;
    }
    LIST_ADD(&subject->arena, subject->modules, module);
    return module->origin_count - 1 <= SUBJECT_MAX_OPS ||
           error_set(error, ERROR_INPUT, "the kernel is past the limit of %d ops for a case",
                     SUBJECT_MAX_OPS);
}

static bool is_made_from(const char *entry, const char *function) {
    size_t length = strlen(function);
    return strncmp(entry, function, length) == 0 && strncmp(entry + length, "_K", 2) == 0;
}

struct entry_search builder_search_entries(struct arena *arena, const struct ir_module *module,
                                           const char *name) {
    struct entry_search search = {.suggestion.typed = name ? name : ""};
    struct buffer known = {0};
    bool is_exact = name && ir_module_find(module, IR_ENTRY, name).ptr;
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ir_is(op, IR_ENTRY)) {
            const char *each = ir_string(op, IR_ATTR_NAME).data;
            suggest_offer(&search.suggestion, each);
            buffer_format(&known, "%s%s", known.size ? ", " : "", each);
            if (!name || (is_exact ? strcmp(each, name) == 0 : is_made_from(each, name))) {
                search.entry = op;
                search.matches++;
            }
        }
    }
    search.known = arena_string(arena, known.size ? known.data : "none");
    buffer_free(&known);
    return search;
}

bool builder_find_entry(struct subject *subject, struct subject_launch *launch, const char *name,
                        struct error *error) {
    const struct ir_module *module = subject->modules.items[launch->module];
    struct entry_search search = builder_search_entries(&subject->arena, module, name);
    if (search.matches == 0 && name) {
        return error_set(error, ERROR_INPUT, "%s has no entry '%s' (it has: %s)%s",
                         file_name(module->path), name, search.known, search.suggestion.text);
    }
    if (search.matches != 1) {
        return error_set(error, ERROR_INPUT,
                         "'entry' must name one of the entries of %s (it has: %s)",
                         file_name(module->path), search.known);
    }
    launch->entry = arena_string(&subject->arena, ir_string(search.entry, IR_ATTR_NAME).data);
    launch->is_triton = triton_produced(module);
    return true;
}

void builder_pass(struct subject *subject, struct subject_launch *launch,
                  struct subject_operand operand, bool is_cutile) {
    LIST_ADD(&subject->arena, launch->operands, operand);
    const struct subject_buffer *buffer =
        operand.is_pointer ? &subject->buffers.items[operand.buffer] : NULL;
    for (int i = 0; buffer && is_cutile && !buffer->is_flat && i < 2 * buffer->rank; i++) {
        bool is_stride = i >= buffer->rank;
        int axis = i % buffer->rank;
        struct subject_operand extent = {
            .value = is_stride ? buffer->strides[axis] : buffer->shape[axis],
            .format = any_integer,
            .name = arena_format(&subject->arena, "%s.%s[%d]", buffer->name,
                                 is_stride ? "strides" : "shape", axis),
        };
        LIST_ADD(&subject->arena, launch->operands, extent);
    }
}

static bool fits(const struct subject_operand *operand, const struct ir_type *type) {
    enum format given = operand->format;
    if (type->kind != IR_TYPE_TILE || type->rank != 0 || type->is_pointer != operand->is_pointer) {
        return false;
    }
    if (given == BUILDER_ANY_NUMBER || given == any_integer) {
        return given == BUILDER_ANY_NUMBER || !format_is_float(type->format);
    }
    bool lies_in_bytes = given == FORMAT_I1 || (operand->is_pointer && format_bits(given) == 4);
    return given == type->format || (lies_in_bytes && type->format == FORMAT_I8);
}

static bool refuse_operands(const struct subject_launch *launch, MlirBlock body, size_t first_wrong,
                            struct error *error) {
    struct buffer lists = {0};
    buffer_text(&lists, "  the case gives:  (");
    for (size_t i = 0; i < launch->operands.count; i++) {
        const struct subject_operand *operand = &launch->operands.items[i];
        buffer_format(&lists, "%s%s", i ? ", " : "", operand->name);
        if (operand->format < FORMAT_COUNT) {
            buffer_format(&lists, operand->is_pointer ? ": ptr<%s>" : ": %s",
                          format_name(operand->format));
        }
    }
    buffer_text(&lists, ")\n  the entry takes: (");
    for (int i = 0; i < ir_argument_count(body); i++) {
        const struct ir_type *type = ir_type_of(ir_argument(body, i));
        bool is_scalar = type->kind == IR_TYPE_TILE && type->rank == 0;
        buffer_text(&lists, i ? ", " : "");
        buffer_format(&lists, is_scalar && type->is_pointer ? "ptr<%s>" : "%s",
                      is_scalar ? format_name(type->format) : type->spelling);
    }
    buffer_text(&lists, ")");
    error_set(error, ERROR_INPUT, "the args do not match the entry '%s', from parameter %zu on\n%s",
              launch->entry, first_wrong + 1, lists.data);
    buffer_free(&lists);
    return false;
}

bool builder_add_launch(struct subject *subject, struct subject_launch *launch,
                        struct error *error) {
    MlirOperation entry =
        ir_module_find(subject->modules.items[launch->module], IR_ENTRY, launch->entry);
    MlirBlock body = ir_body(entry, 0);
    size_t given = launch->operands.count;
    size_t taken = (size_t)ir_argument_count(body);
    size_t matched = 0;
    while (matched < given && matched < taken &&
           fits(&launch->operands.items[matched], ir_type_of(ir_argument(body, (int)matched)))) {
        matched++;
    }
    if (matched < given || matched < taken) {
        return refuse_operands(launch, body, matched, error);
    }
    for (size_t i = 0; i < given; i++) {
        struct subject_operand *operand = &launch->operands.items[i];
        operand->format = ir_type_of(ir_argument(body, (int)i))->format;
        operand->is_unsigned |= operand->format == FORMAT_I1;
    }
    constraints_collect(&subject->arena, launch, entry);
    LIST_ADD(&subject->arena, subject->launches, *launch);
    return true;
}
