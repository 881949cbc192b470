// Faults at the edge of a tensor: masks, padding and extents.
#include "mutators/catalogue.h"

void mutate_store_mask_dropped(struct site *site) {
    if (ir_has_trait(site->op, IR_TRAIT_WRITES) && ir_operand(site->op, IR_MASK).ptr &&
        site_offer(site, "", "every lane stores")) {
        site_drop_operand(site, IR_MASK);
    }
}
