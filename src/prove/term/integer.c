// Rewrite rules for division, remainders and bitwise ops, on mathematical integers. Most index
// arithmetic splits a number into digits and puts it together again, and these rules undo that.
// Division rounds down, so a = (a / d) * d + a % d with 0 <= a % d < d, for negative a too. Every
// rule follows from that identity, or from reading integers in two's complement without end.
#include "prove/term/integer.h"

enum {
    RESIDUE_DEPTH = 4,
    MAX_EXPONENT = 64,
};

#define MAX_MODULUS ((wide)1 << 100)

// Whether one multiple of data overflows a word by itself, as in a hash. No fact will bound that.
static bool mixes_data(const struct term *a, const struct term *divisor) {
    for (int i = 0; term_is(a, TERM_POLY) && divisor->interval.low > INT32_MAX && i < a->count;
         i++) {
        struct interval each = a->operands[i]->interval;
        bool is_data = term_is(a->operands[i], TERM_REMAINDER) ||
                       term_is(a->operands[i], TERM_BITWISE) ||
                       term_is(a->operands[i], TERM_SELECT);
        if (is_data && wide_abs(a->factors[i]) > 1 &&
            each.high - each.low > divisor->interval.high / 2) {
            return true;
        }
    }
    return false;
}

// The quotient if it is one constant, else NULL. It is 0 where the facts give 0 <= a < divisor.
static const struct term *known_quotient(struct graph *graph, const struct term *a,
                                         const struct term *divisor) {
    struct interval quotient = interval_divide(a->interval, divisor->interval);
    if (interval_is_single(quotient)) {
        return term_integer(graph, quotient.low);
    }
    bool is_zero = graph->solver && !mixes_data(a, divisor) &&
                   logic_holds(graph, logic_compare(graph, IR_LESS, a, divisor)) &&
                   logic_holds(graph, logic_nonnegative(graph, a));
    return is_zero ? term_integer(graph, 0) : NULL;
}

// The monomial over the divisor's, or NULL. A divisor of NULL is 1.
static const struct term *divide_monomial(struct graph *graph, const struct term *monomial,
                                          const struct term *divisor) {
    const struct term *atoms[POLY_MAX_DEGREE];
    int degree = divisor ? poly_atoms(divisor, atoms) : 0;
    for (int i = 0; i < degree && monomial; i++) {
        monomial = poly_cofactor(graph, monomial, atoms[i]);
    }
    return monomial;
}

// The part of `a` that is plainly a multiple of a positive divisor, over that divisor.
static const struct term *whole_part(struct graph *graph, const struct term *a,
                                     const struct term *divisor) {
    struct poly dividend;
    struct poly by;
    struct poly part;
    poly_load(&dividend, a);
    poly_load(&by, divisor);
    poly_clear(&part);
    if (by.count == 0) {
        part.constant = dividend.constant / by.constant;
    }
    bool is_monomial = by.count == 0 || (by.count == 1 && by.constant == 0);
    for (int i = 0; i < dividend.count && is_monomial; i++) {
        wide factor = by.count ? by.factors[0] : by.constant;
        const struct term *rest =
            divide_monomial(graph, dividend.monomials[i], by.count ? by.monomials[0] : NULL);
        if (rest && dividend.factors[i] % factor == 0) {
            poly_add_term(&part, rest, dividend.factors[i] / factor);
        }
    }
    return poly_term(graph, &part);
}

// Looks for a = unit * upper + lower, where the unit divides the modulus and 0 <= lower < unit.
static wide find_digit(struct graph *graph, const struct term *a, wide modulus,
                       const struct term **upper, const struct term **lower) {
    for (int i = 0; term_is(a, TERM_POLY) && i < a->count; i++) {
        wide unit = wide_gcd(a->factors[i], modulus);
        if (unit == 1 || unit == modulus) {
            continue;
        }
        *upper = whole_part(graph, a, term_integer(graph, unit));
        *lower = poly_combine(graph, a, -unit, *upper);
        if (interval_within((*lower)->interval, interval_between(0, unit - 1))) {
            return unit;
        }
    }
    return 0;
}

static bool has_constant_divisor(const struct term *term, enum term_kind kind) {
    return term_is(term, kind) && term_is(term->operands[1], TERM_CONSTANT);
}

