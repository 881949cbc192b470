// The `domain` of a case file. generate/legality.c checks inputs against it.
#include "base/suggest.h"
#include "case/yaml/reader.h"
#include "numeric/codec.h"

#include <math.h>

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

static void add_limit(struct reader *reader, struct subject *subject, const char *name,
                      const struct node *node, struct number low, struct number high) {
    struct subject_range range = {name, node_place(node), expression_number(reader->arena, low),
                                  expression_number(reader->arena, high), .is_only_a_limit = true};
    LIST_ADD(reader->arena, subject->domain.ranges, range);
}

// Moves an end outwards, as far as the value if that lies beyond it.
static const struct expression *widened(struct arena *arena, const struct expression *end,
                                        enum expression_kind outwards, struct number value) {
    bool is_lower = outwards == EXPRESSION_MIN;
    if (isinf(number_real(value))) {
        return (number_real(value) < 0) == is_lower ? expression_number(arena, value) : end;
    }
    const struct expression *both =
        expression_binary(arena, outwards, end, expression_number(arena, value));
    return expression_evaluate(both, &(struct bindings){0}, &value, &(struct error){0})
               ? expression_number(arena, value)
               : both;
}

static bool read_extra_value(struct reader *reader, const struct node *node,
                             const struct subject_buffer *buffer, struct number *value) {
    const struct expression *expression = NULL;
    uint64_t bits;
    if (!reader_expression(reader, node, &expression)) {
        return false;
    }
    if (!expression_evaluate(expression, &(struct bindings){0}, value, &(struct error){0})) {
        return reader_fail(reader, node, "'also' takes only constants");
    }
    if (isnan(number_real(*value))) {
        return reader_fail(reader, node, "'also' takes no NaN; for that, give the pin 'nan'");
    }
    if (isinf(number_real(*value)) && !format_table[buffer->format].has_infinity) {
        return reader_fail(reader, node, "'%s' is %s, which has no infinity", buffer->name,
                           element_type_name(subject_element_type(buffer)));
    }
    if (!element_bits(subject_element_type(buffer), *value, &bits, reader->error)) {
        return reader_locate(reader, node);
    }
    *value = element_value(subject_element_type(buffer), bits);
    return true;
}

static bool read_also(struct reader *reader, struct subject *subject, const struct node *entry) {
    const struct subject_buffer *buffer = subject_find_buffer(subject, entry->key->text);
    const struct node *also = buffer && entry->kind == NODE_MAP ? node_find(entry, "also") : NULL;
    if (!also || !reader_list(reader, also, CASE_MAX_ARGS)) {
        return !also;
    }
    const struct subject_structure *structure =
        subject_find_structure(subject, (size_t)(buffer - subject->buffers.items));
    if (structure && (structure->step || structure->is_permutation)) {
        return reader_fail(reader, also->key, "'also' cannot stand beside 'step' or 'permutation'");
    }
    if (!subject_find_range(subject, buffer->name)) {
        struct element_type type = subject_element_type(buffer);
        add_limit(reader, subject, buffer->name, entry, element_lowest(type),
                  element_highest(type));
    }
    struct subject_range *range = (struct subject_range *)subject_find_range(subject, buffer->name);
    range->core[0] = range->low;
    range->core[1] = range->high;
    NODE_EACH (item, also) {
        struct number value;
        if (!read_extra_value(reader, item, buffer, &value)) {
            return false;
        }
        LIST_ADD(reader->arena, range->also, value);
        range->low = widened(reader->arena, range->low, EXPRESSION_MIN, value);
        range->high = widened(reader->arena, range->high, EXPRESSION_MAX, value);
    }
    return true;
}

static void limit_floats(struct reader *reader, struct subject *subject, const char *name,
                         enum format format, const struct node *node, double largest) {
    if (format_is_float(format) && !subject_find_range(subject, name) &&
        largest < codec_largest(format)) {
        add_limit(reader, subject, name, node, number_of_real(-largest), number_of_real(largest));
    }
}

// `largest` is the range of every float buffer and scalar that has none of its own.
static bool read_largest(struct reader *reader, struct subject *subject, const struct node *node) {
    double largest = 0;
    if (!node || !reader_amount(reader, node, &largest)) {
        return !node;
    }
    LIST_EACH (buffer, subject->buffers) {
        if (subject_has_data(buffer)) {
            limit_floats(reader, subject, buffer->name, buffer->format, node, largest);
        }
    }
    LIST_EACH (scalar, subject->scalars) {
        limit_floats(reader, subject, scalar->name, scalar->format, node, largest);
    }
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
                          "repeat-half", "fixed", "also")) ||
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
    if (entry->items.count > (size_t)!!node_find(entry, "range") + !!node_find(entry, "also")) {
        LIST_ADD(reader->arena, file->subject.domain.structures, structure);
    }
    return !fixed || file->fixed_data[structure.buffer];
}

// A param or a buffer of that name goes before `largest`, which is read later.
static bool read_entry(struct reader *reader, struct case_file *file, const struct node *entry,
                       const struct node **largest) {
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
    if (strcmp(name, "largest") == 0) {
        *largest = entry;
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    suggest_offer(&suggestion, "largest");
    suggest_offer(&suggestion, "require");
    SUGGEST_OFFER_ALL(&suggestion, subject->params);
    SUGGEST_OFFER_ALL(&suggestion, subject->buffers);
    return reader_fail(reader, entry->key, "there is no param or buffer '%s'%s", name,
                       suggestion.text);
}

bool domain_read(struct reader *reader, struct case_file *file, const struct node *domain) {
    bool ok = reader_map(reader, domain, NULL);
    const struct node *largest = NULL;
    NODE_EACH (entry, domain) {
        ok = ok && read_entry(reader, file, entry, &largest);
    }
    ok = ok && read_largest(reader, &file->subject, largest);
    NODE_EACH (entry, domain) {
        ok = ok && read_also(reader, &file->subject, entry);
    }
    return ok;
}
