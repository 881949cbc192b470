// Builds the tree by recursive descent over libyaml's events. An alias shares its target's nodes,
// but counts against the limits as if it were written out, so that a small file of nested aliases
// cannot make the reader do unbounded work.
#include "case/yaml/document.h"

#include "base/die.h"
#include "base/hash.h"
#include "base/map.h"

#include <string.h>
#include <yaml.h>

struct anchor {
    const struct node *node;
    size_t weight; // its nodes, with aliases written out
    int height;    // the levels below it
};

struct parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    struct arena *arena;
    const char *path;
    const char *text;
    size_t size;
    struct error *error;
    // libyaml gives places in characters. This cursor follows it through the text, to give bytes.
    size_t offset;
    size_t line;
    size_t column;
    size_t weight;
    int deepest;
    LIST(struct anchor) anchors;
    struct map anchor_names; // to the latest of that name
};

// The length of the line break at `offset`, or 0.
static size_t break_length(const struct parser *parser) {
    static const char *const breaks[] = {"\r\n",     "\n",           "\r",
                                         "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    const char *here = parser->text + parser->offset;
    for (size_t i = 0; i < COUNT_OF(breaks) && (*here < ' ' || *here > '~'); i++) {
        size_t length = strlen(breaks[i]);
        if (length <= parser->size - parser->offset && memcmp(here, breaks[i], length) == 0) {
            return length;
        }
    }
    return 0;
}

static void step(struct parser *parser) {
    size_t length = break_length(parser);
    if (length > 0) {
        parser->offset += length;
        parser->line++;
        parser->column = 0;
        return;
    }
    do {
        parser->offset++;
    } while (parser->offset < parser->size && (parser->text[parser->offset] & 0xc0) == 0x80);
    parser->column++;
}

static size_t offset_of(struct parser *parser, yaml_mark_t mark) {
    while (
        parser->offset < parser->size &&
        (parser->line < mark.line || (parser->line == mark.line && parser->column < mark.column))) {
        step(parser);
    }
    return parser->offset;
}

static bool next_event(struct parser *parser) {
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event)) {
        return true;
    }
    const yaml_parser_t *yaml = &parser->yaml;
    yaml_mark_t mark = yaml->problem_mark;
    if (yaml->error == YAML_READER_ERROR) {
        while (parser->offset < parser->size && parser->offset < yaml->problem_offset) {
            step(parser);
        }
        mark = (yaml_mark_t){.line = parser->line, .column = parser->column};
    }
    return error_at(parser->error, parser->path, (int)mark.line + 1, (int)mark.column + 1,
                    "bad YAML: %s%s%s", yaml->problem ? yaml->problem : "out of memory",
                    yaml->context ? " " : "", yaml->context ? yaml->context : "");
}

static bool refuse(struct parser *parser, const struct node *node, const char *what, int limit) {
    return error_at(parser->error, parser->path, node->line, node->column,
                    "the file is past the limit of %d %s", limit, what);
}

static bool count(struct parser *parser, const struct node *node, size_t weight, int depth) {
    parser->weight += weight;
    parser->deepest = depth > parser->deepest ? depth : parser->deepest;
    if (depth > DOCUMENT_MAX_DEPTH) {
        return refuse(parser, node, "levels of nesting", DOCUMENT_MAX_DEPTH);
    }
    return parser->weight <= DOCUMENT_MAX_NODES ||
           refuse(parser, node, "nodes, with aliases written out", DOCUMENT_MAX_NODES);
}

static uint64_t hash_text(const char *text) {
    return hash_bytes(text, strlen(text)).low;
}

static bool read_alias(struct parser *parser, struct node *node, int depth) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    uint64_t index;
    if (!map_find(&parser->anchor_names, hash_text(name), &index)) {
        return error_at(parser->error, parser->path, node->line, node->column,
                        "no anchor '&%s' ends before this alias", name);
    }
    const struct anchor *anchor = &parser->anchors.items[index];
    node->kind = anchor->node->kind;
    node->is_plain = anchor->node->is_plain;
    node->text = anchor->node->text;
    node->items = anchor->node->items;
    return count(parser, node, anchor->weight, depth + anchor->height);
}

static bool read_scalar(struct parser *parser, struct node *node) {
    const char *text = (const char *)parser->event.data.scalar.value;
    size_t length = parser->event.data.scalar.length;
    node->text = arena_substring(parser->arena, text, length);
    node->is_plain = parser->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return strlen(node->text) == length ||
           error_at(parser->error, parser->path, node->line, node->column, "text holds a NUL");
}

static struct node *read_node(struct parser *parser, int depth);

static bool check_key(struct parser *parser, const struct node *key, struct map *seen) {
    if (key->kind != NODE_SCALAR) {
        return error_at(parser->error, parser->path, key->line, key->column,
                        "a key must be plain text");
    }
    return map_add(seen, hash_text(key->text)) ||
           error_at(parser->error, parser->path, key->line, key->column,
                    "the key '%s' is given twice", key->text);
}