const struct term *integer_divide(struct graph *graph, const struct term *a,
                                  const struct term *divisor) {
    if (divisor->interval.high < 1) {
        return term_integer(graph, 0);
    }
    const struct term *known = term_is_integer(divisor, 1) ? a : known_quotient(graph, a, divisor);
    if (known) {
        return known;
    }
    if (divisor->interval.low >= 1) {
        // (part * d + rest) / d = part + rest / d, for any integer `part`.
        const struct term *part = whole_part(graph, a, divisor);
        const struct term *rest = poly_minus(graph, a, poly_times(graph, part, divisor));
        if (rest != a && term_is_integer(whole_part(graph, rest, divisor), 0)) {
            return poly_plus(graph, part, integer_divide(graph, rest, divisor));
        }
    }
    if (term_is(divisor, TERM_CONSTANT)) {
        wide by = divisor->interval.low;
        const struct term *upper;
        const struct term *lower;
        wide unit = find_digit(graph, a, by, &upper, &lower);
        if (unit) {
            // The low digit is below the unit, so it cannot carry into the quotient.
            return integer_divide(graph, upper, term_integer(graph, by / unit));
        }
        // (x / c) / d = x / (c * d), since both are positive and both divisions round down.
        if (has_constant_divisor(a, TERM_QUOTIENT) &&
            wide_multiply(a->operands[1]->interval.low, by) < MAX_MODULUS) {
            return integer_divide(graph, a->operands[0], poly_scale(graph, a->operands[1], by));
        }
    }
    return term_node(graph, (struct label){.kind = TERM_QUOTIENT},
                     interval_divide(a->interval, divisor->interval), a, divisor);
}

static const struct term *residue(struct graph *graph, const struct term *a, wide modulus,
                                  int depth);

// Factors count modulo m. In f * x, x counts only modulo m / gcd(f, m).
static const struct term *residue_of_poly(struct graph *graph, const struct term *a, wide modulus,
                                          int depth) {
    struct poly sum;
    poly_clear(&sum);
    for (int i = 0; i < a->count; i++) {
        wide factor = a->factors[i] % modulus;
        factor += 2 * factor > modulus ? -modulus : 2 * factor < -modulus ? modulus : 0;
        wide needed = modulus / wide_gcd(factor, modulus);
        poly_add_term(&sum, residue(graph, a->operands[i], needed, depth), factor);
    }
    sum.constant = (sum.constant + a->factors[a->count]) % modulus;
    return sum.is_lost ? a : poly_term(graph, &sum);
}

// A simpler term with the same remainder: what only the higher bits needed is gone. This is a
// demanded-bits analysis, for any modulus m.
static const struct term *residue(struct graph *graph, const struct term *a, wide modulus,
                                  int depth) {
    const struct term *const *x = a->operands;
    if (modulus == 1 || term_is(a, TERM_CONSTANT)) {
        return term_integer(graph, a->interval.low % modulus);
    }
    if (depth == 0) {
        return a;
    }
    if (term_is(a, TERM_POLY)) {
        return residue_of_poly(graph, a, modulus, depth);
    }
    // x % (k * m) differs from x by a multiple of m.
    if (has_constant_divisor(a, TERM_REMAINDER) && x[1]->interval.low % modulus == 0) {
        return residue(graph, x[0], modulus, depth - 1);
    }
    if (a->interval.high - a->interval.low < modulus) {
        return a;
    }
    // Adding m * d to x adds m to x / d. A power of two divides the largest that it may be.
    if (term_is(a, TERM_QUOTIENT) && (term_is(x[1], TERM_CONSTANT) || term_is(x[1], TERM_POWER))) {
        wide needed = wide_multiply(modulus, x[1]->interval.high);
        const struct term *inner =
            needed < MAX_MODULUS ? residue(graph, x[0], needed, depth - 1) : x[0];
        return inner == x[0] ? a : integer_divide(graph, inner, x[1]);
    }
    // The low bits of a bitwise op depend only on the low bits of its operands.
    if (term_is(a, TERM_BITWISE) && wide_is_power_of_two(modulus)) {
        return integer_bitwise(graph, a->label.operation.opcode,
                               residue(graph, x[0], modulus, depth - 1),
                               residue(graph, x[1], modulus, depth - 1));
    }
    // Congruent factors have congruent products.
    if (term_is(a, TERM_PRODUCT) && a->count == 2) {
        return poly_times(graph, residue(graph, x[0], modulus, 1),
                          residue(graph, x[1], modulus, 1));
    }
    return a;
}

