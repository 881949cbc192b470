// The Python files that a module's debug information names, and the syntax at each op's place.
#pragma once

#include "mutate/wording/syntax.h"
#include "subject/subject.h"

struct python_file {
    const char *name; // as debug information has it
    const char *source;
    struct syntax_file *syntax; // NULL until it is needed
};

struct sources {
    struct arena *arena; // owns the rest
    LIST(struct python_file) files;
};

// Adds the module's files. Returns whether any of the new ones could be read.
bool sources_read(struct sources *sources, const struct subject *subject, size_t module);
// The op's place in the user's own code. NULL if it has none, or is null.
const struct ir_location *sources_frame(MlirOperation op);
// These give NULL where the source is not known. The node is the outermost that starts at the op.
struct syntax_file *sources_file(struct sources *sources, const struct ir_location *frame);
const struct syntax *sources_node(struct sources *sources, MlirOperation op);

// Of the text of every function that the subject's ops lie in, wherever that is in its file.
struct hash sources_hash(const struct subject *subject);
