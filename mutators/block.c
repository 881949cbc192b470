// Faults of the index class that lie in which block a kernel takes itself to be.
#include "mutators/catalogue.h"

static bool has_blocks(struct site *site, int axis) {
    return !parameter_axis_is_one(site->subject, site->launch, axis);
}

// Only one id changes: if both did, a square grid would still do all the work.
void mutate_block_axes_swapped(struct site *site) {
    for (int axis = 0; ir_is(site->op, IR_GET_TILE_BLOCK_ID) && axis < 3; axis++) {
        int other = has_blocks(site, (axis + 1) % 3) ? (axis + 1) % 3 : (axis + 2) % 3;
        if (site_is_used(site, ir_result(site->op, axis)) && has_blocks(site, other) &&
            site_offer(site, phrase_key(site, axis), "%s stands for %s",
                       phrase_words(site)->block_ids[other], phrase_words(site)->block_ids[axis])) {
            site_replace_value(ir_result(site->op, axis), ir_result(site->op, other));
            return;
        }
    }
}

static void fix_grid_query(struct site *site, const char *const *names, int number) {
    for (int axis = 0; axis < 3; axis++) {
        MlirValue answer = ir_result(site->op, axis);
        if (site_is_used(site, answer) && has_blocks(site, axis) &&
            site_offer(site, phrase_key(site, axis), "%s is always %d", names[axis], number)) {
            site_replace_value(answer, ir_make_number(site->before, ir_type_of(answer), number));
            return;
        }
    }
}

void mutate_block_id_zero(struct site *site) {
    if (ir_is(site->op, IR_GET_TILE_BLOCK_ID)) {
        fix_grid_query(site, phrase_words(site)->block_places, 0);
    }
}

void mutate_grid_size_one(struct site *site) {
    if (ir_is(site->op, IR_GET_NUM_TILE_BLOCKS)) {
        fix_grid_query(site, phrase_words(site)->block_counts, 1);
    }
}
