#include "ir/verify_rules.h"

#include "base/buffer.h"

bool verify_fail(const struct subject *subject, const char *format, ...) {
    const struct ir_location *location = ir_location_of(subject->op);
    va_list arguments;
    va_start(arguments, format);
    if (location && *location->file && location->line < INT32_MAX && location->column < INT32_MAX) {
        // Debug information counts columns from 0.
        int column = (int)location->column + (location->scope != NULL);
        error_at_list(subject->error, location->file, (int)location->line, column, format,
                      arguments);
    } else {
        error_at_list(subject->error, subject->module->path, 0, 0, format, arguments);
    }
    va_end(arguments);
    return error_prefix(subject->error, "invalid '%s': ", ir_op_table[subject->opcode].mnemonic);
}

// Adds one of a list that reads "a, b or c". `rest` has a bit for each that is still to come.
static void list_choice(struct buffer *text, const char *word, unsigned rest) {
    const char *separator = rest ? ", " : " or ";
    buffer_format(text, "%s%s", text->size ? separator : "", word);
}

bool verify_tile(const struct subject *subject, const char *what, const struct ir_type *type,
                 unsigned elements) {
    if (!type || (type->kind == IR_TYPE_TILE &&
                  elements & (type->is_pointer ? POINTERS : 1u << type->format))) {
        return true;
    }
    struct buffer choices = {0};
    for (enum format format = 0; format <= FORMAT_COUNT && elements != ANY_ELEMENT; format++) {
        if (elements >> format & 1) {
            list_choice(&choices, format == FORMAT_COUNT ? "pointers" : format_name(format),
                        elements >> format >> 1);
        }
    }
    verify_fail(subject, "the %s must be a tile%s%s, not a %s", what, choices.size ? " of " : "",
                buffer_string(&choices), type->spelling);
    buffer_free(&choices);
    return false;
}

bool verify_scalar(const struct subject *subject, const char *what, const struct ir_type *type,
                   unsigned elements) {
    return verify_tile(subject, what, type, elements) &&
           (!type || type->rank == 0 ||
            verify_fail(subject, "the %s must be a scalar, not a %s", what, type->spelling));
}

bool verify_same(const struct subject *subject, const char *what, const struct ir_type *type,
                 const struct ir_type *wanted) {
    return !type || type == wanted ||
           verify_fail(subject, "the %s must be a %s, not a %s", what, wanted->spelling,
                       type->spelling);
}

bool verify_is_token(const struct subject *subject, const char *what, const struct ir_type *type) {
    return !type || type->kind == IR_TYPE_TOKEN ||
           verify_fail(subject, "the %s must be a token, not a %s", what, type->spelling);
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
    int count = 0;
    while (info->words[count]) {
        count++;
    }
    if (number < 0 || number >= count) {
        return verify_fail(subject, "its %s has no such value", info->name);
    }
    if (choices >> number & 1) {
        return true;
    }
    struct buffer allowed = {0};
    choices &= (1u << count) - 1;
    for (int i = 0; i < count; i++) {
        if (choices >> i & 1) {
            list_choice(&allowed, info->words[i], choices >> i >> 1);
        }
    }
    verify_fail(subject, "its %s must be %s here, not %s", info->name, buffer_string(&allowed),
                info->words[number]);
    buffer_free(&allowed);
    return false;
}

bool verify_count(const struct subject *subject, const char *what, int count, int wanted) {
    return count == wanted ||
           verify_fail(subject, "the number of %s must be %d, not %d", what, wanted, count);
}
