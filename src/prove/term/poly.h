// Integer terms as polynomials. Sums and products that are equal by algebra have one form.
#pragma once

#include "prove/term/term.h"

enum {
    POLY_MAX_MONOMIALS = 16,
    POLY_MAX_DEGREE = 6,
};

// Start one with poly_clear or poly_load.
struct poly {
    int count;
    bool is_lost; // it outgrew the limits, and stands for nothing
    wide constant;
    const struct term *monomials[POLY_MAX_MONOMIALS]; // in order; none is a constant or a POLY
    wide factors[POLY_MAX_MONOMIALS];                 // none is 0
};

void poly_clear(struct poly *poly);
void poly_load(struct poly *poly, const struct term *term);
void poly_add_term(struct poly *sum, const struct term *term, wide factor);
void poly_add(struct poly *sum, const struct poly *other, wide factor);
void poly_add_product(struct graph *graph, struct poly *sum, const struct poly *a,
                      const struct poly *b);
// Divides by what the factors have in common, and keeps the sign of every value.
void poly_reduce(struct poly *poly);
// Says nothing of bits.
struct interval poly_bounds(const struct poly *poly);
// The polynomial is not lost.
const struct term *poly_term(struct graph *graph, const struct poly *poly);

// Copies out the atoms that a monomial is the product of, and returns how many there are.
int poly_atoms(const struct term *monomial, const struct term **atoms);

// The monomial with one `atom` taken out, which may leave the constant 1; NULL if it has none.
const struct term *poly_cofactor(struct graph *graph, const struct term *monomial,
                                 const struct term *atom);

// a + factor * b
const struct term *poly_combine(struct graph *graph, const struct term *a, wide factor,
                                const struct term *b);
const struct term *poly_times(struct graph *graph, const struct term *a, const struct term *b);

static inline const struct term *poly_plus(struct graph *graph, const struct term *a,
                                           const struct term *b) {
    return poly_combine(graph, a, 1, b);
}

static inline const struct term *poly_minus(struct graph *graph, const struct term *a,
                                            const struct term *b) {
    return poly_combine(graph, a, -1, b);
}

static inline const struct term *poly_offset(struct graph *graph, const struct term *a,
                                             wide amount) {
    return poly_plus(graph, a, term_integer(graph, amount));
}

static inline const struct term *poly_scale(struct graph *graph, const struct term *a,
                                            wide factor) {
    return poly_combine(graph, term_integer(graph, 0), factor, a);
}
