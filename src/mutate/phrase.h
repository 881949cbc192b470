// Words for the descriptions of mutants, as near to the source's as the module and the case allow.
// Each lasts until the mutator returns.
#pragma once

#include "mutate/site.h"
#include "subject/vocabulary.h"

// What the author of the site's kernel calls things.
static inline const struct vocabulary *phrase_words(const struct site *site) {
    return vocabulary_of(site->launch);
}

// As Python source writes it, or else such as "0.5", "n", "x" for what was loaded from x, "%mean"
// or "the maximum".
const char *phrase_value(struct site *site, MlirValue value);
// The memory that pointers or a view lead to, such as "out" or "@table".
const char *phrase_memory(struct site *site, MlirValue target);
// Another binary op on the site's operands, such as "x + bias" or "max(x, 0)".
const char *phrase_binary(struct site *site, enum ir_opcode opcode);
// The op as it stands.
const char *phrase_op(struct site *site, MlirOperation op);
// Says that a constant operand of the site gets these bits, as in "2 becomes 3 in x * 2".
const char *phrase_new_constant(struct site *site, int position, uint64_t bits);
// What an op gives, such as "sum".
const char *phrase_noun(const struct site *site, enum ir_opcode opcode);
// What the author calls an op, such as "exp2", and a format, such as "bf16" or "bfloat16".
const char *phrase_name(const struct site *site, enum ir_opcode opcode);
const char *phrase_format(const struct site *site, enum format format);
const char *phrase_number(struct site *site, enum format format, uint64_t bits);
const char *phrase_predicate(enum ir_predicate predicate);

// A key for site_offer.
const char *phrase_key(struct site *site, int number);
