#include "verify/claims.h"

#include <fnmatch.h>

void claims_refute(struct case_claims *claims, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(&claims->arena, format, arguments);
    va_end(arguments);
    LIST_ADD(&claims->arena, claims->differences, text);
}

static const char *word_at(const struct scope *scope, size_t position) {
    return json_string_value(json_array_get(scope->options, position));
}

const char *claims_next_option(const struct scope *scope, const char *option, size_t *position) {
    while (word_at(scope, *position)) {
        if (strcmp(word_at(scope, (*position)++), option) == 0) {
            return word_at(scope, (*position)++);
        }
    }
    return NULL;
}

bool claims_allow(const struct scope *scope, const char *option, const char *text, bool is_glob) {
    size_t position = 0;
    const char *value = claims_next_option(scope, option, &position);
    bool allows = !value;
    for (; value; value = claims_next_option(scope, option, &position)) {
        allows |= (is_glob ? fnmatch(value, text, 0) : strcmp(value, text)) == 0;
    }
    return allows;
}
