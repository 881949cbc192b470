// Adding an audit's inputs to its case file.
#pragma once

#include "audit/audit.h"
#include "base/buffer.h"

// Appends the new inputs as items of a block list, each under a comment on what it kills.
void amend_write_items(const struct audit *audit, int indent, const char *newline,
                       struct buffer *text);

// Inserts them after the file's last input, and changes no other byte. The file is replaced whole,
// and only if the new text loads as a case.
bool amend_case_file(const struct audit *audit, struct error *error);
