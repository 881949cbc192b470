// Names for offers, which say the same of one change in every specialisation.
#include "mutate/carry.h"
#include "mutate/match.h"
#include "mutate/site.h"
#include "mutate/wording/alignment.h"

// The variable that the op sets from that one of its values; or NULL.
static const char *variable_of(const struct site *site, int index) {
    MlirOperation op = site->op;
    MlirOperation loop = ir_is(op, IR_CONTINUE) || ir_is(op, IR_BREAK) ? ir_enclosing_loop(op) : op;
    MlirValue variable = {NULL};
    if (ir_is(op, IR_BREAK)) {
        variable = ir_result(loop, index);
    } else if (carry_count(loop) > 0) {
        variable = carry_argument((struct carry){loop, index});
    } else if (ir_is(op, IR_YIELD) && ir_is(ir_parent(op), IR_IF)) {
        variable = ir_result(ir_parent(op), index);
    }
    return alignment_value(site->alignment, variable).name;
}

// Where the value is written, as seen from that op; or NULL.
static const char *place_from(const struct site *site, MlirOperation op, MlirValue value) {
    const struct ir_location *start = ir_location_of(op);
    const struct ir_location *place = match_op(value).ptr ? ir_location_of(match_op(value)) : NULL;
    return start && place
               ? arena_format(site->arena, "%d:%u", (int)(place->line - start->line), place->column)
               : NULL;
}

// A part of a tuple has no name, and goes by its place.
static const char *name_listed_value(const struct site *site, int position) {
    MlirOperation op = site->op;
    const char *name = variable_of(site, position - ir_operands(op, IR_VALUES).first);
    if (name && ir_is(op, IR_YIELD)) {
        bool is_first_arm = ir_terminator(ir_body(ir_parent(op), 0)).ptr == op.ptr;
        return arena_format(site->arena, "%s %s", is_first_arm ? "then" : "else", name);
    }
    return name ? name
                : place_from(site, ir_is(op, IR_CONTINUE) ? ir_enclosing_loop(op) : op,
                             site_operand(site, position));
}

void site_name_offers_by_place(struct site *site, MlirValue value) {
    site_name_offers(site, place_from(site, site->op, value));
}

void site_name_offers_by_operand(struct site *site, int position) {
    bool is_listed = ir_role_at(site->op, position) == IR_VALUES;
    site_name_offers(site, is_listed ? name_listed_value(site, position) : NULL);
}
