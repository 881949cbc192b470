// The syntax trees of a Python file's statements. Only what kernels are made of is read: a
// statement with a lambda, a comprehension or a dictionary has no tree.
#pragma once

#include "subject/lines.h"

#include <string.h>

enum syntax_kind {
    SYNTAX_NAME,
    SYNTAX_NUMBER,
    SYNTAX_UNARY,
    SYNTAX_BINARY,    // one comparison is that too, and so is a statement such as `a += b`
    SYNTAX_CALL,      // the function, then the arguments
    SYNTAX_KEYWORD,   // an argument that is given by name
    SYNTAX_ATTRIBUTE, // of its one child
    SYNTAX_SUBSCRIPT, // of its first child
    SYNTAX_TUPLE,
    SYNTAX_CHOICE,     // `and`, `or` or `a if c else b`, which may be its first child unchanged
    SYNTAX_ASSIGNMENT, // the target, then the value
    SYNTAX_FOR,        // the target, then what it goes through
    SYNTAX_IF,
    SYNTAX_OTHER,
};

// From the loosest to the tightest.
enum precedence {
    PRECEDENCE_CHOICE,
    PRECEDENCE_LOGICAL_OR,
    PRECEDENCE_LOGICAL_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_OR,
    PRECEDENCE_XOR,
    PRECEDENCE_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_SIGN,
    PRECEDENCE_POWER,
    PRECEDENCE_ATOM,
};

struct span {
    const char *start;
    const char *end;
};

struct syntax {
    enum syntax_kind kind;
    // The name, the number or the operator. A call's is the last part of its function's name.
    const char *word;
    enum precedence precedence;
    bool is_augmented;   // `a += b`, whose word is "+"
    struct span text;    // in a copy of the statement that has no comments
    struct span grouped; // with any parentheses around it
    const struct syntax *parent;
    LIST(const struct syntax *) children;
};

struct syntax_file;

// All that comes of it lives in `arena`. A NULL source has no statements.
struct syntax_file *syntax_open(struct arena *arena, const char *path, const char *source);

// The outermost node that starts there; or NULL. Columns
// count bytes from 0.
const struct syntax *syntax_at(struct syntax_file *file, int line, int column);
// Whether that line is part of the heading of a function of that name.
bool syntax_defines(struct syntax_file *file, int line, const char *name);
// Whether its function assigns to the name before that line.
bool syntax_is_local(struct syntax_file *file, int line, const char *name);
// What the name was last given before that line, if that is certain; or NULL.
const struct syntax *syntax_definition(struct syntax_file *file, int line, const char *name);

// PRECEDENCE_CHOICE for a word that is no binary operator.
enum precedence syntax_binary_precedence(const char *word);

// Whether `inner` is `outer` or lies within it.
bool syntax_contains(const struct syntax *outer, const struct syntax *inner);
// The variable that the node is the whole new value of, or NULL.
const char *syntax_assigned_name(const struct syntax *node);
// A call's argument at that position, from 0, or else the one with that keyword; or NULL. Give -1
// or NULL for a way in which it cannot be passed.
const struct syntax *syntax_argument(const struct syntax *call, int position, const char *keyword);
// Whether it is a number, with or without a sign.
bool syntax_is_literal(const struct syntax *node);

static inline bool syntax_is(const struct syntax *node, enum syntax_kind kind, const char *word) {
    return node && node->kind == kind && (!word || strcmp(node->word, word) == 0);
}
