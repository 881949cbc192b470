// Faults in integer arithmetic: signedness, width and the wrong operation.
#include "mutators/catalogue.h"

#include "mutate/replacement.h"
#include "numeric/codec.h"

#include <math.h>

static bool is_signed(MlirOperation op) {
    return ir_number(op, IR_ATTR_SIGNEDNESS) == IR_SIGNED;
}

static bool is_signed_shift(MlirOperation op) {
    return ir_is(op, IR_SHRI) && is_signed(op);
}

static const char *other_signedness(MlirOperation op, enum ir_attr attr) {
    return ir_attr_table[attr].words[!ir_number(op, attr)];
}

static void flip(MlirOperation op, enum ir_attr attr) {
    ir_set_number(op, attr, !ir_number(op, attr));
}

static bool has_negative_operand(struct site *site) {
    for (int i = 0; i < ir_operand_count(site->op); i++) {
        if (site_may_be_negative(site, site_operand(site, i))) {
            return true;
        }
    }
    return false;
}

void mutate_shri_always_logical(struct site *site) {
    if (is_signed_shift(site->op) &&
        site_offer(site, "", "%s fills with zeros, not with the sign", phrase_op(site, site->op))) {
        ir_set_number(site->op, IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
    }
    if (!ir_is(site->op, IR_ENTRY)) {
        return;
    }
    LIST(MlirOperation) shifts = {0};
    IR_EACH_NESTED_OP (op, site->op) {
        if (is_signed_shift(op) && site_could_be(site, op)) {
            LIST_ADD(site->arena, shifts, op);
        }
    }
    if (shifts.count < 2) {
        return;
    }
    site_blame(site, shifts.items[0]);
    if (site_offer(site, "all", "all %zu signed shifts fill with zeros", shifts.count)) {
        for (size_t i = 0; i < shifts.count; i++) {
            ir_set_number(shifts.items[i], IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
        }
    }
}

void mutate_shri_always_arithmetic(struct site *site) {
    if (ir_is(site->op, IR_SHRI) && !is_signed(site->op) &&
        site_may_be_negative(site, site_operand(site, 0)) &&
        site_offer(site, "", "%s fills with the sign, not with zeros", phrase_op(site, site->op))) {
        ir_set_number(site->op, IR_ATTR_SIGNEDNESS, IR_SIGNED);
    }
}

void mutate_shift_direction_swapped(struct site *site) {
    bool goes_left = ir_is(site->op, IR_SHLI);
    if ((goes_left || ir_is(site->op, IR_SHRI)) &&
        site_offer(site, "", "%s shifts %s", phrase_op(site, site->op),
                   goes_left ? "right" : "left")) {
        site_change_opcode(site, goes_left ? IR_SHRI : IR_SHLI);
    }
}

void mutate_exti_sign_flipped(struct site *site) {
    if (ir_is(site->op, IR_EXTI) && !site_is_plumbing(site) && has_negative_operand(site) &&
        site_offer(site, "", "%s is widened as %s", phrase_value(site, site_operand(site, 0)),
                   other_signedness(site->op, IR_ATTR_SIGNEDNESS))) {
        flip(site->op, IR_ATTR_SIGNEDNESS);
    }
}

// Out of range, a conversion that does not saturate is undefined. This clamps as a GPU would.
static void flip_conversion(struct site *site) {
    MlirValue source = site_operand(site, 0);
    if (!match_has_arithmetic(ir_type_of(source)->format)) {
        source = ir_make_convert(site->before, source, FORMAT_F32);
    }
    const struct ir_type *type = ir_type_of(source);
    double largest = nextafter(ldexp(1, format_bits(site_type(site)->format) - 1), 0);
    uint64_t limit = is_signed(site->op) ? 0 : codec_encode(type->format, largest, ROUND_ZERO);
    site_set_operand(site, 0,
                     ir_make_binary(site->before, is_signed(site->op) ? IR_MAXF : IR_MINF, source,
                                    ir_make_bits(site->before, type, limit)));
    flip(site->op, IR_ATTR_SIGNEDNESS);
}

static void flip_product(struct site *site) {
    for (int side = 0; side < 2; side++) {
        enum ir_attr attr = side ? IR_ATTR_RHS_SIGNEDNESS : IR_ATTR_SIGNEDNESS;
        if (site_may_be_negative(site, site_operand(site, side)) &&
            site_offer(site, phrase_key(site, side), "the matrix product reads %s as %s",
                       phrase_value(site, site_operand(site, side)),
                       other_signedness(site->op, attr))) {
            flip(site->op, attr);
            return;
        }
    }
}

static bool depends_on_signedness(MlirOperation op) {
    switch (ir_opcode(op)) {
    case IR_DIVI:
    case IR_REMI:
    case IR_MAXI:
    case IR_MINI:
    case IR_ITOF:
    case IR_FTOI:
        return true;
    case IR_CMPI:
        return ir_number(op, IR_ATTR_PREDICATE) >= IR_LESS;
    default:
        return false;
    }
}

void mutate_signedness_flipped(struct site *site) {
    if (ir_is(site->op, IR_MMAI)) {
        flip_product(site);
        return;
    }
    MlirOperation combiner = match_combiner(site->op);
    MlirOperation op = combiner.ptr ? combiner : site->op;
    if (!depends_on_signedness(op) || site_is_plumbing(site) ||
        !(ir_is(op, IR_FTOI) || has_negative_operand(site)) ||
        !site_offer(site, "", "%s is computed as %s", phrase_op(site, site->op),
                    other_signedness(op, IR_ATTR_SIGNEDNESS))) {
        return;
    }
    if (combiner.ptr) {
        site_change_combiner(site, ir_opcode(op), is_signed(op) ? IR_UNSIGNED : IR_SIGNED);
    } else if (ir_is(op, IR_FTOI) && !ir_number(op, IR_ATTR_SATURATING)) {
        flip_conversion(site);
    } else {
        flip(op, IR_ATTR_SIGNEDNESS);
        if (ir_number(op, IR_ATTR_ROUNDING) == ROUND_NEGATIVE_INF) {
            // An unsigned division has no such mode, and needs none.
            ir_set_number(op, IR_ATTR_ROUNDING, ROUND_ZERO);
        }
    }
}

void mutate_int_op_replaced(struct site *site) {
    static const struct replacement replacements[] = {
        {IR_ADDI, IR_SUBI, IR_MAXI},  {IR_SUBI, IR_ADDI, IR_NO_OP},   {IR_MULI, IR_ADDI, IR_ADDI},
        {IR_MAXI, IR_MINI, IR_MINI},  {IR_MINI, IR_MAXI, IR_MAXI},    {IR_DIVI, IR_REMI, IR_NO_OP},
        {IR_REMI, IR_DIVI, IR_NO_OP}, {IR_MULHII, IR_MULI, IR_NO_OP},
    };
    replacement_offer(site, replacements, COUNT_OF(replacements));
}

void mutate_bit_op_replaced(struct site *site) {
    static const struct replacement replacements[] = {
        {IR_ANDI, IR_ORI, IR_ORI},
        {IR_ORI, IR_ANDI, IR_ANDI},
        {IR_XORI, IR_ORI, IR_ORI},
    };
    // An input that shows a term of a mask to be missing shows this too.
    if (!ir_is(site->op, IR_ANDI) || flow_of(site->flow, site_result(site)).uses != FLOW_MASK ||
        site_type(site)->format != FORMAT_I1) {
        replacement_offer(site, replacements, COUNT_OF(replacements));
    }
}

void mutate_division_rounding_changed(struct site *site) {
    static const char *const directions[] = {
        [ROUND_ZERO] = "towards zero", [ROUND_NEGATIVE_INF] = "down", [ROUND_POSITIVE_INF] = "up"};
    if (!ir_is(site->op, IR_DIVI)) {
        return;
    }
    // With no negative operand, down is towards zero.
    bool has_floor = is_signed(site->op) && has_negative_operand(site);
    int64_t old = ir_number(site->op, IR_ATTR_ROUNDING);
    old = old == ROUND_NEGATIVE_INF && !has_floor ? ROUND_ZERO : old;
    for (int mode = ROUND_ZERO; mode <= ROUND_POSITIVE_INF; mode++) {
        if (mode != old && (mode != ROUND_NEGATIVE_INF || has_floor) &&
            site_offer(site, phrase_key(site, mode), "%s rounds %s", phrase_op(site, site->op),
                       directions[mode])) {
            ir_set_number(site->op, IR_ATTR_ROUNDING, mode);
            return;
        }
    }
}

static MlirValue through_half_width(const struct ir_builder *builder, MlirValue value,
                                    enum ir_signedness signedness) {
    const struct ir_type *type = ir_type_of(value);
    if (type->format == FORMAT_I8) {
        // Older versions have no i4.
        MlirValue four = ir_make_bits(builder, type, 4);
        MlirValue high = ir_make_binary(builder, IR_SHLI, value, four);
        return ir_with(ir_make_binary(builder, IR_SHRI, high, four), IR_ATTR_SIGNEDNESS,
                       signedness);
    }
    MlirValue half = ir_make_convert(builder, value, type->format - 1);
    return ir_with(ir_make_convert(builder, half, type->format), IR_ATTR_SIGNEDNESS, signedness);
}

void mutate_int_narrowed(struct site *site) {
    bool loads = access_is_load(site->op);
    if (!loads && !access_is_store(site->op)) {
        return;
    }
    MlirValue value = loads ? site_result(site) : ir_operand(site->op, IR_VALUE);
    enum format format = ir_type_of(value)->format;
    if (format_is_float(format) || format < FORMAT_I8 || match_is_constant(value)) {
        return;
    }
    MlirValue target = access_target(site->op);
    const struct subject_buffer *buffer = site_buffer(site, target);
    enum ir_signedness signedness = buffer && buffer->is_unsigned ? IR_UNSIGNED : IR_SIGNED;
    int bits = format_bits(format) / 2;
    struct bounds bounds = parameter_element_bounds(site->subject, buffer);
    double limit = ldexp(1, bits - (int)signedness);
    if ((bounds.low >= -limit && bounds.high < limit) ||
        !site_offer(site, "", "what is %s %s passes through %d bits",
                    loads ? "loaded from" : "stored to", phrase_memory(site, target), bits)) {
        return;
    }
    if (loads) {
        site_replace(site, through_half_width(site->after, value, signedness));
    } else {
        ir_set_operand(site->op, IR_VALUE, through_half_width(site->before, value, signedness));
    }
}
