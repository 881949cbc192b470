// An input is first turned into the tree of nodes that the reader would see, and the tree is then
// printed. A generator that came from a case file brings its own nodes, and so keeps its spelling.
#include "case/yaml/writer.h"

#include "base/json.h"
#include "case/yaml/reader.h"

enum {
    WIDEST_LINE = 100,
};

// A scalar if it has text. `key` is NULL for an item of a list.
static struct node *add_node(struct arena *arena, struct node *parent, const char *key,
                             enum node_kind kind, const char *text) {
    struct node key_node = {.is_plain = true, .text = key};
    struct node node = {.kind = kind, .is_plain = text, .text = arena_string(arena, text)};
    node.key = key ? arena_copy(arena, &key_node, sizeof key_node) : NULL;
    return LIST_ADD(arena, parent->items, arena_copy(arena, &node, sizeof node));
}

static void describe_generator(struct arena *arena, const struct generator *generator,
                               struct node *map) {
    if (generator->written) {
        map->items = generator->written->items;
        return;
    }
    const char *source = generator_keys[generator->kind];
    bool is_list = generator->kind != GENERATOR_CONSTANT;
    struct node *parent = is_list ? add_node(arena, map, source, NODE_LIST, NULL) : map;
    LIST_EACH (operand, generator->operands) {
        add_node(arena, parent, is_list ? NULL : source, NODE_SCALAR,
                 number_text((*operand)->number).text);
    }
    if (generator->step) {
        add_node(arena, map, "step", NODE_SCALAR, number_text(generator->step->number).text);
    }
    if (generator->order) {
        add_node(arena, map, "sorted", NODE_SCALAR,
                 order_words[generator->order - ORDER_ASCENDING]);
    }
    if (generator->repeats_half) {
        add_node(arena, map, "repeat-half", NODE_SCALAR, "true");
    }
    struct node *set =
        generator->overrides.count ? add_node(arena, map, "set", NODE_MAP, NULL) : NULL;
    LIST_EACH (override, generator->overrides) {
        add_node(arena, set, arena_string(arena, number_text(override->index->number).text),
                 NODE_SCALAR, number_text(override->value->number).text);
    }
}

static void describe_strides(struct arena *arena, const struct subject *subject,
                             const struct case_input *input, struct node *root) {
    struct node *all = NULL;
    for (size_t i = 0; i < subject->buffers.count; i++) {
        const struct expression *const *strides = case_input_strides(input, i);
        if (!strides) {
            continue;
        }
        all = all ? all : add_node(arena, root, "strides", NODE_MAP, NULL);
        struct node *list = add_node(arena, all, subject->buffers.items[i].name, NODE_LIST, NULL);
        for (int axis = 0; axis < subject->buffers.items[i].rank; axis++) {
            add_node(arena, list, NULL, NODE_SCALAR, number_text(strides[axis]->number).text);
        }
    }
}

static struct node describe_input(struct arena *arena, const struct subject *subject,
                                  const struct case_input *input) {
    struct node root = {.kind = NODE_MAP};
    add_node(arena, &root, "name", NODE_SCALAR, input->name);
    add_node(arena, &root, "seed", NODE_SCALAR, input->seed);
    struct node *params = NULL;
    LIST_EACH (param, input->params) {
        if (!case_param_is_default(subject, param) && !subject_find_derived(subject, param->name)) {
            params = params ? params : add_node(arena, &root, "params", NODE_MAP, NULL);
            add_node(arena, params, param->name, NODE_SCALAR, number_text(param->value).text);
        }
    }
    describe_strides(arena, subject, input, &root);
    struct node *data = NULL;
    for (size_t i = 0; i < subject->buffers.count; i++) {
        if (input->data[i]) {
            data = data ? data : add_node(arena, &root, "data", NODE_MAP, NULL);
            describe_generator(
                arena, input->data[i],
                add_node(arena, data, subject->buffers.items[i].name, NODE_MAP, NULL));
        }
    }
    return root;
}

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

static void write_node(struct buffer *text, const struct node *node, enum writer_dialect dialect) {
    if (node->kind == NODE_SCALAR && may_stand_bare(node, dialect)) {
        buffer_text(text, node->text);
        return;
    }
    if (node->kind == NODE_SCALAR) {
        // A JSON string is also a YAML one. The newline after it is taken off again.
        json_append_document(text, json_from_text(node->text), JSON_ENCODE_ANY);
        buffer_truncate(text, text->size - 1);
        return;
    }
    buffer_byte(text, node->kind == NODE_MAP ? '{' : '[');
    NODE_EACH (item, node) {
        buffer_text(text, item == node->items.items[0] ? "" : ", ");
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

// Appends what follows the node's key or dash, which stands at `column`. A map that is too wide for
// one line gets a line for each key.
static void write_wrapped(struct buffer *text, const struct node *node, int column,
                          const char *newline) {
    size_t start = text->size;
    buffer_byte(text, ' ');
    write_node(text, node, WRITER_YAML);
    size_t width =
        (size_t)column + (node->key ? strlen(node->key->text) : 0) + 1 + text->size - start;
    if (node->kind != NODE_MAP || width <= WIDEST_LINE) {
        buffer_text(text, newline);
        return;
    }
    buffer_truncate(text, start);
    buffer_text(text, node->key ? newline : "");
    NODE_EACH (item, node) {
        buffer_format(text, "%*s", item == node->items.items[0] && !node->key ? 1 : column + 2, "");
        write_node(text, item->key, WRITER_YAML);
        buffer_byte(text, ':');
        write_wrapped(text, item, column + 2, newline);
    }
}

void writer_inline(const struct subject *subject, const struct case_input *input,
                   enum writer_dialect dialect, struct buffer *text) {
    struct arena arena = {0};
    struct node root = describe_input(&arena, subject, input);
    write_node(text, &root, dialect);
    arena_free(&arena);
}

void writer_list_item(const struct subject *subject, const struct case_input *input, int indent,
                      const char *newline, struct buffer *text) {
    struct arena arena = {0};
    struct node root = describe_input(&arena, subject, input);
    buffer_format(text, "%*s-", indent, "");
    write_wrapped(text, &root, indent, newline);
    arena_free(&arena);
}
