// The numbers of a case file as the elements of its buffers, and as text.
#pragma once

#include "case/expression.h"
#include "numeric/format.h"

struct element_type {
    enum format format;
    bool is_unsigned;
};

// Holds every value of i64 and of u64.
__extension__ typedef __int128 element_integer;

struct number_text {
    char text[40];
};

// Takes Tile IR's names, u4 to u64, and NumPy's and PyTorch's. The error has no place.
bool element_type_find(const char *name, struct element_type *type, struct error *error);
// As Tile IR spells it, or u4 to u64.
const char *element_type_name(struct element_type type);

// The least and the greatest finite value.
struct number element_lowest(struct element_type type);
struct number element_highest(struct element_type type);

struct number element_value(struct element_type type, uint64_t bits);
// Rounds a float to nearest even. Fails, with no place, for a value that the type cannot stand for.
bool element_bits(struct element_type type, struct number value, uint64_t *bits,
                  struct error *error);
// The fewest digits that give these bits again.
struct number_text element_text(struct element_type type, uint64_t bits);

static inline bool number_is_integer(struct number number) {
    return !number.is_real || number.is_wide;
}

// The number must be an integer.
static inline element_integer number_whole(struct number number) {
    return number.is_wide ? (element_integer)(uint64_t)number.integer : number.integer;
}

// The integer must be one of i64 or u64.
struct number number_of_whole(element_integer whole);
// Exact, even between an integer and a real. False if either is a NaN.
bool number_at_most(struct number a, struct number b);
// As a case file would write it.
struct number_text number_text(struct number number);
