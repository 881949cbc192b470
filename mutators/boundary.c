// Faults at the edge of a tensor: masks, padding and extents.
#include "mutators/catalogue.h"

#include "mutate/view.h"
#include "numeric/codec.h"

#include <math.h>

static bool is_masked(MlirOperation op) {
    MlirValue mask = ir_operand(op, IR_MASK);
    uint64_t bits;
    return mask.ptr && !(match_bits(mask, &bits) && bits);
}

static const char *memory(struct site *site) {
    return phrase_memory(site, access_target(site->op));
}

void mutate_load_mask_dropped(struct site *site) {
    if (ir_is(site->op, IR_LOAD_PTR_TKO) && is_masked(site->op) &&
        site_offer(site, "", "every lane loads from %s, masked or not", memory(site))) {
        site_drop_operand(site, IR_PADDING);
        site_drop_operand(site, IR_MASK);
    }
}

void mutate_store_mask_dropped(struct site *site) {
    if (ir_has_trait(site->op, IR_TRAIT_WRITES) && is_masked(site->op) &&
        site_offer(site, "", "every lane stores to %s, masked or not", memory(site))) {
        site_drop_operand(site, IR_MASK);
    }
}

void mutate_mask_term_dropped(struct site *site) {
    if (!ir_is(site->op, IR_ANDI) || site_type(site)->format != FORMAT_I1 ||
        match_same(site_operand(site, 0), site_operand(site, 1))) {
        return;
    }
    for (int side = 0; side < 2; side++) {
        MlirOperation term = match_op(site_operand(site, side));
        bool is_test = ir_is(term, IR_CMPI) || ir_is(term, IR_CMPF);
        if (site_offer(site, phrase_key(site, side), "the mask does not ask for %s",
                       is_test ? phrase_op(site, term)
                               : phrase_value(site, site_operand(site, side)))) {
            site_replace(site, site_operand(site, !side));
            return;
        }
    }
}

// Whether the site is a load that may give lanes a padding value that the kernel chose.
static bool pads(struct site *site) {
    if (ir_is(site->op, IR_LOAD_PTR_TKO)) {
        return is_masked(site->op) && ir_operand(site->op, IR_PADDING).ptr;
    }
    if (!ir_is(site->op, IR_LOAD_VIEW_TKO)) {
        return false;
    }
    MlirValue view = ir_operand(site->op, IR_VIEW);
    bool overhangs = false;
    for (int axis = 0; axis < ir_type_of(view)->rank; axis++) {
        overhangs |= view_may_overhang(site, view, axis);
    }
    return overhangs && ir_type_of(view)->padding && view_is_tiled(match_op(view));
}

// Only this load is changed, so it gets a view of its own.
static void pad_view(struct site *site, enum ir_padding padding) {
    MlirOperation old = match_op(ir_operand(site->op, IR_VIEW));
    struct ir_type type = *ir_type_of(ir_result(old, 0));
    type.padding = padding;
    MlirValue tensor = ir_operand_at(old, 0);
    ir_set_operand(
        site->op, IR_VIEW,
        ir_make(site->before, ir_opcode(old), ir_type_get(type.context, &type), 1, &tensor));
}

static void pad_pointers(struct site *site, double number) {
    ir_set_operand(site->op, IR_PADDING, ir_make_number(site->before, site_type(site), number));
}

void mutate_padding_changed(struct site *site) {
    if (!pads(site) || site_type(site)->format == FORMAT_E8M0) {
        return;
    }
    MlirValue padding = ir_operand(site->op, IR_PADDING);
    if (padding.ptr) {
        int number = match_number(padding) == 0;
        if (site_offer(site, "", "%s is padded with %d, not with %s", memory(site), number,
                       phrase_value(site, padding))) {
            pad_pointers(site, number);
        }
        return;
    }
    // A view takes only zeros, infinities and NaN.
    double old = ir_padding_values[ir_type_of(ir_operand(site->op, IR_VIEW))->padding];
    enum ir_padding changed = old == 0 ? IR_PAD_NEGATIVE_INF : IR_PAD_ZERO;
    if ((old != 0 || format_table[site_type(site)->format].has_infinity) &&
        site_offer(site, "", "%s is padded with %g, not with %g", memory(site),
                   ir_padding_values[changed], old)) {
        pad_view(site, changed);
    }
}

