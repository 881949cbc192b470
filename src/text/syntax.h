// Private to src/text. What follows each op's mnemonic, as a row of pieces. The parser and the
// printer both follow it, so they cannot disagree.
#pragma once

#include "ir/op.h"

// A piece is written between its `lead` and its `trail`. Where there is nothing to write, as for an
// operand or attribute that the op lacks, those two are left out as well.
enum piece_kind {
    PIECE_END,
    PIECE_TEXT,
    PIECE_DICTIONARY, // where attributes may also stand in braces; never printed

    PIECE_OPERANDS,   // of one role
    PIECE_TYPES,      // of those operands
    PIECE_ONE_TYPE,   // the same, but one type may stand for them all
    PIECE_EXTENTS,    // a tensor view's sizes or strides: numbers mixed with operands
    PIECE_VIEW_TYPES, // the types that go into a tensor view, and its own

    PIECE_ATTRIBUTE,
    PIECE_OPTION,   // an attribute that is left out at its fallback; neighbours come in any order
    PIECE_PRODUCER, // a module's dictionary

    PIECE_RESULTS,      // a type for each
    PIECE_LOOP_RESULTS, // the same, after an arrow only if there are operands
    PIECE_RESULT,       // one type for them all
    PIECE_RESULT_LIKE,  // not written: an operand's type

    PIECE_INDUCTION,  // the name of a `for`'s first argument
    PIECE_ITERATED,   // arguments, each with the operand that starts it
    PIECE_PARAMETERS, // arguments, each with its type
    PIECE_REGION,
    PIECE_ELSE,
};

struct piece {
    enum piece_kind kind;
    int subject; // a role or an attribute
    const char *lead;
    const char *trail;
};

// Each row ends with PIECE_END.
extern const struct piece *const syntax_table[IR_OPCODE_COUNT];

static inline const char *syntax_lead(const struct piece *piece, int operand_count) {
    return piece->kind == PIECE_LOOP_RESULTS && !operand_count ? " : " : piece->lead;
}

// The terminator that a region of this op may leave out, or IR_NO_OP.
enum ir_opcode syntax_implicit_terminator(enum ir_opcode opcode);
