// Names for the values that a loop, a `yield` or a print lists, which hold in every specialisation.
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

// A part of a tuple has no name, and goes by where its value is written, as seen from the op's loop
// or else from the op.
static const char *name_listed_value(const struct site *site, int position) {
    MlirOperation op = site->op;
    const char *name = variable_of(site, position - ir_operands(op, IR_VALUES).first);
    const struct ir_location *start =
        ir_location_of(ir_is(op, IR_CONTINUE) ? ir_enclosing_loop(op) : op);
    MlirOperation maker = match_op(site_operand(site, position));
    const struct ir_location *place = maker.ptr ? ir_location_of(maker) : NULL;
    if (name && ir_is(op, IR_YIELD)) {
        bool is_first_arm = ir_terminator(ir_body(ir_parent(op), 0)).ptr == op.ptr;
        return arena_format(site->arena, "%s %s", is_first_arm ? "then" : "else", name);
    }
    return name || !start || !place ? name
                                    : arena_format(site->arena, "%d:%u",
                                                   (int)(place->line - start->line), place->column);
}

void site_name_offers_by_operand(struct site *site, int position) {
    bool is_listed = ir_role_at(site->op, position) == IR_VALUES;
    site_name_offers(site, is_listed ? name_listed_value(site, position) : NULL);
}
