// Fourier-Motzkin elimination. Each row says that a polynomial is at least 0. To remove an atom x,
// each lower bound v * x + r >= 0 is combined with each upper bound s - w * x >= 0 into w * r + v *
// s >= 0, which follows from them whenever v and w are not negative. The rows are contradictory if
// the bounds of one show it to be negative. Each row is also divided by the gcd of its factors and
// rounded, as in the Omega test, which is where integers give more than reals.
//
// An atom brings in its definition when its turn comes: its range, and for q = a / d the rows q * d
// <= a < q * d + d. Dropping a row is always sound, so every limit here just drops rows.
#include "prove/solve/elimination.h"

#include "prove/term/integer.h"

enum {
    MAX_ROWS = 40,
    MAX_BOUNDS = 12,
    MAX_ROUNDS = 40,
};

// Each row is at least 0. Rows that do not fit are left out, which is safe.
struct system {
    struct graph *graph;
    bool is_refuted;
    int count;
    struct poly rows[MAX_ROWS];
};

// With a weight that is not negative: weight * atom + rest >= 0 for a lower bound, and
// rest - weight * atom >= 0 for an upper one.
struct bound {
    struct poly weight;
    struct poly rest;
    bool is_definition;
};

struct bounds {
    const struct term *atom;
    int counts[2];
    struct bound sides[2][MAX_BOUNDS]; // lower, then upper
};

static bool differ_by_constant(const struct poly *a, const struct poly *b) {
    size_t count = (size_t)a->count;
    return a->count == b->count &&
           memcmp(a->monomials, b->monomials, count * sizeof *a->monomials) == 0 &&
           memcmp(a->factors, b->factors, count * sizeof *a->factors) == 0;
}

// Of two rows that differ by a constant, the smaller implies the other.
static void add_row(struct system *system, struct poly *row) {
    system->graph->steps--;
    poly_reduce(row);
    struct interval interval = poly_bounds(row);
    system->is_refuted |= interval.high < 0;
    if (interval.low >= 0 || row->is_lost) {
        return;
    }
    for (int i = 0; i < system->count; i++) {
        if (differ_by_constant(&system->rows[i], row)) {
            system->rows[i].constant = wide_min(system->rows[i].constant, row->constant);
            return;
        }
    }
    if (system->count < MAX_ROWS) {
        system->rows[system->count++] = *row;
    }
}

// An atom ranks above all that its definition speaks of, so it does not come back.
static const struct term *highest_atom(const struct system *system) {
    const struct term *best = NULL;
    for (int i = 0; i < system->count; i++) {
        for (int j = 0; j < system->rows[i].count; j++) {
            const struct term *atoms[POLY_MAX_DEGREE];
            for (int k = poly_atoms(system->rows[i].monomials[j], atoms) - 1; k >= 0; k--) {
                bool is_higher = !best || atoms[k]->rank > best->rank ||
                                 (atoms[k]->rank == best->rank && term_precedes(best, atoms[k]));
                best = is_higher ? atoms[k] : best;
            }
        }
    }
    return best;
}

// Returns whether the row has the atom. One that is not a bound on it is lost.
static bool add_bound(struct graph *graph, struct bounds *bounds, const struct poly *row,
                      bool is_definition) {
    struct poly weight;
    struct poly rest;
    poly_clear(&weight);
    poly_clear(&rest);
    rest.constant = row->constant;
    bool is_linear = !row->is_lost;
    for (int i = 0; i < row->count; i++) {
        const struct term *monomial = row->monomials[i];
        if (monomial == bounds->atom) {
            weight.constant = row->factors[i];
            continue;
        }
        const struct term *cofactor = poly_cofactor(graph, monomial, bounds->atom);
        is_linear &= !cofactor || !poly_cofactor(graph, cofactor, bounds->atom);
        poly_add_term(cofactor ? &weight : &rest, cofactor ? cofactor : monomial, row->factors[i]);
    }
    if (weight.count == 0 && weight.constant == 0) {
        return false;
    }
    struct interval sign = poly_bounds(&weight);
    int side = sign.low < 0;
    if (is_linear && (sign.low >= 0 || sign.high <= 0) && bounds->counts[side] < MAX_BOUNDS) {
        struct bound *bound = &bounds->sides[side][bounds->counts[side]++];
        poly_clear(&bound->weight);
        poly_add(&bound->weight, &weight, side ? -1 : 1);
        bound->rest = rest;
        bound->is_definition = is_definition;
    }
    return true;
}

// Defines a >= b + gap, where NULL is 0.
static void define(struct graph *graph, struct bounds *bounds, const struct term *a,
                   const struct term *b, wide gap) {
    struct poly row;
    poly_clear(&row);
    row.constant = -gap;
    if (a) {
        poly_add_term(&row, a, 1);
    }
    if (b) {
        poly_add_term(&row, b, -1);
    }
    add_bound(graph, bounds, &row, true);
}

