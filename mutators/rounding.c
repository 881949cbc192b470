// Faults of the precision class that only the last bits show. Each needs a pin.
#include "mutators/catalogue.h"

#include "numeric/codec.h"

#include <math.h>

static bool is_power_of_two(MlirValue value) {
    int exponent;
    return fabs(frexp(match_number(value), &exponent)) == 0.5;
}

static bool may_round(struct site *site) {
    switch (ir_opcode(site->op)) {
    case IR_ADDF:
    case IR_SUBF:
        return match_number(site_operand(site, 0)) != 0 && match_number(site_operand(site, 1)) != 0;
    case IR_MULF:
        return !is_power_of_two(site_operand(site, 0)) && !is_power_of_two(site_operand(site, 1));
    case IR_DIVF:
        return !is_power_of_two(site_operand(site, 1));
    case IR_FMA:
    case IR_SQRT:
        return true;
    case IR_FTOF:
        return !match_is_constant(site_result(site)) &&
               format_table[site_type(site)->format].fraction_bits <
                   format_table[ir_type_of(site_operand(site, 0))->format].fraction_bits;
    default:
        return false;
    }
}

// Most conversions take no other mode, so this clears the bits that would be rounded away.
static void truncate_conversion(struct site *site) {
    MlirValue source = site_operand(site, 0);
    if (ir_type_of(source)->format != FORMAT_F64) {
        source = ir_make_convert(site->before, source, FORMAT_F32);
    }
    enum format format = ir_type_of(source)->format;
    int lost =
        format_table[format].fraction_bits - format_table[site_type(site)->format].fraction_bits;
    MlirValue bits =
        ir_make_bitcast(site->before, source, format == FORMAT_F64 ? FORMAT_I64 : FORMAT_I32);
    MlirValue kept =
        ir_make_binary(site->before, IR_ANDI, bits,
                       ir_make_bits(site->before, ir_type_of(bits), UINT64_MAX << lost));
    site_set_operand(site, 0, ir_make_bitcast(site->before, kept, format));
}

void mutate_rounding_mode_changed(struct site *site) {
    if (!may_round(site)) {
        return;
    }
    int64_t old = ir_number(site->op, IR_ATTR_ROUNDING);
    enum rounding mode = old == ROUND_NEAREST_EVEN ? ROUND_ZERO : ROUND_NEAREST_EVEN;
    if (site_type(site)->format == FORMAT_E8M0) {
        mode = old == ROUND_ZERO ? ROUND_POSITIVE_INF : ROUND_ZERO;
    }
    if (old == ROUND_APPROX || old == ROUND_FULL ||
        !site_offer(site, "", "%s rounds %s", phrase_op(site, site->op),
                    mode == ROUND_ZERO           ? "towards zero"
                    : mode == ROUND_NEAREST_EVEN ? "to nearest"
                                                 : "up")) {
        return;
    }
    if (ir_is(site->op, IR_FTOF) && old == ROUND_NEAREST_EVEN) {
        truncate_conversion(site);
    } else {
        ir_set_number(site->op, IR_ATTR_ROUNDING, mode);
    }
}

void mutate_rounding_step_dropped(struct site *site) {
    if (!ir_is(site->op, IR_FTOF) || !ir_is(ir_definer(site_operand(site, 0)), IR_FTOF)) {
        return;
    }
    MlirValue source = ir_operand_at(ir_definer(site_operand(site, 0)), 0);
    enum format step = ir_type_of(site_operand(site, 0))->format;
    if (!match_fits_in(ir_type_of(source)->format, step) &&
        !match_fits_in(site_type(site)->format, step) && site_type(site)->format != FORMAT_E8M0 &&
        site_offer(site, "", "%s is not rounded to %s on its way", phrase_value(site, source),
                   phrase_format(site, step))) {
        site_replace(site, ir_make_convert(site->before, source, site_type(site)->format));
    }
}

// The `approx` mode leaves the bits to the hardware. These spell out what the hardware does, so
// that every backend loses the same accuracy.
static MlirValue approximation(struct site *site) {
    const struct ir_builder *after = site->after;
    MlirValue x = site_operand(site, 0);
    MlirValue one = ir_make_number(after, site_type(site), 1);
    switch (ir_opcode(site->op)) {
    case IR_DIVF:
        return ir_make_binary(after, IR_MULF, x,
                              ir_make_binary(after, IR_DIVF, one, site_operand(site, 1)));
    case IR_SQRT:
        return ir_make_binary(after, IR_DIVF, one,
                              ir_make_binary(after, IR_DIVF, one, site_result(site)));
    case IR_EXP:
        return ir_make_unary(
            after, IR_EXP2,
            ir_make_binary(after, IR_MULF, x, ir_make_number(after, site_type(site), M_LOG2E)));
    default: // the approximate tanh has the precision of an f16
        return ir_make_convert(after, ir_make_convert(after, site_result(site), FORMAT_F16),
                               FORMAT_F32);
    }
}

void mutate_approx_math(struct site *site) {
    bool has_approximation =
        ir_is(site->op, IR_SQRT) || ir_is(site->op, IR_EXP) || ir_is(site->op, IR_TANH) ||
        (ir_is(site->op, IR_DIVF) && may_round(site) && !is_power_of_two(site_operand(site, 0)));
    if (has_approximation && site_type(site)->format == FORMAT_F32 &&
        ir_number(site->op, IR_ATTR_ROUNDING) != ROUND_APPROX &&
        site_offer(site, "", "%s is approximated", phrase_op(site, site->op))) {
        site_replace(site, approximation(site));
    }
}

void mutate_ftz_toggled(struct site *site) {
    int64_t flushes = ir_number(site->op, IR_ATTR_FLUSH);
    if (flushes != IR_ABSENT && site_type(site)->format == FORMAT_F32 &&
        site_offer(site, "", "%s %s subnormals", phrase_op(site, site->op),
                   flushes ? "keeps" : "flushes")) {
        ir_set_number(site->op, IR_ATTR_FLUSH, !flushes);
    }
}
