// One of the `inputs` of a case file.
#include "base/suggest.h"
#include "case/yaml/load.h"
#include "case/yaml/reader.h"

static void set_param(struct bindings *params, const char *name, struct number value) {
    for (size_t i = 0; i < params->count; i++) {
        if (strcmp(params->items[i].name, name) == 0) {
            params->items[i].value = value;
        }
    }
}

static bool derive(const struct case_file *file, struct bindings *params, struct error *error) {
    for (size_t i = 0; i < file->subject.derived.count; i++) {
        const struct subject_derived *derived = &file->subject.derived.items[i];
        struct number value;
        if (!expression_evaluate(derived->value, params, &value, error)) {
            return error_prefix(error, "the param '%s': ", derived->name);
        }
        set_param(params, derived->name, value);
    }
    return true;
}

static bool read_param(struct reader *reader, const struct node *node, struct bindings *params) {
    const struct case_file *file = reader->file;
    const char *name = node->key->text;
    if (!bindings_find(params, name)) {
        struct suggestion suggestion = {.typed = name};
        for (size_t i = 0; i < params->count; i++) {
            suggest_offer(&suggestion, params->items[i].name);
        }
        return reader_fail(reader, node->key, "'%s' is not among the case's params%s", name,
                           suggestion.text);
    }
    if (subject_find_derived(&file->subject, name)) {
        return reader_fail(reader, node->key,
                           "'%s' is worked out from other params, so an input cannot set it", name);
    }
    const struct expression *expression = NULL;
    struct number value;
    if (!reader_expression(reader, node, &expression)) {
        return false;
    }
    if ((expression->kind != EXPRESSION_NUMBER && !derive(file, params, reader->error)) ||
        !expression_evaluate(expression, params, &value, reader->error)) {
        return reader_locate(reader, node);
    }
    set_param(params, name, value);
    return true;
}

static bool read_params(struct reader *reader, const struct node *node, struct case_input *input) {
    const struct bindings *defaults = &reader->file->subject.params;
    for (size_t i = 0; i < defaults->count; i++) {
        LIST_ADD(reader->arena, input->params, defaults->items[i]);
    }
    if (!reader_map(reader, node, NULL)) {
        return false;
    }
    NODE_EACH (item, node) {
        if (!read_param(reader, item, &input->params)) {
            return false;
        }
    }
    return !node || derive(reader->file, &input->params, reader->error) ||
           reader_locate(reader, node);
}

static bool read_data(struct reader *reader, const struct node *node, struct case_input *input) {
    const struct case_file *file = reader->file;
    input->data = ARENA_NEW(reader->arena, const struct generator *, file->subject.buffers.count);
    if (!reader_map(reader, node, NULL)) {
        return false;
    }
    NODE_EACH (item, node) {
        const struct subject_buffer *buffer = reader_buffer(reader, item->key);
        if (!buffer) {
            return false;
        }
        size_t index = (size_t)(buffer - file->subject.buffers.items);
        if (!subject_has_data(buffer)) {
            return reader_fail(reader, item->key,
                               "'%s' starts as poison; to give it data, make its role 'inout'",
                               buffer->name);
        }
        if (file->fixed_data[index]) {
            return reader_fail(reader, item->key, "the domain fixes the data of '%s'",
                               buffer->name);
        }
        input->data[index] = generator_read(reader, item, buffer, false);
        if (!input->data[index]) {
            return false;
        }
    }
    return true;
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
    if (!reader_map(reader, expect, NULL)) {
        return false;
    }
    NODE_EACH (item, expect) {
        if (!read_expected(reader, item, input)) {
            return false;
        }
    }
    if (input->expects_assert && (input->expected || input->expected_text)) {
        return reader_fail(reader, expect,
                           "an assertion ends the launch, so nothing else can be expected with it");
    }
    return reader->file->reference.kind != CASE_NO_REFERENCE || input->expected ||
           input->expected_text || input->expects_assert ||
           reader_fail(reader, node, "the case has no 'reference', so input '%s' needs an 'expect'",
                       input->name);
}

bool input_read(struct reader *reader, const struct node *node, struct case_input *input) {
    *input = (struct case_input){.place = node_place(node)};
    if (!reader_map(reader, node, WORDS("name", "params", "data", "seed", "expect")) ||
        !reader_needs(reader, node, WORDS("name")) ||
        !reader_label(reader, node_find(node, "name"), &input->name)) {
        return false;
    }
    input->seed = input->name;
    return reader_text(reader, node_find(node, "seed"), &input->seed) &&
           read_params(reader, node_find(node, "params"), input) &&
           read_data(reader, node_find(node, "data"), input) && read_expect(reader, node, input);
}

const struct case_input *case_read_input(const struct case_file *file, struct arena *arena,
                                         const char *text, struct error *error) {
    struct arena nodes = {0};
    struct reader reader = {.arena = arena, .file = file, .error = error};
    struct case_input *input = ARENA_NEW(arena, struct case_input, 1);
    const struct node *root = document_parse(&nodes, file->subject.path, text, strlen(text), error);
    bool ok = root && input_read(&reader, root, input);
    arena_free(&nodes);
    return ok ? input : NULL;
}
