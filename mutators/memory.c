// Faults in what is read and written, and where.
#include "mutators/catalogue.h"

void mutate_store_dropped(struct site *site) {
    if ((ir_is(site->op, IR_STORE_PTR_TKO) || ir_is(site->op, IR_STORE_VIEW_TKO)) &&
        site_offer(site, "", "the store does not happen")) {
        site_remove(site);
    }
}
