// Integer arithmetic beyond polynomials. Wrapping is a remainder, which is dropped where the ranges
// show that nothing wraps.
#pragma once

#include "prove/term/logic.h"

// Both round down, and give 0 for a divisor below 1.
const struct term *integer_divide(struct graph *graph, const struct term *a,
                                  const struct term *divisor);
const struct term *integer_remainder(struct graph *graph, const struct term *a,
                                     const struct term *divisor);

const struct term *integer_power_of_two(struct graph *graph, const struct term *exponent);
// IR_ANDI, IR_ORI or IR_XORI, in two's complement.
const struct term *integer_bitwise(struct graph *graph, enum ir_opcode opcode, const struct term *a,
                                   const struct term *b);
// IR_MAXI or IR_MINI.
const struct term *integer_extreme(struct graph *graph, enum ir_opcode opcode, const struct term *a,
                                   const struct term *b);

// The value of the format that has the same low bits.
const struct term *integer_wrap(struct graph *graph, const struct term *a, enum format format);
// The number that a value of the format stands for.
const struct term *integer_read(struct graph *graph, const struct term *value, enum format format,
                                bool is_signed);
// The bytes that so many elements take, rounded down.
const struct term *integer_bytes(struct graph *graph, const struct term *count, enum format format);
