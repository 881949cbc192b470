#include "verify/claims.h"

#include "base/file.h"

#include <fnmatch.h>

void claims_doubt(struct case_claims *claims, enum doubt doubt, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct difference difference = {claims->scope->is_of_another_build ? doubt : DOUBT_NONE,
                                    arena_format_list(&claims->arena, format, arguments)};
    va_end(arguments);
    LIST_ADD(&claims->arena, claims->differences, difference);
}

const json_t *claims_find(const json_t *object, const char *list, const char *field,
                          const char *text) {
    const json_t *item;
    CLAIMS_EACH (item, object, list) {
        const char *own = json_string_value(field ? json_object_get(item, field) : item);
        if (own && text && strcmp(own, text) == 0) {
            break;
        }
    }
    return item;
}

bool claims_say_hash_of(const json_t *object, const char *key, const char *path) {
    struct hash hash;
    return file_hash(path, &hash, &(struct error){0}) &&
           claims_say(object, key, hash_hex(hash).text);
}

bool claims_allow(const name_list *values, const char *text, bool is_glob) {
    bool allows = values->count == 0;
    for (size_t i = 0; i < values->count; i++) {
        const char *value = values->items[i];
        allows |= (is_glob ? fnmatch(value, text, 0) : strcmp(value, text)) == 0;
    }
    return allows;
}
