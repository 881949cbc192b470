// The `domain` of a case file. generate/legality.c checks inputs against it.
#include "base/suggest.h"
#include "case/yaml/reader.h"

static bool read_requirement(struct reader *reader, struct subject *subject,
                             const struct node *node) {
    struct subject_requirement requirement = {node_place(node), node->text, NULL};
    bool ok = reader_expression(reader, node, &requirement.condition);
    LIST_ADD(reader->arena, subject->domain.requirements, requirement);
    return ok;
}

static bool read_requirements(struct reader *reader, struct subject *subject,
                              const struct node *node) {
    if (node->kind == NODE_SCALAR) {
        return node_is_null(node) || read_requirement(reader, subject, node);
    }
    bool ok = reader_list(reader, node, CASE_MAX_ARGS);
    NODE_EACH (item, node) {
        ok = ok && read_requirement(reader, subject, item);
    }
    return ok;
}

static bool read_range(struct reader *reader, struct subject *subject, const struct node *entry) {
    const struct node *ends = entry->kind == NODE_MAP ? node_find(entry, "range") : entry;
    struct subject_range range = {entry->key->text, .place = node_place(entry)};
    if (!ends || !reader_pair(reader, ends, &range.low, &range.high)) {
        return !ends;
    }
    LIST_ADD(reader->arena, subject->domain.ranges, range);
    return true;
}

// A param's step becomes the requirement `param % step == 0`.
static bool read_param_step(struct reader *reader, struct subject *subject,
                            const struct node *entry) {
    struct arena *arena = reader->arena;
    const struct node *node = node_find(entry, "step");
    const struct expression *step = NULL;
    bool ok =
        reader_map(reader, entry, WORDS("range", "step")) && reader_expression(reader, node, &step);
    if (ok && step) {
        struct expression *param = ARENA_NEW(arena, struct expression, 1);
        *param = (struct expression){EXPRESSION_NAME, .name = entry->key->text};
        const struct expression *rest = expression_binary(arena, EXPRESSION_REMAINDER, param, step);
        const struct expression *zero = expression_whole(arena, 0);
        const char *text = arena_format(arena, step->left ? "%s %% (%s) == 0" : "%s %% %s == 0",
                                        param->name, node->text);
        LIST_ADD(
            arena, subject->domain.requirements,
            (struct subject_requirement){node_place(node), text,
                                         expression_binary(arena, EXPRESSION_EQUAL, rest, zero)});
    }
    return ok;
}

const char *const order_words[] = {"ascending", "descending", NULL};

bool order_read(struct reader *reader, const struct node *node, enum subject_order *order) {
    int index = -1;
    bool ok = reader_word(reader, node, order_words, &index);
    *order = (enum subject_order)(ORDER_ASCENDING + index);
    return ok;
}

static bool read_structure(struct reader *reader, struct case_file *file, const struct node *entry,
                           const struct subject_buffer *buffer) {
    struct subject_structure structure = {.buffer = (size_t)(buffer - file->subject.buffers.items),
                                          .place = node_place(entry)};
    const struct node *fixed = node_find(entry, "fixed");
    if (!reader_map(reader, entry,
                    WORDS("range", "step", "sorted", "permutation", "distinct", "positive-definite",
                          "repeat-half", "fixed")) ||
        !reader_expression(reader, node_find(entry, "step"), &structure.step) ||
        !order_read(reader, node_find(entry, "sorted"), &structure.order) ||
        !reader_flag(reader, node_find(entry, "permutation"), &structure.is_permutation) ||
        !reader_flag(reader, node_find(entry, "distinct"), &structure.is_distinct) ||
        !reader_flag(reader, node_find(entry, "positive-definite"),
                     &structure.is_positive_definite) ||
        !reader_flag(reader, node_find(entry, "repeat-half"), &structure.repeats_half)) {
        return false;
    }
    file->fixed_data[structure.buffer] =
        fixed ? generator_read(reader, fixed, buffer, false) : NULL;
    if (entry->items.count > (node_find(entry, "range") != NULL)) {
        LIST_ADD(reader->arena, file->subject.domain.structures, structure);
    }
    return !fixed || file->fixed_data[structure.buffer];
}

static bool read_entry(struct reader *reader, struct case_file *file, const struct node *entry) {
    struct subject *subject = &file->subject;
    const char *name = entry->key->text;
    const struct subject_buffer *buffer = subject_find_buffer(subject, name);
    if (buffer && !subject_has_data(buffer)) {
        return reader_fail(reader, entry->key, "'%s' starts as poison, so it has no domain", name);
    }
    if (buffer) {
        return read_range(reader, subject, entry) &&
               (entry->kind != NODE_MAP || read_structure(reader, file, entry, buffer));
    }
    if (bindings_find(&subject->params, name)) {
        return (entry->kind != NODE_MAP || read_param_step(reader, subject, entry)) &&
               read_range(reader, subject, entry);
    }
    if (strcmp(name, "require") == 0) {
        return read_requirements(reader, subject, entry);
    }
    struct suggestion suggestion = {.typed = name};
    suggest_offer(&suggestion, "require");
    SUGGEST_OFFER_ALL(&suggestion, subject->params);
    SUGGEST_OFFER_ALL(&suggestion, subject->buffers);
    return reader_fail(reader, entry->key, "there is no param or buffer '%s'%s", name,
                       suggestion.text);
}

bool domain_read(struct reader *reader, struct case_file *file, const struct node *domain) {
    bool ok = reader_map(reader, domain, NULL);
    NODE_EACH (entry, domain) {
        ok = ok && read_entry(reader, file, entry);
    }
    return ok;
}
