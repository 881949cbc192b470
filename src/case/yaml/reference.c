// The `reference` of a case file. Reading it opens nothing and runs nothing.
#include "base/suggest.h"
#include "case/reference/server.h"
#include "case/yaml/reader.h"
#include "refs/builtin.h"

static bool read_builtin(struct reader *reader, const struct node *node,
                         struct case_reference *reference) {
    struct suggestion suggestion = {.typed = node->text};
    for (size_t i = 0; builtin_reference_at(i); i++) {
        const struct builtin_reference *builtin = builtin_reference_at(i);
        if (strcmp(builtin->name, node->text) == 0) {
            reference->kind = CASE_BUILTIN;
            reference->name = builtin->name;
            reference->builtin = builtin;
            return true;
        }
        suggest_offer(&suggestion, builtin->name);
    }
    return reader_fail(reader, node, "there is no built-in reference '%s'%s", node->text,
                       strstr(node->text, ".py:") ? "; write {python: \"FILE:FUNCTION\"}"
                                                  : suggestion.text);
}

static bool read_python(struct reader *reader, const struct node *node,
                        struct case_reference *reference) {
    const struct node *python = node_find(node, "python");
    if (!reader_map(reader, node, WORDS("python", "timeout")) ||
        !reader_text(reader, python, &reference->name)) {
        return false;
    }
    const char *colon = strrchr(reference->name, ':');
    if (!colon || colon == reference->name || colon[1] == '\0') {
        return reader_fail(reader, python, "a Python reference is written as \"FILE:FUNCTION\"");
    }
    struct node path = *python;
    path.text = arena_substring(reader->arena, reference->name, (size_t)(colon - reference->name));
    reference->kind = CASE_PYTHON;
    reference->symbol = colon + 1;
    return reader_path(reader, &path, &reference->path);
}

static bool read_library(struct reader *reader, const struct node *node,
                         struct case_reference *reference) {
    const struct node *library = node_find(node, "library");
    if (!reader_needs(reader, node, WORDS("library", "symbol")) ||
        !reader_path(reader, library, &reference->path) ||
        !reader_text(reader, node_find(node, "symbol"), &reference->symbol)) {
        return false;
    }
    reference->kind = CASE_LIBRARY;
    reference->name = arena_format(reader->arena, "%s:%s", library->text, reference->symbol);
    return true;
}

bool reference_read(struct reader *reader, struct case_file *file, const struct node *node) {
    struct case_reference *reference = &file->reference;
    *reference = (struct case_reference){.name = "expect", .timeout = CASE_REFERENCE_SECONDS};
    if (node_is_null(node)) {
        return true;
    }
    reference->place = node_place(node);
    if (node->kind == NODE_SCALAR) {
        return read_builtin(reader, node, reference);
    }
    if (!reader_map(reader, node, WORDS("python", "library", "symbol", "timeout")) ||
        !reader_amount(reader, node_find(node, "timeout"), &reference->timeout) ||
        !(node_find(node, "python") ? read_python : read_library)(reader, node, reference)) {
        return false;
    }
    case_depend(file, reference->path);
    reference->server = server_create();
    return true;
}