static void define_division(struct graph *graph, struct bounds *bounds) {
    const struct term *atom = bounds->atom;
    const struct term *dividend = atom->operands[0];
    const struct term *divisor = atom->operands[1];
    if (term_is(atom, TERM_QUOTIENT)) {
        const struct term *multiple = poly_times(graph, atom, divisor);
        define(graph, bounds, dividend, multiple, 0);
        define(graph, bounds, poly_plus(graph, multiple, divisor), dividend, 1);
        return;
    }
    const struct term *quotient = integer_divide(graph, dividend, divisor);
    const struct term *rest = poly_minus(graph, dividend, poly_times(graph, quotient, divisor));
    define(graph, bounds, atom, rest, 0);
    define(graph, bounds, rest, atom, 0);
    define(graph, bounds, divisor, atom, 1);
}

// What wrapped many times over has no quotient worth speaking of.
static bool is_scrambled(const struct term *atom) {
    struct interval dividend = atom->operands[0]->interval;
    struct interval divisor = atom->operands[1]->interval;
    return term_is(atom, TERM_REMAINDER) && divisor.low > INT32_MAX &&
           dividend.high - dividend.low > 2 * divisor.high;
}

static void add_definitions(struct graph *graph, struct bounds *bounds) {
    const struct term *atom = bounds->atom;
    if (atom->interval.low > -WIDE_LIMIT) {
        define(graph, bounds, atom, NULL, atom->interval.low);
    }
    if (atom->interval.high < WIDE_LIMIT) {
        define(graph, bounds, NULL, atom, -atom->interval.high);
    }
    if (term_is(atom, TERM_BLOCK)) {
        define(graph, bounds, atom->operands[0], atom, 1);
    } else if (term_is(atom, TERM_INPUT) && atom->count == 3) {
        define(graph, bounds, atom, atom->operands[1], 0);
        define(graph, bounds, atom->operands[2], atom, 0);
    } else if ((term_is(atom, TERM_QUOTIENT) || term_is(atom, TERM_REMAINDER)) &&
               atom->operands[1]->interval.low >= 1 && !is_scrambled(atom)) {
        define_division(graph, bounds);
    } else if (term_is(atom, TERM_REMAINDER) && atom->operands[0]->interval.low >= 0) {
        // a % d is a less a multiple of d that is not negative, or is 0 if d is below 1.
        define(graph, bounds, atom->operands[0], atom, 0);
    }
}

static void eliminate(struct system *system, const struct term *atom) {
    struct bounds bounds;
    bounds.atom = atom;
    bounds.counts[0] = 0;
    bounds.counts[1] = 0;
    add_definitions(system->graph, &bounds);
    for (int i = system->count - 1; i >= 0; i--) {
        if (add_bound(system->graph, &bounds, &system->rows[i], false)) {
            system->rows[i] = system->rows[--system->count];
        }
    }
    for (int i = bounds.counts[0] - 1; i >= 0; i--) {
        for (int j = bounds.counts[1] - 1; j >= 0 && !system->is_refuted; j--) {
            const struct bound *lower = &bounds.sides[0][i];
            const struct bound *upper = &bounds.sides[1][j];
            // Two definitions would give a row that is true anyway.
            if (lower->is_definition && upper->is_definition) {
                continue;
            }
            struct poly row;
            poly_clear(&row);
            poly_add_product(system->graph, &row, &upper->weight, &lower->rest);
            poly_add_product(system->graph, &row, &lower->weight, &upper->rest);
            add_row(system, &row);
        }
    }
}

static bool has_cases(const struct term *atom) {
    return term_is(atom, TERM_SELECT) ||
           (term_is(atom, TERM_QUOTIENT) && atom->interval.high - atom->interval.low == 1);
}

bool elimination_refutes(struct graph *graph, const struct term *const *literals, int count,
                         struct splits *candidates) {
    struct system system;
    system.graph = graph;
    system.is_refuted = false;
    system.count = 0;
    for (int i = 0; i < count; i++) {
        if (term_is(literals[i], TERM_NONNEGATIVE)) {
            struct poly row;
            poly_load(&row, literals[i]->operands[0]);
            add_row(&system, &row);
        }
    }
    for (int round = 0; round < MAX_ROUNDS && system.count > 0 && !system.is_refuted; round++) {
        const struct term *atom = highest_atom(&system);
        if (has_cases(atom) && candidates->count < ELIMINATION_MAX_LITERALS) {
            candidates->terms[candidates->count++] = atom;
        }
        eliminate(&system, atom);
    }
    return system.is_refuted;
}
