// Faults in integer arithmetic: signedness, width and the wrong operation.
#include "mutators/catalogue.h"

static bool is_signed_shift(MlirOperation op) {
    return ir_is(op, IR_SHRI) && ir_number(op, IR_ATTR_SIGNEDNESS) == IR_SIGNED;
}

void mutate_shri_always_logical(struct site *site) {
    if (is_signed_shift(site->op) && site_offer(site, "", "the shift fills with zeros")) {
        ir_set_number(site->op, IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
    }
    if (!ir_is(site->op, IR_ENTRY)) {
        return;
    }
    LIST(MlirOperation) shifts = {0};
    IR_EACH_NESTED_OP (op, site->op) {
        if (is_signed_shift(op)) {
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
