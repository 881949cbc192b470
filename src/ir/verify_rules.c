#include "ir/verify_rules.h"

bool verify_locate(const struct ir_module *module, MlirOperation op, struct error *error) {
    const struct ir_location *location = ir_location_of(op);
    if (location && *location->file && location->line < INT32_MAX && location->column < INT32_MAX) {
        // Debug information counts columns from 0.
        int column = (int)location->column + (location->scope != NULL);
        return error_locate(error, location->file, (int)location->line, column);
    }
    return error_locate(error, module->path, 0, 0);
}

bool verify_fail(const struct subject *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_at_list(subject->error, NULL, 0, 0, format, arguments);
    va_end(arguments);
    verify_locate(subject->module, subject->op, subject->error);
    return error_prefix(subject->error, "invalid '%s': ", ir_op_table[subject->opcode].mnemonic);
}

bool verify_tile(const struct subject *subject, const char *what, const struct ir_type *type,
                 unsigned elements) {
    if (!type || (type->kind == IR_TYPE_TILE &&
                  elements & (type->is_pointer ? POINTERS : 1u << type->format))) {
        return true;
    }
    const char *names[FORMAT_COUNT + 2] = {[FORMAT_COUNT] = "pointers"};
    for (enum format format = 0; format < FORMAT_COUNT; format++) {
        names[format] = format_name(format);
    }
    struct buffer choices = {0};
    ir_list_choices(&choices, names, elements == ANY_ELEMENT ? 0 : elements);
    verify_fail(subject, "the %s must be a tile%s%s, not a %s", what, choices.size ? " of " : "",
                buffer_string(&choices), type->spelling);
    buffer_free(&choices);
    return false;
}

bool verify_scalar(const struct subject *subject, const char *what, const struct ir_type *type,
                   unsigned elements) {
    return verify_tile(subject, what, type, elements) &&
           (!type || verify_kind(subject, what, type, type->rank == 0, "scalar"));
}

bool verify_kind(const struct subject *subject, const char *what, const struct ir_type *type,
                 bool is_right, const char *wanted) {
    return is_right ||
           verify_fail(subject, "the %s must be a %s, not a %s", what, wanted, type->spelling);
}

bool verify_same(const struct subject *subject, const char *what, const struct ir_type *type,
                 const struct ir_type *wanted) {
    return !type || verify_kind(subject, what, type, type == wanted, wanted->spelling);
}

bool verify_is_token(const struct subject *subject, const char *what, const struct ir_type *type) {
    return !type || verify_kind(subject, what, type, type->kind == IR_TYPE_TOKEN, "token");
}

bool verify_shaped(const struct subject *subject, const char *what, const struct ir_type *type,
                   unsigned elements, const struct ir_type *like) {
    return verify_tile(subject, what, type, elements) &&
           (!type ||
            (type->rank == like->rank &&
             memcmp(type->shape, like->shape, sizeof type->shape) == 0) ||
            verify_fail(subject, "the %s, a %s, must have the shape of a %s", what, type->spelling,
                        like->spelling));
}

bool verify_choice(const struct subject *subject, enum ir_attr attr, unsigned choices) {
    const struct ir_attr_info *info = &ir_attr_table[attr];
    int64_t number = ir_number(subject->op, attr);
    if (number < 0 || number >= info->word_count) {
        return verify_fail(subject, "its %s has no such value", info->name);
    }
    if (choices >> number & 1) {
        return true;
    }
    struct buffer allowed = {0};
    ir_list_choices(&allowed, info->words, choices & ((1u << info->word_count) - 1));
    verify_fail(subject, "its %s must be %s here, not %s", info->name, buffer_string(&allowed),
                info->words[number]);
    buffer_free(&allowed);
    return false;
}

bool verify_count(const struct subject *subject, const char *what, int count, int wanted) {
    return count == wanted ||
           verify_fail(subject, "the number of %s must be %d, not %d", what, wanted, count);
}
