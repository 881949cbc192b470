// Writing Python expressions on one line, with the parentheses that they need. Whatever is made of
// a piece with no text has no text either, so a failure needs checking only at the end.
#pragma once

#include "mutate/wording/syntax.h"

struct code {
    const char *text; // NULL if it cannot be written
    enum precedence precedence;
    bool is_grouped;  // the author put it in parentheses, which it keeps as an operand
    bool is_negative; // it is minus `text`, as code_text writes it
};

// New code for one node of a tree.
struct code_edit {
    const struct syntax *node;
    struct code code;
};

typedef LIST(struct code_edit) code_edits;

static inline struct code code_atom(const char *text) {
    return (struct code){text, .precedence = PRECEDENCE_ATOM};
}

const char *code_text(struct arena *arena, struct code code);
// The text, in parentheses if it binds more loosely than `least`.
const char *code_operand(struct arena *arena, struct code code, enum precedence least);

// The source of a node, as it stands.
const char *code_quote(struct arena *arena, const struct syntax *node);
// The value of a node, which may be NULL: for `a += b` it is `a + b`.
struct code code_of(struct arena *arena, const struct syntax *node);
// The same for a sentence: parts of a long one give way to "...". It has no text if all would.
struct code code_brief(struct arena *arena, const struct syntax *node);
// The value with some of its parts replaced.
struct code code_edited(struct arena *arena, const struct syntax *node, const code_edits *edits);

struct code code_negated(struct code code);
struct code code_unary(struct arena *arena, const char *word, struct code operand);
struct code code_binary(struct arena *arena, const char *word, struct code lhs, struct code rhs);
struct code code_call(struct arena *arena, const char *function, int count,
                      const struct code *arguments);
