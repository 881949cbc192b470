// The fault of the formula class that lies in a number: a constant that is slightly wrong.
#include "mutators/catalogue.h"

#include "numeric/codec.h"

#include <math.h>

// From this size on, a constant that is only selected or compared stands for infinity.
static const double stand_in_for_infinity = 1e9;

// The constant's neighbour, or the constant itself where it has none that is worth trying.
static uint64_t perturb_float(struct site *site, enum format format, uint64_t bits) {
    double number = codec_decode(format, bits);
    bool only_bounds = ir_is(site->op, IR_SELECT) || ir_is(site->op, IR_MAXF) ||
                       ir_is(site->op, IR_MINF) || !ir_has_trait(site->op, IR_TRAIT_PURE);
    if (number == 0 || !isfinite(number) ||
        (only_bounds && fabs(number) >= stand_in_for_infinity)) {
        return bits;
    }
    if (fabs(number) * 1.01 > codec_largest(format)) {
        return codec_encode(format, number * 0.99, ROUND_ZERO);
    }
    uint64_t nearest = codec_encode(format, number * 1.01, ROUND_NEAREST_EVEN);
    return nearest == bits ? bits + 1 : nearest;
}

// One more, or one less where more would be undefined.
static uint64_t perturb_integer(struct site *site, int position, enum format format,
                                uint64_t bits) {
    uint64_t end = 0; // the first value that the op does not take
    bool is_rhs = ir_role_at(site->op, position) == IR_RHS;
    if (is_rhs && (ir_is(site->op, IR_SHLI) || ir_is(site->op, IR_SHRI))) {
        end = (uint64_t)format_bits(format);
    } else if (ir_role_at(site->op, position) == IR_INDICES && !access_target(site->op).ptr) {
        end = (uint64_t)match_slice_count(site->op,
                                          position - ir_operands(site->op, IR_INDICES).first);
    } else if (!is_rhs || !(ir_is(site->op, IR_DIVI) || ir_is(site->op, IR_REMI))) {
        return (bits + 1) & format_mask(format);
    }
    uint64_t next = (bits + 1) & format_mask(format);
    return next != end ? next : bits - (bits > 0);
}

static uint64_t perturb(struct site *site, int position, enum format format, uint64_t bits) {
    return format_is_float(format) ? perturb_float(site, format, bits)
                                   : perturb_integer(site, position, format, bits);
}

// The operands that are left out have mutators of their own.
static bool may_perturb(struct site *site, int position) {
    enum ir_role role = ir_role_at(site->op, position);
    const struct ir_type *type = ir_type_of(site_operand(site, position));
    if (ir_is(site->op, IR_LOOP) &&
        match_is_first_trip_flag(carry_argument((struct carry){site->op, position}))) {
        return false; // 2 would set it as well as 1 does
    }
    return ir_type_is_number(type) && type->format != FORMAT_I1 && role != IR_PADDING &&
           role != IR_LOWER && role != IR_UPPER && role != IR_SIZES && !site_is_plumbing(site) &&
           !(ir_result_count(site->op) == 1 && match_is_constant(site_result(site))) &&
           site_is_used(site, site_operand(site, position));
}

static bool perturb_table(struct site *site, int position, struct ir_dense table) {
    void *elements = arena_alloc(site->arena, table.count, format_size(table.format));
    for (size_t i = 0; i < table.count; i++) {
        format_store(table.format, elements, i,
                     perturb(site, position, table.format, ir_dense_bits(table, i)));
    }
    if (memcmp(elements, table.elements, table.count * format_size(table.format)) == 0 ||
        !site_offer(site, phrase_key(site, position), "each of %zu constants is off by %s",
                    table.count, format_is_float(table.format) ? "1%" : "one")) {
        return false;
    }
    table.elements = elements;
    struct ir_draft draft = ir_draft_of(ir_definer(site_operand(site, position)));
    draft.attrs[IR_ATTR_VALUE] = ir_dense_attr(site->before->context, table);
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    site_set_operand(site, position, ir_result(ir_build(site->before, &draft), 0));
    return true;
}

// A constant is changed at one use, since front ends share and hoist them.
void mutate_constant_perturbed(struct site *site) {
    for (int i = 0; i < ir_operand_count(site->op); i++) {
        MlirValue operand = site_operand(site, i);
        uint64_t bits;
        bool is_splat = match_bits(operand, &bits);
        if ((!is_splat && !ir_is(ir_definer(operand), IR_CONSTANT)) || !may_perturb(site, i)) {
            continue;
        }
        site_name_offers_by_operand(site, i);
        if (!is_splat) {
            if (perturb_table(site, i, ir_dense(ir_definer(operand)))) {
                return;
            }
            continue;
        }
        const struct ir_type *type = ir_type_of(operand);
        uint64_t changed = perturb(site, i, type->format, bits);
        if (changed != bits &&
            site_offer(site, phrase_key(site, i), "%s", phrase_new_constant(site, i, changed))) {
            site_set_operand(site, i, ir_make_bits(site->before, type, changed));
            return;
        }
    }
}
