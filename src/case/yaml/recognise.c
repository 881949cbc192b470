#include "case/yaml/recognise.h"

#include "base/file.h"
#include "case/yaml/document.h"

#include <string.h>

enum {
    LARGEST_FILE = 1 << 30, // a report can be far larger than a case may be
};

struct candidate {
    struct arena arena;
    struct buffer text;
    const struct node *root; // NULL if it does not parse
};

// A case with a syntax error must be refused, not passed over.
static bool has_key(struct candidate *file, const char *key) {
    if (file->root) {
        return node_find(file->root, key);
    }
    const char *text = buffer_string(&file->text);
    const char *in_yaml = arena_format(&file->arena, "\n%s:", key);
    return strstr(text, arena_format(&file->arena, "\"%s\":", key)) || strstr(text, in_yaml) ||
           strstr(text, in_yaml + 1) == text;
}

static enum case_likeness likeness_of(struct candidate *file) {
    bool has_kernel = has_key(file, "kernel") || has_key(file, "launches");
    bool has_inputs = has_key(file, "inputs");
    // One misspelt key must not hide a case.
    int marks = has_kernel + has_inputs + has_key(file, "args") + has_key(file, "grid");
    if (marks < 3 && !(has_kernel && has_inputs)) {
        return CASE_UNLIKE;
    }
    return has_key(file, "version") ? CASE_EVIDENT : CASE_LIKE;
}

enum case_likeness case_recognise(const char *path) {
    struct candidate file = {0};
    struct error ignored = {0};
    enum case_likeness likeness = CASE_LIKE;
    if (file_is_regular(path) && file_read(path, LARGEST_FILE, &file.text, &ignored)) {
        if (file.text.size <= DOCUMENT_MAX_BYTES) {
            file.root = document_parse(&file.arena, path, buffer_string(&file.text), file.text.size,
                                       &ignored);
        }
        likeness = likeness_of(&file);
    }
    buffer_free(&file.text);
    arena_free(&file.arena);
    return likeness;
}
