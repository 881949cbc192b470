// A canonical form for integer arithmetic: a sum of monomials with constant factors, sorted by
// hash. A monomial is a product of atoms, and an atom is any term that is not a sum or a product.
// The ring laws are sound here because these are mathematical integers: wrapping is a remainder,
// and so an atom. A polynomial that outgrows the limits is kept unexpanded, as a TERM_GROUP.
#include "prove/term/poly.h"

#include "base/die.h"

void poly_clear(struct poly *poly) {
    poly->count = 0;
    poly->is_lost = false;
    poly->constant = 0;
}

void poly_load(struct poly *poly, const struct term *term) {
    poly_clear(poly);
    poly_add_term(poly, term, 1);
}

// a + b * c, or 0 with the polynomial marked as lost.
static wide accumulate(struct poly *poly, wide a, wide b, wide c) {
    wide product = wide_multiply(b, c);
    if (wide_abs(product) >= WIDE_LIMIT || wide_abs(a + product) >= WIDE_LIMIT) {
        poly->is_lost = true;
        return 0;
    }
    return a + product;
}

static void add_monomial(struct poly *sum, const struct term *monomial, wide a, wide b) {
    int at = 0;
    while (at < sum->count && term_precedes(sum->monomials[at], monomial)) {
        at++;
    }
    bool is_known = at < sum->count && sum->monomials[at] == monomial;
    wide factor = accumulate(sum, is_known ? sum->factors[at] : 0, a, b);
    if (is_known && factor == 0) {
        for (sum->count--; at < sum->count; at++) {
            sum->monomials[at] = sum->monomials[at + 1];
            sum->factors[at] = sum->factors[at + 1];
        }
    } else if (is_known) {
        sum->factors[at] = factor;
    } else if (sum->count == POLY_MAX_MONOMIALS) {
        sum->is_lost = true;
    } else if (factor != 0) {
        for (int i = sum->count++; i > at; i--) {
            sum->monomials[i] = sum->monomials[i - 1];
            sum->factors[i] = sum->factors[i - 1];
        }
        sum->monomials[at] = monomial;
        sum->factors[at] = factor;
    }
}

void poly_add_term(struct poly *sum, const struct term *term, wide factor) {
    if (term_is(term, TERM_CONSTANT)) {
        sum->constant = accumulate(sum, sum->constant, term->interval.low, factor);
    } else if (term_is(term, TERM_POLY)) {
        for (int i = 0; i < term->count; i++) {
            add_monomial(sum, term->operands[i], term->factors[i], factor);
        }
        sum->constant = accumulate(sum, sum->constant, term->factors[term->count], factor);
    } else {
        add_monomial(sum, term, 1, factor);
    }
}

void poly_add(struct poly *sum, const struct poly *other, wide factor) {
    sum->is_lost |= other->is_lost;
    for (int i = 0; i < other->count; i++) {
        add_monomial(sum, other->monomials[i], other->factors[i], factor);
    }
    sum->constant = accumulate(sum, sum->constant, other->constant, factor);
}

static const struct term *make_product(struct graph *graph, const struct term **atoms, int count) {
    if (count <= 1) {
        return count ? atoms[0] : term_integer(graph, 1);
    }
    term_sort(atoms, count, false);
    struct term draft = {.label = {.kind = TERM_PRODUCT}, .count = count, .operands = atoms};
    draft.interval = atoms[0]->interval;
    for (int i = 1; i < count; i++) {
        draft.interval = interval_multiply(draft.interval, atoms[i]->interval);
    }
    // A square is not negative.
    if (count == 2 && atoms[0] == atoms[1]) {
        draft.interval.low = wide_max(draft.interval.low, 0);
    }
    return term_make(graph, &draft);
}

int poly_atoms(const struct term *monomial, const struct term **atoms) {
    if (!term_is(monomial, TERM_PRODUCT)) {
        atoms[0] = monomial;
        return 1;
    }
    memcpy(atoms, monomial->operands, (size_t)monomial->count * sizeof *atoms);
    return monomial->count;
}

void poly_add_product(struct graph *graph, struct poly *sum, const struct poly *a,
                      const struct poly *b) {
    sum->is_lost |= a->is_lost;
    poly_add(sum, b, a->constant);
    for (int i = 0; i < a->count && !sum->is_lost; i++) {
        add_monomial(sum, a->monomials[i], a->factors[i], b->constant);
        for (int j = 0; j < b->count && !sum->is_lost; j++) {
            const struct term *atoms[2 * POLY_MAX_DEGREE];
            int degree = poly_atoms(a->monomials[i], atoms);
            degree += poly_atoms(b->monomials[j], atoms + degree);
            if (degree > POLY_MAX_DEGREE) {
                sum->is_lost = true;
                return;
            }
            add_monomial(sum, make_product(graph, atoms, degree), a->factors[i], b->factors[j]);
        }
    }
}

