// Faults that cost bits: a narrower format, or the wrong one.
#include "mutators/catalogue.h"

#include "numeric/codec.h"

#include <math.h>

// FORMAT_COUNT where there is none.
static enum format narrower(enum format format) {
    switch (format) {
    case FORMAT_F64:
        return FORMAT_F32;
    case FORMAT_F32:
    case FORMAT_TF32:
        return FORMAT_BF16;
    case FORMAT_F16:
    case FORMAT_BF16:
        return FORMAT_E4M3;
    default:
        return FORMAT_COUNT;
    }
}

// Whether passing through the next narrower format may change the value.
static bool may_lose_bits(MlirValue value) {
    enum format narrow = narrower(ir_type_of(value)->format);
    if (!ir_type_is_float(ir_type_of(value)) || narrow == FORMAT_COUNT) {
        return false;
    }
    if (match_is_constant(value)) {
        double number = match_number(value);
        return isfinite(number) && codec_round(narrow, number, ROUND_NEAREST_EVEN) != number;
    }
    return !match_fits_in(ir_type_of(match_source(value))->format, narrow);
}

// Names the format, and the offers that follow by it. Each format makes a mutant of its own, since
// a test of f16 in one specialisation says nothing of the tolerance for f32 in another.
static const char *name_narrower(struct site *site, const char *role, MlirValue value) {
    const char *format = phrase_format(site, narrower(ir_type_of(value)->format));
    site_name_offers(site, arena_format(site->arena, "%s %s", role, format));
    return format;
}

static MlirValue through(const struct ir_builder *builder, MlirValue value, enum format format) {
    return ir_make_convert(builder, ir_make_convert(builder, value, format),
                           ir_type_of(value)->format);
}

static MlirValue narrowed(const struct ir_builder *builder, MlirValue value) {
    return through(builder, value, narrower(ir_type_of(value)->format));
}

void mutate_result_narrowed(struct site *site) {
    if (!access_is_store(site->op) && ir_number(site->op, IR_ATTR_MODE) != IR_ATOMIC_ADDF) {
        return;
    }
    MlirValue value = ir_operand(site->op, IR_VALUE);
    if (may_lose_bits(value) &&
        site_offer(site, "", "what is stored to %s passes through %s",
                   phrase_memory(site, access_target(site->op)), name_narrower(site, "", value))) {
        ir_set_operand(site->op, IR_VALUE, narrowed(site->before, value));
    }
}

// Whether `value` is `total` with something added to it or multiplied into it.
static bool accumulates(MlirValue value, MlirValue total, bool has_grown, int depth) {
    value = match_source(value);
    MlirOperation op = ir_definer(value);
    if (ir_same(value, total) || depth == 0) {
        return has_grown && ir_same(value, total);
    }
    int first = 0;
    switch (ir_opcode(op)) {
    case IR_IF:
        for (int arm = 0; arm < 2; arm++) {
            MlirOperation last = ir_terminator(ir_body(op, arm));
            if (ir_is(last, IR_YIELD) && accumulates(ir_operand_at(last, ir_value_index(value)),
                                                     total, has_grown, depth - 1)) {
                return true;
            }
        }
        return false;
    case IR_SELECT:
        first = 1;
        break;
    case IR_ADDF:
    case IR_SUBF:
    case IR_MULF:
    case IR_FMA:
    case IR_MMAF:
    case IR_MMAF_SCALED:
        has_grown = true;
        break;
    default:
        return false;
    }
    for (int i = first; i < ir_operand_count(op); i++) {
        if (accumulates(ir_operand_at(op, i), total, has_grown, depth - 1)) {
            return true;
        }
    }
    return false;
}

