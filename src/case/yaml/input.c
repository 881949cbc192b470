// One of the `inputs` of a case file.
#include "base/suggest.h"
#include "case/strides.h"
#include "case/yaml/reader.h"

static bool read_param(struct reader *reader, const struct node *node, struct bindings *params) {
    const struct subject *subject = &reader->file->subject;
    const char *name = node->key->text;
    struct binding *param = (struct binding *)LIST_FIND_NAMED(*params, name);
    if (!param) {
        struct suggestion suggestion = {.typed = name};
        SUGGEST_OFFER_ALL(&suggestion, *params);
        return reader_fail(reader, node->key, "'%s' is not among the case's params%s", name,
                           suggestion.text);
    }
    if (subject_find_derived(subject, name)) {
        return reader_fail(reader, node->key,
                           "'%s' is worked out from other params, so an input cannot set it", name);
    }
    const struct expression *expression = NULL;
    if (!reader_expression(reader, node, &expression)) {
        return false;
    }
    // The value may use derived params, which must follow the params that were set before it.
    return ((expression->kind == EXPRESSION_NUMBER ||
             case_derive_params(subject, params, reader->error)) &&
            expression_evaluate(expression, params, &param->value, reader->error)) ||
           reader_locate(reader, node);
}

static bool read_params(struct reader *reader, const struct node *node, struct case_input *input) {
    const struct subject *subject = &reader->file->subject;
    input->params = bindings_copy(reader->arena, &subject->params);
    bool ok = reader_map(reader, node, NULL);
    NODE_EACH (item, node) {
        ok = ok && read_param(reader, item, &input->params);
    }
    return ok && (!node || case_derive_params(subject, &input->params, reader->error) ||
                  reader_locate(reader, node));
}

static bool read_data(struct reader *reader, const struct node *item, struct case_input *input) {
    const struct subject_buffer *buffer = reader_buffer(reader, item->key);
    if (!buffer) {
        return false;
    }
    size_t index = (size_t)(buffer - reader->file->subject.buffers.items);
    if (!subject_has_data(buffer)) {
        return reader_fail(reader, item->key,
                           "'%s' starts as poison; to give it data, make its role 'inout'",
                           buffer->name);
    }
    if (reader->file->fixed_data[index]) {
        return reader_fail(reader, item->key, "the domain fixes the data of '%s'", buffer->name);
    }
    input->data[index] = generator_read(reader, item, buffer, false);
    return input->data[index];
}

static bool read_strides(struct reader *reader, const struct node *item, struct case_input *input) {
    const struct subject *subject = &reader->file->subject;
    const struct subject_buffer *buffer = reader_buffer(reader, item->key);
    if (!buffer || !reader_list(reader, item, SUBJECT_MAX_RANK)) {
        return false;
    }
    size_t index = (size_t)(buffer - subject->buffers.items);
    const char *why = strides_why_fixed(reader->file, index);
    if (why) {
        return reader_fail(reader, item->key, "an input cannot set the strides of '%s': %s",
                           buffer->name, why);
    }
    if (item->items.count != (size_t)buffer->rank) {
        return reader_fail(reader, item, "'%s' has %d sizes but %zu strides", buffer->name,
                           buffer->rank, item->items.count);
    }
    if (!input->strides) {
        input->strides =
            ARENA_NEW(reader->arena, const struct expression *const *, subject->buffers.count);
    }
    const struct expression **axes =
        ARENA_NEW(reader->arena, const struct expression *, SUBJECT_MAX_RANK);
    input->strides[index] = axes;
    bool ok = true;
    NODE_EACH (stride, item) {
        ok = ok && reader_expression(reader, stride, axes++);
    }
    return ok;
}

static bool read_expected(struct reader *reader, const struct node *item,
                          struct case_input *input) {
    const struct case_file *file = reader->file;
    const char *name = item->key->text;
    if (strcmp(name, "stdout") == 0 && item->kind != NODE_MAP) {
        return reader_text(reader, item, &input->expected_text);
    }
    if (strcmp(name, "assert") == 0 && item->kind != NODE_MAP) {
        return reader_flag(reader, item, &input->expects_assert);
    }
    const struct subject_buffer *buffer = reader_buffer(reader, item->key);
    if (!buffer) {
        return false;
    }
    if (!subject_is_output(buffer)) {
        return reader_fail(reader, item->key, "'%s' is not an output: its role is not out or inout",
                           name);
    }
    if (!input->expected) {
        input->expected =
            ARENA_NEW(reader->arena, const struct generator *, file->subject.buffers.count);
    }
    const struct generator *generator = generator_read(reader, item, buffer, true);
    input->expected[buffer - file->subject.buffers.items] = generator;
    return generator;
}

static bool read_expect(struct reader *reader, const struct node *node, struct case_input *input) {
    const struct node *expect = node_find(node, "expect");
    bool ok = reader_map(reader, expect, NULL);
    NODE_EACH (item, expect) {
        ok = ok && read_expected(reader, item, input);
    }
    if (ok && input->expects_assert && (input->expected || input->expected_text)) {
        return reader_fail(reader, expect,
                           "an assertion ends the launch, so nothing else can be expected with it");
    }
    bool has_answer = reader->file->reference.kind != CASE_NO_REFERENCE || input->expected ||
                      input->expected_text || input->expects_assert;
    return ok && (has_answer ||
                  reader_fail(reader, node,
                              "the case has no 'reference', so input '%s' needs an 'expect'",
                              input->name));
}

bool input_read(struct reader *reader, const struct node *node, struct case_input *input) {
    *input = (struct case_input){.place = node_place(node)};
    input->data =
        ARENA_NEW(reader->arena, const struct generator *, reader->file->subject.buffers.count);
    const struct node *data = node_find(node, "data");
    const struct node *seed = node_find(node, "seed");
    bool ok =
        reader_map(reader, node, WORDS("name", "params", "data", "seed", "expect", "strides")) &&
        reader_needs(reader, node, WORDS("name")) &&
        reader_label(reader, node_find(node, "name"), &input->name) &&
        reader_text(reader, seed ? seed : node_find(node, "name"), &input->seed) &&
        read_params(reader, node_find(node, "params"), input) && reader_map(reader, data, NULL);
    NODE_EACH (item, data) {
        ok = ok && read_data(reader, item, input);
    }
    const struct node *strides = node_find(node, "strides");
    ok = ok && reader_map(reader, strides, NULL);
    NODE_EACH (item, strides) {
        ok = ok && read_strides(reader, item, input);
    }
    return ok && read_expect(reader, node, input);
}