// Over the integers, g * p + c >= 0 exactly when p + floor(c / g) >= 0.
void poly_reduce(struct poly *poly) {
    wide common = 0;
    for (int i = 0; i < poly->count && common != 1; i++) {
        common = wide_gcd(poly->factors[i], common);
    }
    if (common > 1) {
        for (int i = 0; i < poly->count; i++) {
            poly->factors[i] /= common;
        }
        poly->constant = wide_floor_divide(poly->constant, common);
    }
}

// Adds a bound times a factor to a bound of the same side. `limit` is that side's infinity.
static wide add_bound(wide total, wide bound, wide factor, wide limit) {
    wide product = factor == 1 ? bound : wide_multiply(bound, factor);
    if (total == limit || product == limit) {
        return limit;
    }
    return wide_saturate(total + product);
}

struct interval poly_bounds(const struct poly *poly) {
    struct interval total = {poly->constant, poly->constant, -1};
    for (int i = 0; i < poly->count; i++) {
        const struct interval *each = &poly->monomials[i]->interval;
        wide factor = poly->factors[i];
        total.low = add_bound(total.low, factor > 0 ? each->low : each->high, factor, -WIDE_LIMIT);
        total.high = add_bound(total.high, factor > 0 ? each->high : each->low, factor, WIDE_LIMIT);
    }
    return poly->is_lost ? interval_any() : total;
}

static struct interval poly_interval(const struct poly *poly) {
    struct interval total = {poly->constant, poly->constant, poly->constant};
    for (int i = 0; i < poly->count; i++) {
        wide factor = poly->factors[i];
        struct interval each = poly->monomials[i]->interval;
        if (factor != 1) {
            each = interval_multiply(each, (struct interval){factor, factor, factor});
        }
        total = interval_add(total, each);
    }
    return total;
}

const struct term *poly_term(struct graph *graph, const struct poly *poly) {
    REQUIRE(!poly->is_lost);
    if (poly->count == 1 && poly->factors[0] == 1 && poly->constant == 0) {
        return poly->monomials[0];
    }
    wide factors[POLY_MAX_MONOMIALS + 1];
    memcpy(factors, poly->factors, (size_t)poly->count * sizeof *factors);
    factors[poly->count] = poly->constant;
    struct term draft = {
        {.kind = TERM_POLY}, .count = poly->count, .operands = poly->monomials, .factors = factors};
    draft.interval = poly_interval(poly);
    return term_settle(graph, &draft);
}

const struct term *poly_cofactor(struct graph *graph, const struct term *monomial,
                                 const struct term *atom) {
    const struct term *atoms[POLY_MAX_DEGREE];
    int degree = poly_atoms(monomial, atoms);
    for (int i = 0; i < degree; i++) {
        if (atoms[i] == atom) {
            atoms[i] = atoms[degree - 1];
            return make_product(graph, atoms, degree - 1);
        }
    }
    return NULL;
}

static const struct term *group(struct graph *graph, const struct term *term) {
    struct term draft = {
        {.kind = TERM_GROUP}, .interval = term->interval, .count = 1, .operands = &term};
    return term_make(graph, &draft);
}

const struct term *poly_combine(struct graph *graph, const struct term *a, wide factor,
                                const struct term *b) {
    if (term_is_integer(b, 0)) {
        return a;
    }
    struct poly sum;
    poly_load(&sum, a);
    poly_add_term(&sum, b, factor);
    if (sum.is_lost) {
        poly_load(&sum, group(graph, a));
        // The second wrapper keeps the two apart if they are the same term, so no factor can
        // overflow.
        poly_add_term(&sum, group(graph, group(graph, b)), factor);
    }
    return poly_term(graph, &sum);
}

const struct term *poly_times(struct graph *graph, const struct term *a, const struct term *b) {
    struct poly left;
    struct poly right;
    struct poly product;
    poly_load(&left, a);
    poly_load(&right, b);
    poly_clear(&product);
    poly_add_product(graph, &product, &left, &right);
    if (product.is_lost) {
        return make_product(graph, (const struct term *[]){group(graph, a), group(graph, b)}, 2);
    }
    return poly_term(graph, &product);
}