void mutate_accumulator_narrowed(struct site *site) {
    MlirOperation combiner = match_combiner(site->op);
    if ((ir_is(combiner, IR_ADDF) || ir_is(combiner, IR_MULF)) &&
        may_lose_bits(site_result(site)) &&
        site_offer(site, "", "%s passes through %s", phrase_op(site, site->op),
                   name_narrower(site, "", site_result(site)))) {
        site_replace(site, narrowed(site->after, site_result(site)));
    }
    for (int i = 0; ir_is(site->op, IR_CONTINUE) && i < ir_operand_count(site->op); i++) {
        MlirValue next = site_operand(site, i);
        MlirValue total = carry_argument((struct carry){ir_enclosing_loop(site->op), i});
        if (!may_lose_bits(next) || !site_is_used(site, total) ||
            !accumulates(next, total, false, MATCH_DEPTH)) {
            continue;
        }
        site_blame(site, match_op(next));
        // A branch may give several sums, which then have one place.
        const char *name = phrase_value(site, next);
        const char *role = ir_is(match_op(next), IR_IF) ? name : "carried";
        if (site_offer(site, phrase_key(site, i), "%s passes through %s on every trip", name,
                       name_narrower(site, role, next))) {
            site_set_operand(site, i, narrowed(site->before, next));
            return;
        }
    }
}

void mutate_mma_inputs_narrowed(struct site *site) {
    if (ir_is(site->op, IR_MMAF) &&
        (may_lose_bits(site_operand(site, 0)) || may_lose_bits(site_operand(site, 1))) &&
        site_offer(site, "", "the operands of %s pass through %s", phrase_op(site, site->op),
                   name_narrower(site, "", site_operand(site, 0)))) {
        site_set_operand(site, 0, narrowed(site->before, site_operand(site, 0)));
        site_set_operand(site, 1, narrowed(site->before, site_operand(site, 1)));
    }
}

// Whether the product is added to a total that a loop carries, as its own accumulator.
static bool continues_a_total(MlirOperation product) {
    MlirValue total = match_source(ir_operand(product, IR_ACC));
    return carry_of(total).loop.ptr && !ir_definer(total).ptr;
}

// Whether anything sees more of the value than f16 holds.
static bool is_used_wide(MlirValue value) {
    if (match_fits_in(ir_type_of(value)->format, FORMAT_F16)) {
        return false;
    }
    IR_EACH_USE (use, value) {
        MlirOperation user = mlirOpOperandGetOwner(use);
        if (!match_is_transparent(user) || is_used_wide(ir_result(user, 0))) {
            return true;
        }
    }
    return false;
}

// A total over a loop is left to accumulator-narrowed.
void mutate_product_narrowed(struct site *site) {
    if ((ir_is(site->op, IR_MMAF) || ir_is(site->op, IR_MMAF_SCALED)) &&
        !continues_a_total(site->op) && is_used_wide(site_result(site)) &&
        site_offer(site, "", "%s passes through %s", phrase_op(site, site->op),
                   phrase_format(site, FORMAT_F16))) {
        site_replace(site, through(site->after, site_result(site), FORMAT_F16));
    }
}

static bool is_negation(MlirValue value) {
    return ir_is(match_op(value), IR_NEGF);
}

// Nothing cancels against zero, and a maximum is subtracted only to keep exponentials in range.
static bool may_cancel(MlirValue minuend, MlirValue subtrahend) {
    return match_number(minuend) != 0 && match_number(subtrahend) != 0 &&
           !match_maximum(subtrahend).ptr;
}

static bool offer_rounding(struct site *site, int position, bool is_subtracted) {
    MlirValue operand = site_operand(site, position);
    bool is_fused = is_subtracted && ir_is(site->op, IR_FMA);
    MlirValue meant = is_fused ? ir_operand_at(match_op(operand), 0) : operand;
    if (!may_lose_bits(meant) ||
        !site_offer(site, phrase_key(site, position), "%s is rounded to %s before %s",
                    phrase_value(site, meant),
                    name_narrower(site, phrase_key(site, position), operand),
                    is_subtracted ? "it is subtracted" : "the subtraction")) {
        return false;
    }
    site_set_operand(site, position, narrowed(site->before, operand));
    return true;
}

