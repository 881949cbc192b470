// A generator in a case file, such as {uniform: [0, 1], sorted: ascending}.
#include "case/yaml/reader.h"

// The sources, in the order of their kinds, and then what may stand beside one.
const char *const generator_keys[] = {
    [GENERATOR_UNIFORM] = "uniform",
    [GENERATOR_NORMAL] = "normal",
    [GENERATOR_MAGNITUDE] = "magnitude",
    [GENERATOR_POSITIVE] = "positive",
    [GENERATOR_DISTINCT] = "distinct",
    [GENERATOR_CONSTANT] = "constant",
    [GENERATOR_FORMULA] = "formula",
    [GENERATOR_VALUES] = "values",
    [GENERATOR_CHOICE] = "choice",
    [GENERATOR_BITS] = "bits",
    [GENERATOR_NPY] = "npy",
    [GENERATOR_PERMUTATION] = "permutation",
    [GENERATOR_POSITIVE_DEFINITE] = "positive-definite",
    [GENERATOR_ADDRESSES] = "addresses",
    [GENERATOR_KIND_COUNT] = "step",
    "sorted",
    "repeat-half",
    "set",
    NULL,
};

// A null operand is allowed only where `may_skip`, and is kept as NULL.
static bool read_operand(struct reader *reader, const struct node *node,
                         struct generator *generator, bool may_skip) {
    const struct expression *operand = NULL;
    bool ok = (may_skip && node_is_null(node)) || reader_expression(reader, node, &operand);
    LIST_ADD(reader->arena, generator->operands, operand);
    return ok;
}

// Nested lists are flattened.
static bool read_operands(struct reader *reader, const struct node *list,
                          struct generator *generator, bool may_skip) {
    bool ok = true;
    NODE_EACH (item, list) {
        ok = ok && (item->kind == NODE_LIST ? read_operands : read_operand)(reader, item, generator,
                                                                            may_skip);
    }
    return ok;
}

static bool read_list(struct reader *reader, const struct node *node, struct generator *generator,
                      bool may_skip) {
    if (node->kind != NODE_LIST) {
        return reader_fail(reader, node, "'%s' must be a list", node->key->text);
    }
    return read_operands(reader, node, generator, may_skip) &&
           (generator->kind == GENERATOR_VALUES || generator->operands.count > 0 ||
            reader_fail(reader, node, "'%s' needs a value", node->key->text));
}

static bool read_source(struct reader reader, const struct node *node, struct generator *generator,
                        bool is_answer) {
    int word = 0;
    switch (generator->kind) {
    case GENERATOR_FORMULA:
    case GENERATOR_CONSTANT:
        reader.locals = generator->kind == GENERATOR_FORMULA ? generator_index_names : NULL;
        return read_operand(&reader, node, generator, false);
    case GENERATOR_BITS:
        return node->kind == NODE_SCALAR ? reader_word(&reader, node, WORDS("random"), &word)
                                         : read_list(&reader, node, generator, false);
    case GENERATOR_ADDRESSES:
    case GENERATOR_CHOICE:
    case GENERATOR_VALUES:
        reader.names_buffers = generator->kind == GENERATOR_ADDRESSES;
        return read_list(&reader, node, generator,
                         is_answer && generator->kind == GENERATOR_VALUES);
    case GENERATOR_NPY:
        return reader_path(&reader, node, &generator->path);
    case GENERATOR_PERMUTATION:
        return reader_word(&reader, node, WORDS("true"), &word);
    default:
        generator->operands.items = ARENA_NEW(reader.arena, const struct expression *, 2);
        generator->operands.count = 2;
        return reader_pair(&reader, node, &generator->operands.items[0],
                           &generator->operands.items[1]);
    }
}

static bool read_overrides(struct reader *reader, const struct node *set,
                           struct generator *generator) {
    bool ok = reader_map(reader, set, NULL);
    NODE_EACH (item, set) {
        struct generator_override override = {0};
        ok = ok && reader_expression(reader, item->key, &override.index) &&
             reader_expression(reader, item, &override.value);
        LIST_ADD(reader->arena, generator->overrides, override);
    }
    return ok;
}

static bool find_source(struct reader *reader, const struct node *node,
                        struct generator *generator) {
    int sources = 0;
    for (enum generator_kind kind = 0; kind < GENERATOR_KIND_COUNT; kind++) {
        if (node_find(node, generator_keys[kind])) {
            generator->kind = kind;
            sources++;
        }
    }
    return sources == 1 ||
           reader_fail(reader, node,
                       "a generator has one source, as in {uniform: [0, 1]} or {values: [1, 2]}");
}

const struct generator *generator_read(struct reader *reader, const struct node *node,
                                       const struct subject_buffer *buffer, bool is_answer) {
    struct generator *generator = ARENA_NEW(reader->arena, struct generator, 1);
    *generator = (struct generator){.place = node_place(node), .written = node};
    if ((node->kind == NODE_MAP && !reader_map(reader, node, generator_keys)) ||
        !find_source(reader, node, generator) ||
        !read_source(*reader, node_find(node, generator_keys[generator->kind]), generator,
                     is_answer) ||
        !reader_expression(reader, node_find(node, "step"), &generator->step) ||
        !order_read(reader, node_find(node, "sorted"), &generator->order) ||
        !reader_flag(reader, node_find(node, "repeat-half"), &generator->repeats_half) ||
        !read_overrides(reader, node_find(node, "set"), generator)) {
        return NULL;
    }
    // An address differs from run to run, so nothing may move it, change it or expect it.
    if (generator->kind == GENERATOR_ADDRESSES &&
        (is_answer || node->items.count > 1 || buffer->format != FORMAT_I64 ||
         buffer->role != ROLE_IN || subject_find_range(&reader->file->subject, buffer->name))) {
        reader_fail(reader, node,
                    "'addresses' stands alone, as the data of an i64 'in' buffer with no range");
        return NULL;
    }
    return generator;
}
