// Reading a case file.
#pragma once

#include "case/case.h"

// Runs no code that the file names.
struct case_file *case_load(const char *path, struct error *error);
// The same, as if `path` held this text.
struct case_file *case_load_text(const char *path, const char *text, size_t size,
                                 struct error *error);
void case_destroy(struct case_file *file);

// Reads one more input, such as "{name: big, data: {x: {constant: 9}}}", exactly as if it stood in
// the file. It lives in `arena`, and is not added to the case.
const struct case_input *case_read_input(const struct case_file *file, struct arena *arena,
                                         const char *text, struct error *error);