void mutate_padding_poisoned(struct site *site) {
    if (!pads(site) || !format_table[site_type(site)->format].has_nan) {
        return;
    }
    MlirValue padding = ir_operand(site->op, IR_PADDING);
    bool is_nan = padding.ptr ? match_is_constant(padding) && isnan(match_number(padding))
                              : ir_type_of(ir_operand(site->op, IR_VIEW))->padding == IR_PAD_NAN;
    if (is_nan || !site_offer(site, "", "%s is padded with NaN", memory(site))) {
        return;
    }
    if (padding.ptr) {
        pad_pointers(site, NAN);
    } else {
        pad_view(site, IR_PAD_NAN);
    }
}

static bool is_load(MlirOperation user, enum ir_role role) {
    return role == IR_VIEW && access_is_load(user);
}

static bool is_atomic(MlirOperation user, enum ir_role role) {
    return role == IR_VIEW && ir_is(user, IR_ATOMIC_RED_VIEW_TKO);
}

static bool makes_accessed_view(struct site *site) {
    return view_is_tiled(site->op) && view_is_accessed(site_result(site));
}

// Builds `opcode(value, number)` before the site.
static MlirValue with_number(struct site *site, enum ir_opcode opcode, MlirValue value,
                             int64_t number) {
    return ir_make_binary(site->before, opcode, value,
                          ir_make_bits(site->before, ir_type_of(value), (uint64_t)number));
}

void mutate_view_extent_rounded_up(struct site *site) {
    if (!makes_accessed_view(site)) {
        return;
    }
    struct tensor tensor = view_tensor(site_result(site));
    const struct ir_type *type = site_type(site);
    for (int axis = 0; axis < tensor.rank; axis++) {
        int64_t tile = type->shape[axis];
        struct extent *size = &tensor.sizes[type->dim_map[axis]];
        if (tile == 1 || !view_may_overhang(site, site_result(site), axis) ||
            (!size->value.ptr && (size->fixed % tile == 0 || size->fixed > INT64_MAX - tile)) ||
            !site_offer(site, phrase_key(site, axis),
                        "axis %d of %s is rounded up to a multiple of %lld",
                        (int)type->dim_map[axis], phrase_memory(site, site_result(site)),
                        (long long)tile)) {
            continue;
        }
        if (size->value.ptr) {
            MlirValue count = ir_with(with_number(site, IR_DIVI, size->value, tile),
                                      IR_ATTR_ROUNDING, ROUND_POSITIVE_INF);
            size->value = with_number(site, IR_MULI, count, tile);
        } else {
            size->fixed = (size->fixed + tile - 1) / tile * tile;
        }
        view_change_tiling(site, *type, view_make_tensor(site->before, &tensor));
        return;
    }
}

void mutate_view_extent_short(struct site *site) {
    if (!makes_accessed_view(site)) {
        return;
    }
    struct tensor tensor = view_tensor(site_result(site));
    struct ir_type type = *site_type(site);
    for (int axis = 0; axis < tensor.rank; axis++) {
        struct extent *size = &tensor.sizes[axis];
        // Two 4-bit elements share a byte, and a view cannot end between them.
        int step = format_bits(type.format) == 4 && tensor.strides[axis].fixed == 1 ? 2 : 1;
        if ((!size->value.ptr && size->fixed <= step) ||
            !site_offer(site, phrase_key(site, axis), "axis %d of %s is short by %d", axis,
                        phrase_memory(site, site_result(site)), step)) {
            continue;
        }
        if (size->value.ptr) {
            size->value =
                with_number(site, IR_SUBI, with_number(site, IR_MAXI, size->value, step), step);
        } else {
            size->fixed -= step;
        }
        // Without a padding value, what the lost lanes hold would be up to the compiler.
        if (!type.padding && match_any_use(site_result(site), is_load) &&
            !match_any_use(site_result(site), is_atomic)) {
            type.padding = format_table[type.format].has_nan ? IR_PAD_NAN : IR_PAD_ZERO;
        }
        view_change_tiling(site, type, view_make_tensor(site->before, &tensor));
        return;
    }
}