const struct term *integer_remainder(struct graph *graph, const struct term *a,
                                     const struct term *divisor) {
    struct interval by = divisor->interval;
    const struct term *known = by.low >= 1 ? known_quotient(graph, a, divisor) : NULL;
    // Multiples of the divisor leave the remainder as it is.
    if (!known && by.low >= 1) {
        const struct term *part = whole_part(graph, a, divisor);
        const struct term *rest = poly_minus(graph, a, poly_times(graph, part, divisor));
        rest = by.low == by.high ? residue(graph, rest, by.low, RESIDUE_DEPTH) : rest;
        known = rest == a ? NULL : known_quotient(graph, rest, divisor);
        a = rest;
    }
    if (known) {
        return poly_minus(graph, a, poly_times(graph, known, divisor));
    }
    struct interval range = interval_between(0, by.high >= WIDE_LIMIT ? by.high : by.high - 1);
    range.high =
        wide_max(0, a->interval.low >= 0 ? wide_min(range.high, a->interval.high) : range.high);
    if (by.low >= 1 && by.low == by.high) {
        const struct term *upper;
        const struct term *lower;
        wide unit = find_digit(graph, a, by.low, &upper, &lower);
        if (unit) {
            // (unit * upper + lower) % (unit * k) = unit * (upper % k) + lower, as 0 <= lower <
            // unit.
            return poly_combine(
                graph, lower, unit,
                integer_remainder(graph, upper, term_integer(graph, by.low / unit)));
        }
        // The remainder is the low bits of `a`, so it sets none that `a` does not.
        if (wide_is_power_of_two(by.low)) {
            range = interval_meet(range, (struct interval){0, range.high, a->interval.ones});
        }
    }
    return term_node(graph, (struct label){.kind = TERM_REMAINDER}, range, a, divisor);
}

const struct term *integer_power_of_two(struct graph *graph, const struct term *exponent) {
    int least = (int)wide_max(0, wide_min(exponent->interval.low, MAX_EXPONENT));
    int most = (int)wide_max(0, wide_min(exponent->interval.high, MAX_EXPONENT));
    struct interval range = interval_between((wide)1 << least, (wide)1 << most);
    range.ones &= -range.low;
    return term_node(graph, (struct label){.kind = TERM_POWER}, range, exponent, NULL);
}

// NULL where there is no simpler form.
static const struct term *with_constant(struct graph *graph, enum ir_opcode opcode,
                                        const struct term *a, wide bits) {
    if (term_is(a, TERM_CONSTANT)) {
        wide own = a->interval.low;
        return term_integer(graph, opcode == IR_ANDI  ? own & bits
                                   : opcode == IR_ORI ? own | bits
                                                      : own ^ bits);
    }
    // Where the constant has every bit that `a` may have, XOR subtracts without a borrow.
    bool covers = (a->interval.ones & ~bits) == 0;
    if (covers) {
        const struct term *constant = term_integer(graph, bits);
        return opcode == IR_ANDI ? a : opcode == IR_ORI ? constant : poly_minus(graph, constant, a);
    }
    // A mask of the low k bits is the remainder by 2^k, and one of all the rest rounds down to it.
    if (opcode == IR_ANDI && bits < MAX_MODULUS && wide_is_power_of_two(bits + 1)) {
        return integer_remainder(graph, a, term_integer(graph, bits + 1));
    }
    if (opcode == IR_ANDI && wide_is_power_of_two(-bits)) {
        return poly_scale(graph, integer_divide(graph, a, term_integer(graph, -bits)), -bits);
    }
    return NULL;
}

// On 0 and 1 the bitwise ops are the logical ones.
static const struct term *on_truths(struct graph *graph, enum ir_opcode opcode,
                                    const struct term *a, const struct term *b) {
    const struct term *left = logic_truth(graph, a);
    const struct term *right = logic_truth(graph, b);
    const struct term *both = logic_and(graph, left, right);
    if (opcode == IR_ANDI) {
        return logic_number(graph, logic_decide(graph, both));
    }
    const struct term *either = logic_or(graph, left, right);
    if (opcode == IR_XORI) {
        either = logic_and(graph, either, logic_not(graph, logic_decide(graph, both)));
    }
    return logic_number(graph, logic_decide(graph, either));
}

