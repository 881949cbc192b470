// Builds the tree by recursive descent over libyaml's events. An alias shares its target's nodes,
// but counts against the limits as if it were written out, so that a small file of nested aliases
// cannot make the reader do unbounded work.
#include "case/yaml/document.h"

#include "base/buffer.h"
#include "base/character.h"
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
    yaml_mark_t last_start; // of the last node that was read
    size_t weight;
    int deepest;
    LIST(struct anchor) anchors;
    struct map anchor_names; // to the latest of that name
};

// The length of the byte order mark that starts the text, or 0.
static size_t mark_length(const char *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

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

// Names the character at the fault, if an excerpt cannot show it. Failing that, it names one that
// libyaml took for part of a word since the last node, as it does a no-break space after a colon.
static void blame_character(const struct parser *parser, yaml_mark_t fault, struct buffer *note) {
    struct parser cursor = {
        .text = arena_substring(parser->arena, parser->size ? parser->text : "", parser->size),
        .size = parser->size,
        .offset = mark_length(parser->text, parser->size)};
    struct parser at_fault = cursor;
    size_t offset = offset_of(&at_fault, fault);
    if (offset < cursor.size && !break_length(&at_fault) &&
        *character_name(cursor.text + offset).text) {
        buffer_format(note, "; there is %s here", character_name(cursor.text + offset).text);
        return;
    }
    offset_of(&cursor, (yaml_mark_t){.line = parser->last_start.line});
    for (bool in_comment = false; cursor.offset < cursor.size && cursor.line <= fault.line;
         step(&cursor)) {
        const char *at = cursor.text + cursor.offset;
        in_comment = (in_comment && cursor.column > 0) ||
                     (*at == '#' && (cursor.column == 0 || at[-1] == ' '));
        if (!in_comment && *at != '\t' && character_find_disguised(at, 1)) {
            buffer_format(note, "; there is %s at line %zu, column %zu", character_name(at).text,
                          cursor.line + 1, cursor.column + 1);
            return;
        }
    }
}

static bool next_event(struct parser *parser) {
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event)) {
        return true;
    }
    const yaml_parser_t *yaml = &parser->yaml;
    yaml_mark_t mark = yaml->problem_mark;
    if (yaml->error == YAML_READER_ERROR) {
        size_t offset = mark_length(parser->text, parser->size) + yaml->problem_offset;
        while (parser->offset < parser->size && parser->offset < offset) {
            step(parser);
        }
        mark = (yaml_mark_t){.line = parser->line, .column = parser->column};
    }
    struct buffer note = {0};
    blame_character(parser, mark, &note);
    error_at(parser->error, parser->path, (int)mark.line + 1, (int)mark.column + 1,
             "bad YAML: %s%s%s%s", yaml->problem ? yaml->problem : "out of memory",
             yaml->context ? " " : "", yaml->context ? yaml->context : "", buffer_string(&note));
    buffer_free(&note);
    return false;
}

#define FAIL(parser, node, ...)                                                                    \
    error_at((parser)->error, (parser)->path, (node)->line, (node)->column, __VA_ARGS__)

