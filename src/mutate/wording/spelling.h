// How cuTile Python and Triton spell each op. One table serves to recognise an op in the source,
// and to write one that a mutator made.
#pragma once

#include "ir/walk.h"
#include "mutate/wording/code.h"
#include "subject/vocabulary.h"

struct spelling {
    const char *symbol;   // its operator, or NULL
    const char *function; // in `ct` or `tl`, or NULL
    const char *builtin;  // or NULL
};

// All NULL for an op that Python has no word for. A multiply-add is spelled as its sum.
struct spelling spelling_of(const struct vocabulary *vocabulary, MlirOperation op);
// Whether the node is written as that op would be.
bool spelling_fits(const struct vocabulary *vocabulary, MlirOperation op,
                   const struct syntax *node);

// The op on these operands. It has no text if an attribute says more than plain Python would.
// Signedness is left to the caller. `like`, which may be NULL, is a node whose style to keep.
struct code spelling_write(struct arena *arena, const struct vocabulary *vocabulary,
                           MlirOperation op, const struct code *operands,
                           const struct syntax *like);
struct code spelling_number(struct arena *arena, enum format format, uint64_t bits);
// Tile IR's integers have no sign. One that reads as negative is unsigned if the source gives it as
// a number with no sign.
bool spelling_is_unsigned(const struct syntax *node, MlirValue constant);
struct code spelling_unsigned(struct arena *arena, uint64_t bits);
struct code spelling_padding(enum ir_padding padding);