static void skip_tail_of_view(struct site *site) {
    MlirValue view = site_operand(site, 0);
    const struct ir_type *type = ir_type_of(view);
    struct tensor tensor = view_tensor(view);
    for (int axis = 0; axis < tensor.rank && type->kind != IR_TYPE_GATHER_VIEW; axis++) {
        MlirValue count = ir_result(site->op, axis);
        int64_t step = type->kind == IR_TYPE_STRIDED_VIEW ? type->strides[axis] : type->shape[axis];
        if (step > 1 && site_is_used(site, count) && view_may_overhang(site, view, axis) &&
            site_offer(site, phrase_key(site, axis),
                       "the count of tiles on axis %d of %s leaves out a partial one",
                       (int)type->dim_map[axis], phrase_memory(site, view))) {
            MlirValue size = view_extent_value(site->before, tensor.sizes[type->dim_map[axis]],
                                               ir_type_of(count)->format);
            site_replace_value(count, with_number(site, IR_DIVI, size, step));
            return;
        }
    }
}

// A count is written as a division that rounds up, or as (n + size - 1) / size.
static void skip_tail_of_division(struct site *site) {
    MlirValue size = site_operand(site, 0);
    MlirOperation sum = ir_definer(size);
    double tile = match_number(site_operand(site, 1));
    if (ir_number(site->op, IR_ATTR_ROUNDING) != ROUND_POSITIVE_INF) {
        int bias = ir_is(sum, IR_ADDI) && match_is_constant(ir_operand_at(sum, 1));
        if (!ir_is(sum, IR_ADDI) || match_number(ir_operand_at(sum, bias)) != tile - 1) {
            return;
        }
        size = ir_operand_at(sum, !bias);
    }
    bool is_whole = tile > 0 && tile < PARAMETER_LARGEST_SIZE &&
                    parameter_is_multiple(site->subject, site->launch, size, (int64_t)tile);
    if (!is_whole && (flow_of(site->flow, site_result(site)).uses & ~FLOW_DATA) &&
        site_offer(site, "", "the count of tiles in %s leaves out a partial one",
                   phrase_value(site, size))) {
        site_set_operand(site, 0, size);
        ir_set_number(site->op, IR_ATTR_ROUNDING, ROUND_ZERO);
    }
}

static void skip_tail_of_loop(struct site *site) {
    MlirValue end = ir_operand(site->op, IR_UPPER);
    double step = match_number(ir_operand(site->op, IR_STEP));
    if (step > 1 && step < PARAMETER_LARGEST_SIZE && !ir_number(site->op, IR_ATTR_UNSIGNED) &&
        !parameter_is_multiple(site->subject, site->launch, end, (int64_t)step) &&
        site_offer(site, "", "the loop up to %s leaves out a last step of less than %g",
                   phrase_value(site, end), step)) {
        ir_set_operand(site->op, IR_UPPER, with_number(site, IR_SUBI, end, (int64_t)step - 1));
    }
}

void mutate_tail_tile_skipped(struct site *site) {
    if (ir_is(site->op, IR_GET_INDEX_SPACE_SHAPE)) {
        skip_tail_of_view(site);
    } else if (ir_is(site->op, IR_DIVI)) {
        skip_tail_of_division(site);
    } else if (ir_is(site->op, IR_FOR)) {
        skip_tail_of_loop(site);
    }
}
