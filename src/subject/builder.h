// Builds a subject in memory, for the reader of case files and for a test's launch alike. Errors
// have no place unless they are a kernel file's own.
#pragma once

#include "base/buffer.h"
#include "base/suggest.h"
#include "subject/subject.h"

// The format of an operand that takes whatever the entry declares.
#define BUILDER_ANY_NUMBER FORMAT_COUNT

// Reads and verifies a kernel, in any of its forms.
bool builder_add_module(struct subject *subject, const char *path, const struct buffer *bytes,
                        struct error *error);

struct entry_search {
    int matches;
    MlirOperation entry; // the last that matched
    // For a message, unless there is one match:
    const char *known; // the names of all the entries, or "none"
    struct suggestion suggestion;
};

// Finds the entry of that name, else those made from the cuTile function of that name. Every entry
// matches NULL.
struct entry_search builder_search_entries(struct arena *arena, const struct ir_module *module,
                                           const char *name);

// Sets the launch's entry to the one match in its module.
bool builder_find_entry(struct subject *subject, struct subject_launch *launch, const char *name,
                        struct error *error);

// Adds an operand. In cuTile's calling convention, a buffer's sizes and strides follow its pointer.
void builder_pass(struct subject *subject, struct subject_launch *launch,
                  struct subject_operand operand, bool is_cutile);

// Checks the operands against the entry, works out what it was specialised for, and adds the
// launch.
bool builder_add_launch(struct subject *subject, struct subject_launch *launch,
                        struct error *error);
