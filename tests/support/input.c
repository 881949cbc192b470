#include "tests/support/input.h"

#include "case/yaml/reader.h"

bool input_from_text(const struct case_file *file, struct arena *arena, const char *text,
                     struct case_input *input, struct error *error) {
    struct reader reader = {.arena = arena, .file = file, .error = error};
    const struct node *root = document_parse(arena, file->subject.path, text, strlen(text), error);
    return root && input_read(&reader, root, input);
}
