// The numbers that expressions work on: integers of up to 64 bits, and reals.
#pragma once

#include "numeric/format.h"

// A number as the file wrote it. An integer is never passed through a double.
struct number {
    bool is_real;
    int64_t integer;
    double real;
    bool is_wide; // an integer from 2^63 up: `is_real` is set, and `integer` has its exact bits
};

static inline struct number number_of_integer(int64_t integer) {
    return (struct number){.integer = integer};
}

static inline struct number number_of_real(double real) {
    return (struct number){.is_real = true, .real = real};
}

static inline double number_real(struct number number) {
    return number.is_real ? number.real : (double)number.integer;
}

// Holds every value of i64 and of u64.
__extension__ typedef __int128 element_integer;

struct number_text {
    char text[40];
};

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
// The fewest digits that give this value again, once rounded to the format.
struct number_text number_real_text(enum format format, double real);
