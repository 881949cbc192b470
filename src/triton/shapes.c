// Ops that move lanes.
#include "triton/importer.h"

bool import_splat(struct importer *importer, struct step *step) {
    return importer_give(importer, step,
                         ir_make_splat(&importer->here, step->tiles[0], step->type.tile));
}

bool import_unsplat(struct importer *importer, struct step *step) {
    return importer_give(importer, step,
                         ir_make_reshape(&importer->here, step->tiles[0], 0, &(int64_t){0}));
}

bool import_permute(struct importer *importer, struct step *step) {
    int64_t axes[IR_MAX_RANK];
    int count;
    if (!importer_axes(importer, step, "order", step->type.tile->rank, axes, &count)) {
        return false;
    }
    MlirValue result = ir_make(&importer->here, IR_PERMUTE, step->type.tile, 1, step->tiles);
    ir_set_attr(ir_definer(result), IR_ATTR_PERMUTATION,
                ir_array_attr(importer->here.context, count, axes));
    return importer_give(importer, step, result);
}

bool import_cat(struct importer *importer, struct step *step) {
    MlirValue whole = ir_make(&importer->here, IR_CAT, step->type.tile, 2, step->tiles);
    return importer_give(importer, step, ir_with(whole, IR_ATTR_DIM, 0));
}

// One of the two slices along the last axis.
static const struct ir_type *half_of(const struct ir_type *pairs) {
    struct ir_type half = *pairs;
    half.shape[half.rank - 1] = 1;
    return ir_type_get(pairs->context, &half);
}

bool import_join(struct importer *importer, struct step *step) {
    const struct ir_type *pairs = step->type.tile;
    if (!pairs->rank) {
        return importer_malformed(importer, step);
    }
    MlirValue halves[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = ir_make(&importer->here, IR_RESHAPE, half_of(pairs), 1, &step->tiles[i]);
    }
    MlirValue whole = ir_make(&importer->here, IR_CAT, pairs, 2, halves);
    return importer_give(importer, step, ir_with(whole, IR_ATTR_DIM, pairs->rank - 1));
}

bool import_split(struct importer *importer, struct step *step) {
    const struct ir_type *pairs = ir_type_of(step->tiles[0]);
    if (!pairs->rank || pairs->shape[pairs->rank - 1] != 2) {
        return importer_malformed(importer, step);
    }
    struct ir_builder lowering = places_lowering(importer);
    const struct ir_type *index = ir_type_scalar(lowering.context, FORMAT_I32);
    for (uint64_t i = 0; i < 2; i++) {
        struct ir_draft draft = {.opcode = IR_EXTRACT};
        ir_draft_add(&draft, IR_SOURCE, step->tiles[0]);
        for (int axis = 0; axis < pairs->rank; axis++) {
            ir_draft_add(&draft, IR_INDICES,
                         ir_make_bits(&lowering, index, axis == pairs->rank - 1 ? i : 0));
        }
        ir_draft_result(&draft, half_of(pairs));
        MlirValue half = ir_result(ir_build(&lowering, &draft), 0);
        importer_give(importer, step,
                      ir_make(&importer->here, IR_RESHAPE, step->type.tile, 1, &half));
    }
    return true;
}

static MlirValue choose(struct importer *importer, MlirValue condition, MlirValue if_true,
                        MlirValue if_false) {
    if (!ir_type_of(condition)->rank) {
        condition = ir_make_splat(&importer->here, condition, ir_type_of(if_true));
    }
    return ir_make_select(&importer->here, condition, if_true, if_false);
}

bool import_select(struct importer *importer, struct step *step) {
    const MlirValue *tiles = step->tiles;
    if (tiles[0].ptr && tiles[1].ptr && tiles[2].ptr) {
        return importer_give(importer, step, choose(importer, tiles[0], tiles[1], tiles[2]));
    }
    const struct window *if_true = step->operands.items[1].window;
    const struct window *if_false = step->operands.items[2].window;
    if (!tiles[0].ptr || !windows_are_alike(if_true, if_false)) {
        return importer_malformed(importer, step);
    }
    struct window *chosen = arena_copy(importer->arena, if_true, sizeof *chosen);
    for (int i = 0; i < chosen->part_count; i++) {
        if (!ir_same(if_true->parts[i], if_false->parts[i])) {
            chosen->parts[i] = choose(importer, tiles[0], if_true->parts[i], if_false->parts[i]);
        }
    }
    LIST_ADD(importer->arena, step->results, (struct value){.window = chosen});
    return true;
}