static bool read_items(struct parser *parser, struct node *node, int depth) {
    struct map seen = {0};
    bool ok = next_event(parser);
    while (ok && parser->event.type != YAML_SEQUENCE_END_EVENT &&
           parser->event.type != YAML_MAPPING_END_EVENT) {
        const struct node *key = node->kind == NODE_MAP ? read_node(parser, depth) : NULL;
        ok =
            node->kind == NODE_LIST || (key && check_key(parser, key, &seen) && next_event(parser));
        struct node *item = ok ? read_node(parser, depth) : NULL;
        ok = item && next_event(parser);
        if (ok) {
            item->key = key;
            node->end = item->end;
            LIST_ADD(parser->arena, node->items, item);
        }
    }
    map_free(&seen);
    if (ok && node->is_inline) {
        node->end = offset_of(parser, parser->event.end_mark);
    }
    return ok;
}

// The node that starts with the current event, which is left at its last.
static struct node *read_node(struct parser *parser, int depth) {
    const yaml_event_t *event = &parser->event;
    struct node *node = ARENA_NEW(parser->arena, struct node, 1);
    node->line = (int)event->start_mark.line + 1;
    node->column = (int)event->start_mark.column + 1;
    node->begin = offset_of(parser, event->start_mark);
    const yaml_char_t *anchor = NULL;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        node->kind = NODE_LIST;
        node->is_inline = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        anchor = event->data.sequence_start.anchor;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        node->kind = NODE_MAP;
        node->is_inline = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        anchor = event->data.mapping_start.anchor;
    } else {
        node->end = offset_of(parser, event->end_mark);
        if (event->type == YAML_ALIAS_EVENT) {
            return read_alias(parser, node, depth) ? node : NULL;
        }
        anchor = event->data.scalar.anchor;
    }
    // The event does not outlive the node's items, so the anchor's name is hashed now.
    bool is_anchored = anchor;
    uint64_t name = anchor ? hash_text((const char *)anchor) : 0;
    size_t weight_before = parser->weight;
    int deepest_before = parser->deepest;
    parser->deepest = depth;
    size_t length = node->kind == NODE_SCALAR ? event->data.scalar.length : 0;
    if (!count(parser, node, 1 + length / DOCUMENT_NODE_BYTES, depth) ||
        !(node->kind == NODE_SCALAR ? read_scalar(parser, node)
                                    : read_items(parser, node, depth + 1))) {
        return NULL;
    }
    struct anchor named = {node, parser->weight - weight_before, parser->deepest - depth};
    parser->deepest = deepest_before > parser->deepest ? deepest_before : parser->deepest;
    if (is_anchored && parser->anchors.count == DOCUMENT_MAX_ANCHORS) {
        refuse(parser, node, "anchors", DOCUMENT_MAX_ANCHORS);
        return NULL;
    }
    if (is_anchored) {
        map_put(&parser->anchor_names, name, parser->anchors.count);
        LIST_ADD(parser->arena, parser->anchors, named);
    }
    return node;
}

// Passes over one event that frames a document, to the event after it.
static bool pass_frame(struct parser *parser) {
    return next_event(parser) ? next_event(parser) : false;
}

static const struct node *read_document(struct parser *parser) {
    if (!pass_frame(parser)) {
        return NULL;
    }
    if (parser->event.type == YAML_STREAM_END_EVENT) {
        error_at(parser->error, parser->path, 1, 1, "the file is empty");
        return NULL;
    }
    const struct node *root = next_event(parser) ? read_node(parser, 1) : NULL;
    if (!root || !pass_frame(parser)) {
        return NULL;
    }
    if (parser->event.type != YAML_STREAM_END_EVENT) {
        error_at(parser->error, parser->path, (int)parser->event.start_mark.line + 1, 1,
                 "a file holds one YAML document, and a second starts here");
        return NULL;
    }
    return root;
}

// libyaml compares each of these directives with all before it.
static bool has_few_tags(const char *text, size_t size) {
    static const char directive[] = "%TAG";
    const char *end = text + size;
    for (int count = 0; count <= DOCUMENT_MAX_TAGS; count++) {
        text = memmem(text, (size_t)(end - text), directive, strlen(directive));
        if (!text) {
            return true;
        }
        text++;
    }
    return false;
}

const struct node *document_parse(struct arena *arena, const char *path, const char *text,
                                  size_t size, struct error *error) {
    if (size > DOCUMENT_MAX_BYTES) {
        error_at(error, path, 0, 0, "the file is past the limit of %d bytes", DOCUMENT_MAX_BYTES);
        return NULL;
    }
    if (size > 0 && !has_few_tags(text, size)) {
        error_at(error, path, 0, 0, "the file is past the limit of %d %%TAG directives",
                 DOCUMENT_MAX_TAGS);
        return NULL;
    }
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    struct parser parser = {
        .arena = arena, .path = path, .text = text, .size = size, .error = error, .offset = mark};
    REQUIRE(yaml_parser_initialize(&parser.yaml));
    yaml_parser_set_encoding(&parser.yaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)(size ? text + mark : ""),
                                 size - mark);
    const struct node *root = read_document(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    map_free(&parser.anchor_names);
    return root;
}

const struct node *node_find(const struct node *map, const char *key) {
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->items.count; i++) {
        if (strcmp(map->items.items[i]->key->text, key) == 0) {
            return map->items.items[i];
        }
    }
    return NULL;
}

bool node_is_null(const struct node *node) {
    return !node || (node->is_plain && (node->text[0] == '\0' || strcmp(node->text, "~") == 0 ||
                                        strcmp(node->text, "null") == 0));
}
