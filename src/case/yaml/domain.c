// The `domain` of a case file. legality.c holds inputs to it.
#include "base/suggest.h"
#include "case/yaml/reader.h"

static bool read_requirement(struct reader *reader, struct case_file *file,
                             const struct node *node) {
    struct subject_requirement requirement = {.place = node_place(node)};
    if (!reader_expression(reader, node, &requirement.condition) ||
        !reader_text(reader, node, &requirement.text)) {
        return false;
    }
    LIST_ADD(reader->arena, file->subject.domain.requirements, requirement);
    return true;
}

static bool read_requirements(struct reader *reader, struct case_file *file,
                              const struct node *node) {
    if (node->kind == NODE_SCALAR) {
        return node_is_null(node) || read_requirement(reader, file, node);
    }
    if (!reader_list(reader, node, CASE_MAX_ARGS)) {
        return false;
    }
    NODE_EACH (item, node) {
        if (!read_requirement(reader, file, item)) {
            return false;
        }
    }
    return true;
}

static bool read_range(struct reader *reader, struct case_file *file, const struct node *entry) {
    const struct node *ends = entry->kind == NODE_MAP ? node_find(entry, "range") : entry;
    struct subject_range range = {.place = node_place(entry)};
    if (!ends) {
        return true;
    }
    if (!reader_text(reader, entry->key, &range.name) ||
        !reader_pair(reader, ends, &range.low, &range.high)) {
        return false;
    }
    LIST_ADD(reader->arena, file->subject.domain.ranges, range);
    return true;
}

// A param's step is one more requirement.
static bool read_param_step(struct reader *reader, struct case_file *file,
                            const struct node *entry) {
    const struct node *node = node_find(entry, "step");
    const struct expression *step = NULL;
    if (!reader_map(reader, entry, WORDS("range", "step")) ||
        !reader_expression(reader, node, &step)) {
        return false;
    }
    if (!step) {
        return true;
    }
    struct node condition = *node;
    condition.text = arena_format(reader->arena, step->left ? "%s %% (%s) == 0" : "%s %% %s == 0",
                                  entry->key->text, node->text);
    return read_requirement(reader, file, &condition);
}

bool order_read(struct reader *reader, const struct node *node, enum subject_order *order) {
    int index = -1;
    bool ok = reader_word(reader, node, WORDS("ascending", "descending"), &index);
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
    if (fixed) {
        file->fixed_data[structure.buffer] = generator_read(reader, fixed, buffer, false);
        if (!file->fixed_data[structure.buffer]) {
            return false;
        }
    }
    if (entry->items.count > (node_find(entry, "range") != NULL)) {
        LIST_ADD(reader->arena, file->subject.domain.structures, structure);
    }
    return true;
}

static bool read_entry(struct reader *reader, struct case_file *file, const struct node *entry) {
    const char *name = entry->key->text;
    const struct subject_buffer *buffer = subject_find_buffer(&file->subject, name);
    if (buffer && !subject_has_data(buffer)) {
        return reader_fail(reader, entry->key, "'%s' starts as poison, so it has no domain", name);
    }
    if (buffer) {
        return read_range(reader, file, entry) &&
               (entry->kind != NODE_MAP || read_structure(reader, file, entry, buffer));
    }
    if (bindings_find(&file->subject.params, name)) {
        return (entry->kind != NODE_MAP || read_param_step(reader, file, entry)) &&
               read_range(reader, file, entry);
    }
    if (strcmp(name, "require") == 0) {
        return read_requirements(reader, file, entry);
    }
    struct suggestion suggestion = {.typed = name};
    suggest_offer(&suggestion, "require");
    for (size_t i = 0; i < file->subject.params.count; i++) {
        suggest_offer(&suggestion, file->subject.params.items[i].name);
    }
    for (size_t i = 0; i < file->subject.buffers.count; i++) {
        suggest_offer(&suggestion, file->subject.buffers.items[i].name);
    }
    return reader_fail(reader, entry->key, "there is no param or buffer '%s'%s", name,
                       suggestion.text);
}

bool domain_read(struct reader *reader, struct case_file *file, const struct node *domain) {
    if (!reader_map(reader, domain, NULL)) {
        return false;
    }
    NODE_EACH (entry, domain) {
        if (!read_entry(reader, file, entry)) {
            return false;
        }
    }
    return true;
}
