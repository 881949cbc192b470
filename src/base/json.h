// What Jansson leaves to its caller. Each function returns a new reference.
#pragma once

#include "base/buffer.h"

#include <jansson.h>

// JSON's null for NULL. Bytes that are not UTF-8 become U+FFFD.
json_t *json_from_text(const char *text);

// JSON has no infinity, so that and NaN become null.
json_t *json_from_double(double number);

// Appends the document and a newline, and releases the reference. `flags` are Jansson's.
void json_append_document(struct buffer *text, json_t *document, size_t flags);