static bool refuse(struct parser *parser, const struct node *node, const char *what, int limit) {
    return FAIL(parser, node, "the file is past the limit of %d %s", limit, what);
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

static bool read_alias(struct parser *parser, struct node *node, int depth) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    uint64_t index;
    if (!map_find(&parser->anchor_names, hash_text(name).low, &index)) {
        return FAIL(parser, node, "no anchor '&%s' ends before this alias", name);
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
    return strlen(node->text) == length || FAIL(parser, node, "text holds a NUL");
}

static bool read_node(struct parser *parser, struct node *node, int depth);

static bool read_key(struct parser *parser, struct node *item, struct map *seen, int depth) {
    struct node *key = ARENA_NEW(parser->arena, struct node, 1);
    item->key = key;
    return read_node(parser, key, depth) &&
           (key->kind == NODE_SCALAR || FAIL(parser, key, "a key must be plain text")) &&
           (map_add(seen, hash_text(key->text).low) ||
            FAIL(parser, key, "the key '%s' is given twice", key->text)) &&
           next_event(parser);
}

static bool read_items(struct parser *parser, struct node *node, int depth) {
    struct map seen = {0};
    bool ok = next_event(parser);
    while (ok && parser->event.type != YAML_SEQUENCE_END_EVENT &&
           parser->event.type != YAML_MAPPING_END_EVENT) {
        struct node *item =
            LIST_ADD(parser->arena, node->items, ARENA_NEW(parser->arena, struct node, 1));
        ok = (node->kind == NODE_LIST || read_key(parser, item, &seen, depth)) &&
             read_node(parser, item, depth) && next_event(parser);
        node->end = item->end;
    }
    map_free(&seen);
    if (ok && node->is_inline) {
        node->end = offset_of(parser, parser->event.end_mark);
    }
    return ok;
}

// Reads the node that starts with the current event, and stops at the node's last event.
static bool read_node(struct parser *parser, struct node *node, int depth) {
    const yaml_event_t *event = &parser->event;
    parser->last_start = event->start_mark;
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
            return read_alias(parser, node, depth);
        }
        anchor = event->data.scalar.anchor;
    }
    // The event does not outlive the node's items, so the anchor's name is hashed now.
    bool is_anchored = anchor;
    uint64_t name = anchor ? hash_text((const char *)anchor).low : 0;
    size_t weight_before = parser->weight;
    int deepest_before = parser->deepest;
    parser->deepest = depth;
    size_t length = node->kind == NODE_SCALAR ? event->data.scalar.length : 0;
    if (!count(parser, node, 1 + length / DOCUMENT_NODE_BYTES, depth) ||
        !(node->kind == NODE_SCALAR ? read_scalar(parser, node)
                                    : read_items(parser, node, depth + 1))) {
        return false;
    }
    struct anchor named = {node, parser->weight - weight_before, parser->deepest - depth};
    parser->deepest = deepest_before > parser->deepest ? deepest_before : parser->deepest;
    if (is_anchored) {
        map_put(&parser->anchor_names, name, parser->anchors.count);
        LIST_ADD(parser->arena, parser->anchors, named);
    }
    return parser->anchors.count <= DOCUMENT_MAX_ANCHORS ||
           refuse(parser, node, "anchors", DOCUMENT_MAX_ANCHORS);
}

// Passes over one event that frames a document, to the event after it.
static bool pass_frame(struct parser *parser) {
    return next_event(parser) ? next_event(parser) : false;
}

static bool read_document(struct parser *parser, struct node *root) {
    if (!pass_frame(parser)) {
        return false;
    }
    if (parser->event.type == YAML_STREAM_END_EVENT) {
        return error_at(parser->error, parser->path, 1, 1, "the file is empty");
    }
    return next_event(parser) && read_node(parser, root, 1) && pass_frame(parser) &&
           (parser->event.type == YAML_STREAM_END_EVENT ||
            error_at(parser->error, parser->path, (int)parser->event.start_mark.line + 1, 1,
                     "a file holds one YAML document, and a second starts here"));
}

// libyaml takes quadratic time over %TAG directives, so their number is limited before it starts.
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
    size_t mark = mark_length(text, size);
    struct parser parser = {
        .arena = arena, .path = path, .text = text, .size = size, .error = error, .offset = mark};
    REQUIRE(yaml_parser_initialize(&parser.yaml));
    yaml_parser_set_encoding(&parser.yaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)(size ? text + mark : ""),
                                 size - mark);
    struct node *root = ARENA_NEW(arena, struct node, 1);
    bool ok = (size <= DOCUMENT_MAX_BYTES || refuse(&parser, root, "bytes", DOCUMENT_MAX_BYTES)) &&
              (size == 0 || has_few_tags(text, size) ||
               refuse(&parser, root, "%TAG directives", DOCUMENT_MAX_TAGS)) &&
              read_document(&parser, root);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    map_free(&parser.anchor_names);
    return ok ? root : NULL;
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
