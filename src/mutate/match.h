// Recognising values and ops, whatever shapes and formats a front end has put between them. Every
// function takes null values and ops, and matches nothing with them.
#pragma once

#include "ir/walk.h"

enum {
    // How many ops deep a pattern that branches is followed.
    MATCH_DEPTH = 8,
};

// Looks through `reshape`, `broadcast`, `ftof`, `assume` and ops that change nothing.
MlirValue match_source(MlirValue value);
// The same, and through `exti` and `trunci`.
MlirValue match_index_source(MlirValue value);

static inline MlirOperation match_op(MlirValue value) {
    return ir_definer(match_source(value));
}

// Whether match_source looks through this op.
bool match_is_transparent(MlirOperation op);
// The operand that an op such as x + 0 or x * 1 gives back, or a null value.
MlirValue match_unchanged_operand(MlirOperation op);

// Whether every lane holds one constant, which is given in the value's own format.
bool match_bits(MlirValue value, uint64_t *bits);
// That constant, with an integer read as signed. NaN if there is none, which fails every test.
double match_number(MlirValue value);

static inline bool match_is_constant(MlirValue value) {
    uint64_t bits;
    return match_bits(value, &bits);
}

// Whether all lanes are copies of one.
bool match_is_uniform(MlirValue value);
// Whether the same pure ops compute both from the same values.
bool match_same(MlirValue a, MlirValue b);

// The only op that uses the value, looking through what match_source does, or a null op.
MlirOperation match_sole_user(MlirValue value);
// Whether `test` holds for some use, looking through the same.
bool match_any_use(MlirValue value, bool (*test)(MlirOperation user, enum ir_role role));
// Whether it is only squared, or only goes into functions that give the same for x and -x.
bool match_sign_is_lost(MlirValue value);

// The one op in the body of a `reduce` or `scan` of one tile, or a null op.
MlirOperation match_combiner(MlirOperation op);
// The `reduce` or running maximum that gives the value, perhaps scaled or negated; or a null value.
MlirValue match_maximum(MlirValue value);
// If this `select` turns a remainder r into Python's, as `signs differ && r != 0 ? r + divisor :
// r`, the op that gives r. Otherwise a null op.
MlirOperation match_floored_remainder(MlirOperation op);
// The `break`, `continue` or `return` that ends one arm of an `if`, or a null op.
MlirOperation match_exit(MlirOperation op, int arm);
// Whether this is an `if` that decides when a `loop` ends.
bool match_is_loop_test(MlirOperation op);

// Whether this argument of a `loop` is 1 on the first trip and 0 after it, and is only compared
// with 0. nvcc 13.4 writes a `for` so: the flag keeps the counter from stepping before the first
// trip.
bool match_is_first_trip_flag(MlirValue value);

// How many slices an `extract` or `insert` may choose from on one axis.
int64_t match_slice_count(MlirOperation op, int axis);

// Whether the results of `earlier` may be used at `op`. Both are ops of the original.
bool match_dominates(MlirOperation earlier, MlirOperation op);

// Whether the arithmetic ops take this format.
static inline bool match_has_arithmetic(enum format format) {
    return format_is_float(format) ? format >= FORMAT_F16 && format != FORMAT_TF32
                                   : format >= FORMAT_I8;
}

// Whether every value of one float format is also one of the other.
static inline bool match_fits_in(enum format format, enum format wider) {
    return format_table[format].fraction_bits <= format_table[wider].fraction_bits &&
           format_table[format].exponent_bits <= format_table[wider].exponent_bits;
}
