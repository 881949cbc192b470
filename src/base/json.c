#include "base/json.h"

#include "base/die.h"
#include "base/file.h"
#include "base/utf8.h"

#include <math.h>
#include <string.h>

enum {
    LARGEST_FILE = 1 << 30,
};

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

json_t *json_from_names(const name_list *names) {
    json_t *array = json_array();
    LIST_EACH (name, *names) {
        json_array_append_new(array, json_from_text(*name));
    }
    return array;
}

void json_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_from_text(text));
}

void json_set_text_if_any(json_t *object, const char *key, const char *text) {
    if (text) {
        json_set_text(object, key, text);
    }
}

void json_set_count(json_t *object, const char *key, size_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

json_t *json_set_array(json_t *object, const char *key) {
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

const char *json_get_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *json_read_file(const char *path, int version, struct error *error) {
    struct buffer text = {0};
    json_t *accepted = NULL;
    if (file_read(path, LARGEST_FILE, &text, error)) {
        size_t mark = strncmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        json_error_t syntax;
        json_t *document =
            json_loadb(text.data + mark, text.size - mark, JSON_REJECT_DUPLICATES, &syntax);
        if (!json_is_object(document)) {
            error_at(error, path, document ? 1 : syntax.line, document ? 1 : syntax.column, "%s",
                     document ? "expected a JSON object" : syntax.text);
        } else if (json_integer_value(json_object_get(document, "version")) != version) {
            error_at(error, path, 1, 0, "this release reads version %d only", version);
        } else {
            accepted = json_incref(document);
        }
        json_decref(document);
    }
    buffer_free(&text);
    return accepted;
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
