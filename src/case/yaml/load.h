// Reading a case file.
#pragma once

#include "case/case.h"

// Runs no code that the file names.
struct case_file *case_load(const char *path, struct error *error);
// The same, as if `path` held this text.
struct case_file *case_load_text(const char *path, const char *text, size_t size,
                                 struct error *error);
void case_destroy(struct case_file *file);
