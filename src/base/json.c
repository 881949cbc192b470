#include "base/json.h"

#include "base/die.h"
#include "base/utf8.h"

#include <math.h>

json_t *json_from_text(const char *text) {
    json_t *value = text ? json_string(text) : json_null();
    if (!value) {
        struct buffer valid = {0};
        while (*text) {
            utf8_append(&valid, utf8_next(&text));
        }
        value = json_string(buffer_string(&valid));
        buffer_free(&valid);
    }
    return value;
}

json_t *json_from_double(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static int append_chunk(const char *bytes, size_t size, void *text) {
    buffer_append(text, bytes, size);
    return 0;
}

void json_append_document(struct buffer *text, json_t *document, size_t flags) {
    REQUIRE(json_dump_callback(document, append_chunk, text, flags) == 0);
    buffer_byte(text, '\n');
    json_decref(document);
}
