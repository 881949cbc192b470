// Reductions and scans. Tile IR wants an identity for each operand, which a compiler may combine
// in any number of times, and Triton has none. It is known for a combiner of one op, and for an
// argmax or argmin. Any other fold gets one more operand, which is false only in the identity, and
// its combiner passes over that.
#include "ir/identity.h"
#include "ir/walk.h"
#include "triton/importer.h"

// Of the combiner's two arguments for one operand of the fold.
static bool takes_pair(MlirOperation op, MlirBlock body, int operand) {
    return op.ptr && ir_operand_count(op) >= 2 &&
           ir_same(ir_operand_at(op, ir_operand_count(op) - 2), ir_argument(body, 2 * operand)) &&
           ir_same(ir_operand_at(op, ir_operand_count(op) - 1), ir_argument(body, 2 * operand + 1));
}

static bool compares(MlirOperation op, MlirBlock body, int operand, enum ir_predicate predicate) {
    return (ir_is(op, IR_CMPF) || ir_is(op, IR_CMPI)) && takes_pair(op, body, operand) &&
           ir_number(op, IR_ATTR_PREDICATE) == predicate;
}

static MlirOperation operand_op(MlirOperation op, enum ir_opcode opcode, int position) {
    return ir_is(op, opcode) ? ir_definer(ir_operand_at(op, position)) : (MlirOperation){NULL};
}

// Each result takes its first argument if `v1 > v2 or (v1 == v2 and i1 < i2)`, or the same with <.
static bool find_argmax_identities(MlirBlock body, const MlirValue *yielded, int64_t *identities) {
    MlirOperation either = operand_op(ir_definer(yielded[0]), IR_SELECT, 0);
    MlirOperation beats = operand_op(either, IR_ORI, 0);
    MlirOperation ties = operand_op(either, IR_ORI, 1);
    MlirOperation is_earlier = operand_op(ties, IR_ANDI, 1);
    bool is_maximum = compares(beats, body, 0, IR_GREATER);
    if (!(is_maximum || compares(beats, body, 0, IR_LESS)) ||
        !compares(operand_op(ties, IR_ANDI, 0), body, 0, IR_EQUAL) || !ir_is(is_earlier, IR_CMPI) ||
        !compares(is_earlier, body, 1, IR_LESS) ||
        operand_op(ir_definer(yielded[1]), IR_SELECT, 0).ptr != either.ptr ||
        !takes_pair(ir_definer(yielded[0]), body, 0) ||
        !takes_pair(ir_definer(yielded[1]), body, 1)) {
        return false;
    }
    enum ir_opcode extreme =
        ir_is(beats, IR_CMPF) ? (is_maximum ? IR_MAXF : IR_MINF) : (is_maximum ? IR_MAXI : IR_MINI);
    return ir_find_identity(extreme, ir_type_of(yielded[0])->format,
                            ir_number(beats, IR_ATTR_SIGNEDNESS) == IR_SIGNED, &identities[0]) &&
           ir_find_identity(IR_MINI, ir_type_of(yielded[1])->format,
                            ir_number(is_earlier, IR_ATTR_SIGNEDNESS) == IR_SIGNED, &identities[1]);
}

static bool find_identities(MlirBlock body, tile_list yielded, int64_t *identities) {
    if (yielded.count == 2 && find_argmax_identities(body, yielded.items, identities)) {
        return true;
    }
    for (int i = 0; i < (int)yielded.count; i++) {
        MlirOperation op = ir_definer(yielded.items[i]);
        if (!takes_pair(op, body, i) ||
            !ir_find_identity(ir_opcode(op), ir_type_of(yielded.items[i])->format,
                              ir_number(op, IR_ATTR_SIGNEDNESS) == IR_SIGNED, &identities[i])) {
            return false;
        }
    }
    return true;
}

