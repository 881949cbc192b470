// One input of a case, read from text.
#pragma once

#include "case/case.h"

// Reads text such as "{name: big, data: {x: {constant: 9}}}" exactly as if it stood in the file.
// The input lives in `arena`, and is not added to the case.
bool input_from_text(const struct case_file *file, struct arena *arena, const char *text,
                     struct case_input *input, struct error *error);