const struct term *integer_bitwise(struct graph *graph, enum ir_opcode opcode, const struct term *a,
                                   const struct term *b) {
    if (a == b) {
        return opcode == IR_XORI ? term_integer(graph, 0) : a;
    }
    // All three commute. A constant goes second, and other operands in order of hash.
    if (term_is(a, TERM_CONSTANT) != term_is(b, TERM_CONSTANT) ? term_is(a, TERM_CONSTANT)
                                                               : term_precedes(b, a)) {
        return integer_bitwise(graph, opcode, b, a);
    }
    struct interval x = a->interval;
    struct interval y = b->interval;
    struct label label = {.kind = TERM_BITWISE, .operation = {.opcode = (uint8_t)opcode}};
    struct interval sane = interval_between(-MAX_MODULUS, MAX_MODULUS);
    if (!interval_within(x, sane) || !interval_within(y, sane)) {
        return term_node(graph, label, interval_any(), a, b);
    }
    if (interval_within(interval_hull(x, y), interval_between(0, 1))) {
        return on_truths(graph, opcode, a, b);
    }
    // With no bit in common nothing carries, so OR and XOR are the sum.
    if ((x.ones & y.ones) == 0) {
        return opcode == IR_ANDI ? term_integer(graph, 0) : poly_plus(graph, a, b);
    }
    const struct term *simpler =
        term_is(b, TERM_CONSTANT) ? with_constant(graph, opcode, a, y.low) : NULL;
    if (simpler) {
        return simpler;
    }
    struct interval range = interval_of_bits(x, y);
    struct interval bits = {range.low, range.high, x.ones | y.ones};
    if (opcode == IR_ANDI) {
        bits.ones = x.ones & y.ones;
        bits.high = wide_min(x.low >= 0 ? x.high : range.high, y.low >= 0 ? y.high : range.high);
        // A positive mask demands no bit above its highest.
        if (term_is(b, TERM_CONSTANT) && y.low > 0) {
            a = residue(graph, a, interval_of_bits(y, y).high + 1, RESIDUE_DEPTH);
            bits = (struct interval){0, y.low, y.low & a->interval.ones};
            range = interval_any();
        }
    }
    return term_node(graph, label, interval_meet(range, bits), a, b);
}

// At a tie the two are the same integer, so either may win.
const struct term *integer_extreme(struct graph *graph, enum ir_opcode opcode, const struct term *a,
                                   const struct term *b) {
    if (term_precedes(b, a)) {
        return integer_extreme(graph, opcode, b, a);
    }
    enum ir_predicate wins = opcode == IR_MAXI ? IR_GREATER_EQUAL : IR_LESS_EQUAL;
    if (logic_holds(graph, logic_compare(graph, wins, b, a))) {
        return b;
    }
    const struct term *first_wins = logic_compare(graph, wins, a, b);
    return logic_holds(graph, first_wins) ? a : logic_select(graph, first_wins, a, b);
}

const struct term *integer_bytes(struct graph *graph, const struct term *count,
                                 enum format format) {
    return format_bits(format) == 4 ? integer_divide(graph, count, term_integer(graph, 2))
                                    : poly_scale(graph, count, (wide)format_size(format));
}

// A value that fits is itself. Any other is taken modulo 2^bits into the format's interval.
const struct term *integer_wrap(struct graph *graph, const struct term *a, enum format format) {
    struct interval values = interval_of_format(format);
    if (interval_within(a->interval, values)) {
        return a;
    }
    const struct term *modulus = term_integer(graph, values.high - values.low + 1);
    return poly_offset(graph, integer_remainder(graph, poly_offset(graph, a, -values.low), modulus),
                       values.low);
}

// Terms hold the signed reading, which is the unsigned one too unless it is negative. An i1 holds
// the unsigned reading.
const struct term *integer_read(struct graph *graph, const struct term *value, enum format format,
                                bool is_signed) {
    if (format == FORMAT_I1) {
        return is_signed ? poly_scale(graph, value, -1) : value;
    }
    if (is_signed || value->interval.low >= 0 ||
        logic_holds(graph, logic_nonnegative(graph, value))) {
        return value;
    }
    return integer_remainder(graph, value, term_integer(graph, (wide)1 << format_bits(format)));
}
