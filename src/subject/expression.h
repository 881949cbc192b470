// The expressions of a case file or a contract: sizes, grids, launch arguments and preconditions.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/list.h"
#include "subject/number.h"

#include <stdint.h>

struct binding {
    const char *name;
    struct number value;
};

struct bindings {
    struct binding *items;
    size_t count;
    size_t capacity;
};

enum expression_kind {
    EXPRESSION_NUMBER,
    EXPRESSION_NAME,
    EXPRESSION_ADD,
    EXPRESSION_SUBTRACT, // -x is 0 - x
    EXPRESSION_MULTIPLY,
    EXPRESSION_DIVIDE, // integers round down
    EXPRESSION_REMAINDER,
    EXPRESSION_CDIV,
    EXPRESSION_MIN,
    EXPRESSION_MAX,
    // These give 0 or 1.
    EXPRESSION_EQUAL,
    EXPRESSION_NOT_EQUAL,
    EXPRESSION_LESS,
    EXPRESSION_LESS_EQUAL,
    EXPRESSION_GREATER,
    EXPRESSION_GREATER_EQUAL,
    EXPRESSION_AND,
    EXPRESSION_OR,
    EXPRESSION_POWER, // the exponent is an integer
    // Of the left operand; the right one is the number 0.
    EXPRESSION_ABS,
    EXPRESSION_FLOOR, // an integer
    EXPRESSION_SQRT,  // a real
    // Only in a contract that is not yet bound: `left.name[right]`. The grid has no `left`, and a
    // member with no index no `right`. `contiguous(x)` is the member "contiguous" of x.
    EXPRESSION_MEMBER,
};

struct expression {
    enum expression_kind kind;
    struct number number;
    const char *name;
    const struct expression *left;
    const struct expression *right;
};

// The errors of these have no place: the caller knows it.
const struct expression *expression_parse(struct arena *arena, const char *text,
                                          struct error *error);
// It also takes members, which contract.h binds, and has `//` in the place of `/`.
const struct expression *expression_parse_contract(struct arena *arena, const char *text,
                                                   struct error *error);
// Appends it as a case file would have it. It must have no members.
void expression_write(struct buffer *text, const struct expression *expression);
// Fails on an unknown name, an overflow or a division by zero.
bool expression_evaluate(const struct expression *expression, const struct bindings *bindings,
                         struct number *value, struct error *error);

// The same, and fails unless the value is an integer.
bool expression_integer(const struct expression *expression, const struct bindings *bindings,
                        int64_t *value, struct error *error);

const struct expression *expression_number(struct arena *arena, struct number number);
const struct expression *expression_whole(struct arena *arena, int64_t value);
const struct expression *expression_name(struct arena *arena, const char *name);
const struct expression *expression_binary(struct arena *arena, enum expression_kind kind,
                                           const struct expression *left,
                                           const struct expression *right);

bool expression_same(const struct expression *a, const struct expression *b);

// NULL if there is none of that name.
const struct number *bindings_find(const struct bindings *bindings, const char *name);
struct bindings bindings_copy(struct arena *arena, const struct bindings *bindings);