// `fold` builds before the fold, and `combiner` at the end of its body.
static void add_validity(struct importer *importer, const struct ir_builder *fold,
                         const struct ir_builder *combiner, struct ir_draft *draft,
                         tile_list *yielded) {
    const struct ir_type *flags = ir_type_as(ir_type_of(draft->operands[0]), FORMAT_I1);
    ir_draft_add(draft, IR_VALUES, ir_make_bits(fold, flags, 1));
    ir_draft_result(draft, ir_type_as(draft->results[0], FORMAT_I1));
    MlirBlock body = combiner->block;
    MlirValue has_first = ir_add_argument(body, ir_type_scalar(fold->context, FORMAT_I1));
    MlirValue has_second = ir_add_argument(body, ir_type_scalar(fold->context, FORMAT_I1));
    for (int i = 0; i < (int)yielded->count; i++) {
        MlirValue *value = &yielded->items[i];
        *value = ir_make_select(combiner, has_second, *value, ir_argument(body, 2 * i));
        *value = ir_make_select(combiner, has_first, *value, ir_argument(body, 2 * i + 1));
    }
    MlirValue has_any = ir_make_binary(combiner, IR_ORI, has_first, has_second);
    LIST_ADD(importer->arena, *yielded, has_any);
}

// Triton's combiner takes all the first values and then all the second. Tile IR's takes pairs.
static bool import_combiner(struct importer *importer, const struct step *step, MlirBlock body,
                            tile_list *yielded) {
    for (int i = 0; i < 2 * step->count; i++) {
        ir_add_argument(body, ir_type_shaped(ir_type_of(step->tiles[i / 2]), 0, &(int64_t){0}));
    }
    value_list arguments = {0};
    for (int i = 0; i < 2 * step->count; i++) {
        MlirValue argument = ir_argument(body, 2 * (i % step->count) + i / step->count);
        LIST_ADD(importer->arena, arguments, (struct value){argument, NULL});
    }
    struct order order = importer->order;
    value_list results;
    importer->here.block = body;
    const char *terminator = step->rule->opcode == IR_SCAN ? "tt.scan.return" : "tt.reduce.return";
    if (!importer_run_region(importer, step, 0, arguments, terminator, &results)) {
        return false;
    }
    importer->order = order;
    LIST_EACH (result, results) {
        if (result->tile.ptr) {
            LIST_ADD(importer->arena, *yielded, result->tile);
        }
    }
    return yielded->count == (size_t)step->count || importer_malformed(importer, step);
}

bool import_fold(struct importer *importer, struct step *step) {
    int64_t axis;
    if (!importer_integer(importer, step, "axis", 0, ir_type_of(step->tiles[0])->rank - 1, &axis)) {
        return false;
    }
    if (step->statement->types.count != 2 * (size_t)step->count) {
        return importer_malformed(importer, step);
    }
    struct ir_draft draft = {.opcode = step->rule->opcode};
    for (int i = 0; i < step->count; i++) {
        ir_draft_add(&draft, IR_VALUES, step->tiles[i]);
        ir_draft_result(&draft, step->statement->types.items[step->count + i].tile);
    }
    struct ir_builder outside = importer->here;
    MlirOperation fold = ir_build(&outside, &draft);
    tile_list yielded = {0};
    if (!import_combiner(importer, step, ir_body(fold, 0), &yielded)) {
        return false;
    }
    int64_t identities[TTIR_MAX_VALUES + 1] = {0};
    if (!find_identities(ir_body(fold, 0), yielded, identities)) {
        struct ir_builder combiner = places_lowering(importer);
        struct ir_builder before = ir_before(fold);
        add_validity(importer, &before, &combiner, &draft, &yielded);
    }
    ir_make_terminator(&importer->here, IR_YIELD, (int)yielded.count, yielded.items);
    importer->here = outside;
    draft.attrs[IR_ATTR_IDENTITIES] =
        ir_array_attr(outside.context, (int)yielded.count, identities);
    fold = ir_rebuild(fold, &draft);
    ir_set_number(fold, IR_ATTR_DIM, axis);
    if (draft.opcode == IR_SCAN) {
        ir_set_number(fold, IR_ATTR_REVERSE, importer_says(importer, step, "reverse", "true"));
    }
    for (int i = 0; i < step->count; i++) {
        importer_give(importer, step, ir_result(fold, i));
    }
    return true;
}
