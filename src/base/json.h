// What Jansson leaves to its caller. A `json_t *` that is returned is a new reference.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/list.h"

#include <jansson.h>

// JSON's null for NULL. Bytes that are not UTF-8 become U+FFFD.
json_t *json_from_text(const char *text);

// JSON has no infinity, so that and NaN become null.
json_t *json_from_double(double number);

json_t *json_from_names(const name_list *names);

void json_set_text(json_t *object, const char *key, const char *text);
// Sets nothing for NULL.
void json_set_text_if_any(json_t *object, const char *key, const char *text);
void json_set_count(json_t *object, const char *key, size_t count);

// Sets a new, empty array, and returns it for the caller to fill. The object owns it.
json_t *json_set_array(json_t *object, const char *key);

// The string under that key, or "" if there is none.
const char *json_get_text(const json_t *object, const char *key);

// A file that holds one JSON object, whose "version" is that one. The caller releases it.
json_t *json_read_file(const char *path, int version, struct error *error);

// Appends the document and a newline, and releases the reference. `flags` are Jansson's.
void json_append_document(struct buffer *text, json_t *document, size_t flags);