// A front end fuses `a * b - c` and `c - a * b` into a multiply-add with one operand negated.
static void narrow_fused_subtraction(struct site *site) {
    MlirValue lhs = site_operand(site, 0);
    MlirValue rhs = site_operand(site, 1);
    MlirValue addend = site_operand(site, 2);
    bool subtracts_product = is_negation(lhs) != is_negation(rhs);
    bool cancels = subtracts_product
                       ? !is_negation(addend) && may_cancel(addend, lhs) && may_cancel(addend, rhs)
                       : is_negation(addend) && may_cancel(lhs, addend);
    if (!cancels || offer_rounding(site, 2, !subtracts_product) ||
        !site_offer(site, "product", "the product in %s is rounded to %s before the subtraction",
                    phrase_op(site, site->op), name_narrower(site, "product", addend))) {
        return;
    }
    MlirValue product = narrowed(site->before, ir_make_binary(site->before, IR_MULF, lhs, rhs));
    site_replace(site, ir_make_binary(site->before, IR_ADDF, product, addend));
}

void mutate_subtrahend_narrowed(struct site *site) {
    if (ir_is(site->op, IR_FMA)) {
        narrow_fused_subtraction(site);
    }
    if (ir_is(site->op, IR_SUBF) && may_cancel(site_operand(site, 0), site_operand(site, 1)) &&
        !offer_rounding(site, 1, true)) {
        offer_rounding(site, 0, false);
    }
}

// The format of the same width that this one is taken for, or FORMAT_COUNT.
static enum format lookalike(enum format format) {
    static const enum format pairs[][2] = {{FORMAT_F16, FORMAT_BF16}, {FORMAT_E4M3, FORMAT_E5M2}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] == format || pairs[i][1] == format) {
            return pairs[i][pairs[i][0] == format];
        }
    }
    return FORMAT_COUNT;
}

static MlirValue through_f32(const struct ir_builder *builder, MlirValue value,
                             enum format format) {
    return ir_make_convert(builder, ir_make_convert(builder, value, FORMAT_F32), format);
}

void mutate_float_format_confused(struct site *site) {
    bool loads = access_is_load(site->op);
    if (!loads && !access_is_store(site->op)) {
        return;
    }
    MlirValue value = loads ? site_result(site) : ir_operand(site->op, IR_VALUE);
    enum format format = ir_type_of(value)->format;
    enum format other = lookalike(format);
    site_name_offers(site, format_table[format].name);
    // A store chooses a format only where the kernel converts for it.
    if (other == FORMAT_COUNT || (!loads && ir_type_of(match_source(value))->format == format) ||
        !site_offer(site, "", "%s is %s as %s, not as %s",
                    phrase_memory(site, access_target(site->op)), loads ? "read" : "written",
                    phrase_format(site, other), phrase_format(site, format))) {
        return;
    }
    if (loads) {
        site_replace(site,
                     through_f32(site->after, ir_make_bitcast(site->after, value, other), format));
    } else {
        ir_set_operand(
            site->op, IR_VALUE,
            ir_make_bitcast(site->before, through_f32(site->before, value, other), format));
    }
}

// The value under any `minf` and `maxf` against constants.
static MlirValue unclamped(MlirValue value) {
    for (MlirOperation op = ir_definer(value); ir_is(op, IR_MINF) || ir_is(op, IR_MAXF);
         op = ir_definer(value)) {
        int bound = match_is_constant(ir_operand_at(op, 1));
        if (!match_is_constant(ir_operand_at(op, bound))) {
            break;
        }
        value = ir_operand_at(op, !bound);
    }
    return value;
}

// Out of range, a plain `ftoi` is undefined, and a GPU saturates anyway. So the mutant converts to
// 64 bits and wraps.
void mutate_saturation_dropped(struct site *site) {
    if (!ir_is(site->op, IR_FTOI) || site_type(site)->format == FORMAT_I64) {
        return;
    }
    MlirValue source = unclamped(site_operand(site, 0));
    bool saturates = ir_number(site->op, IR_ATTR_SATURATING);
    if ((saturates || !ir_same(source, site_operand(site, 0))) &&
        site_offer(site, "", "the conversion of %s to %s wraps, and does not saturate",
                   phrase_value(site, source), phrase_format(site, site_type(site)->format))) {
        MlirValue wide = ir_with(ir_make_convert(site->before, source, FORMAT_I64),
                                 IR_ATTR_SATURATING, saturates);
        site_replace(site, ir_make_convert(site->before, wide, site_type(site)->format));
    }
}
