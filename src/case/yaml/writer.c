#include "case/yaml/writer.h"

#include "base/json.h"

#include <string.h>

static bool may_stand_bare(const struct node *scalar, enum writer_dialect dialect) {
    if (!scalar->is_plain || scalar->text[0] == '\0') {
        return false;
    }
    if (dialect == WRITER_YAML) {
        return !strpbrk(scalar->text, ",[]{}:#?\n");
    }
    json_t *value = json_loads(scalar->text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    json_decref(value);
    return value;
}

// A JSON string is also a YAML one.
static void write_quoted(struct buffer *text, const char *string) {
    json_append_document(text, json_from_text(string), JSON_ENCODE_ANY);
    buffer_truncate(text, text->size - 1);
}

static void write_node(struct buffer *text, const struct node *node, enum writer_dialect dialect) {
    if (node->kind == NODE_SCALAR) {
        if (may_stand_bare(node, dialect)) {
            buffer_text(text, node->text);
        } else {
            write_quoted(text, node->text);
        }
        return;
    }
    buffer_byte(text, node->kind == NODE_MAP ? '{' : '[');
    for (size_t i = 0; i < node->items.count; i++) {
        const struct node *item = node->items.items[i];
        buffer_text(text, i ? ", " : "");
        if (node->kind == NODE_MAP) {
            struct node key = *item->key;
            key.is_plain &= dialect == WRITER_YAML;
            write_node(text, &key, dialect);
            buffer_text(text, ": ");
        }
        write_node(text, item, dialect);
    }
    buffer_byte(text, node->kind == NODE_MAP ? '}' : ']');
}

const char *writer_line(struct arena *arena, const struct node *node, enum writer_dialect dialect) {
    struct buffer text = {0};
    write_node(&text, node, dialect);
    const char *copy = arena_string(arena, buffer_string(&text));
    buffer_free(&text);
    return copy;
}
