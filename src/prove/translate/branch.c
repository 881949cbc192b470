// An `if` as terms: its arms are translated one after the other, each under its own guard.
#include "prove/translate/translator.h"

static const struct term *translate_arm(struct translator *translator, MlirBlock block,
                                        const struct term *condition) {
    if (term_is_integer(condition, 0)) {
        return condition;
    }
    const struct term *guard = translator->guard;
    const struct facts *facts = translator->graph->facts;
    translator_restrict(translator, condition);
    const struct term *yields = translate_block(translator, block);
    translator->guard = guard;
    translator->graph->facts = facts;
    return yields;
}

const struct term *translate_if(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct term *condition =
        logic_decide(graph, logic_truth(graph, translator_operand(translator, op, IR_CONDITION)));
    const struct term *opposite = logic_not(graph, condition);
    const struct term *then_yields = translate_arm(translator, ir_body(op, 0), condition);
    const struct term **if_true = translator->yielded;
    const struct term *else_yields = translate_arm(translator, ir_body(op, 1), opposite);
    const struct term **if_false = translator->yielded;
    if (translator->trace.is_lost) {
        return term_integer(graph, 0);
    }
    const struct term *then_goes_on = logic_and(graph, condition, then_yields);
    const struct term *else_goes_on = logic_and(graph, opposite, else_yields);
    if (term_is_integer(then_goes_on, 0) && term_is_integer(else_goes_on, 0)) {
        return then_goes_on;
    }
    if_true = term_is_integer(then_goes_on, 0) ? if_false : if_true;
    if_false = term_is_integer(else_goes_on, 0) ? if_true : if_false;
    for (int i = 0; i < ir_result_count(op); i++) {
        translator_define(translator, ir_result(op, i),
                          logic_select(graph, condition, if_true[i], if_false[i]));
    }
    bool always = term_is_integer(then_yields, 1) && term_is_integer(else_yields, 1);
    return always ? then_yields : logic_or(graph, then_goes_on, else_goes_on);
}
