// Faults of the index class that lie in pointer arithmetic.
#include "mutators/catalogue.h"

#include <math.h>

static const char *memory(struct site *site) {
    return phrase_memory(site, site_result(site));
}

void mutate_offset_dropped(struct site *site) {
    if (!ir_is(site->op, IR_OFFSET)) {
        return;
    }
    // The offset of a gather or a scatter is the front end's sum over all the axes.
    bool is_whole = site->launch->function &&
                    access_target(match_sole_user(site_result(site))).ptr &&
                    parameter_operand(site->launch, match_source(site_operand(site, 0)));
    if (is_whole ? site_offer(site, "", "every index into %s is taken to be 0", memory(site))
                 : site_offer(site, "", "a pointer into %s is not moved by %s", memory(site),
                              phrase_value(site, site_operand(site, 1)))) {
        site_replace(site, site_operand(site, 0));
    }
}

// Of a chain of offsets only the last is changed: the others would give the same mutant.
void mutate_offset_off_by_one(struct site *site) {
    if (!ir_is(site->op, IR_OFFSET) || ir_is(match_sole_user(site_result(site)), IR_OFFSET) ||
        !site_offer(site, "", "a pointer into %s is one element too far", memory(site))) {
        return;
    }
    MlirValue offset = site_operand(site, 1);
    MlirValue one = ir_make_bits(site->before, ir_type_of(offset), 1);
    site_set_operand(site, 1, ir_make_binary(site->before, IR_ADDI, offset, one));
}

void mutate_offset_wraps_32(struct site *site) {
    if (!ir_is(site->op, IR_OFFSET)) {
        return;
    }
    MlirValue offset = site_operand(site, 1);
    if (ir_type_of(offset)->format == FORMAT_I64 && !(fabs(match_number(offset)) <= INT32_MAX) &&
        ir_type_of(match_index_source(offset))->format == FORMAT_I64 &&
        site_offer(site, "", "an offset into %s passes through 32 bits", memory(site))) {
        MlirValue narrow = ir_make_convert(site->before, offset, FORMAT_I32);
        site_set_operand(site, 1, ir_make_convert(site->before, narrow, FORMAT_I64));
    }
}

struct use {
    MlirOperation op; // null if there is none
    int position;
};

// Looks through the sums and scalings of an address for an index that is loaded, or is computed in
// some other way.
static struct use find_index(struct use use, int depth) {
    MlirValue value = ir_operand_at(use.op, use.position);
    MlirOperation op = ir_definer(value);
    if (!op.ptr || depth == 0 || ir_is(op, IR_IOTA) || match_is_uniform(value)) {
        return (struct use){{NULL}, 0};
    }
    if (!match_is_transparent(op) && !ir_is(op, IR_EXTI) && !ir_is(op, IR_TRUNCI) &&
        !ir_is(op, IR_ADDI) && !ir_is(op, IR_SUBI) && !ir_is(op, IR_MULI) && !ir_is(op, IR_SHLI)) {
        return use;
    }
    struct use found = {{NULL}, 0};
    for (int i = 0; i < ir_operand_count(op) && !found.op.ptr; i++) {
        found = find_index((struct use){op, i}, depth - 1);
    }
    return found;
}

// The index that an offset is computed from, or the tile of indices of an access to a gather view.
static struct use gathered_index(struct site *site) {
    if (ir_is(site->op, IR_OFFSET)) {
        return find_index((struct use){site->op, 1}, 2 * MATCH_DEPTH);
    }
    MlirValue view = ir_operand(site->op, IR_VIEW);
    if (!view.ptr || ir_type_of(view)->kind != IR_TYPE_GATHER_VIEW) {
        return (struct use){{NULL}, 0};
    }
    int position = ir_operands(site->op, IR_INDICES).first + ir_type_of(view)->sparse_dim;
    return find_index((struct use){site->op, position}, 2 * MATCH_DEPTH);
}

void mutate_gather_as_contiguous(struct site *site) {
    struct use use = gathered_index(site);
    if (!use.op.ptr) {
        return;
    }
    MlirValue index = ir_operand_at(use.op, use.position);
    const struct ir_type *type = ir_type_of(index);
    MlirValue target = ir_is(site->op, IR_OFFSET) ? site_result(site) : access_target(site->op);
    site_name_offers_by_place(site, index); // where one index is constant, the next is found
    if (type->format < FORMAT_I8 ||
        !site_offer(site, "", "%s is indexed by %s, not by %s", phrase_memory(site, target),
                    phrase_words(site)->lane_number, phrase_value(site, index))) {
        return;
    }
    struct ir_builder builder = ir_before(use.op);
    MlirValue lanes = ir_make(&builder, IR_IOTA,
                              ir_type_tile(type->context, FORMAT_I32, 1, &type->lanes), 0, NULL);
    lanes = ir_make_convert(&builder, lanes, type->format);
    mlirOperationSetOperand(use.op, use.position,
                            ir_make_reshape(&builder, lanes, type->rank, type->shape));
}
