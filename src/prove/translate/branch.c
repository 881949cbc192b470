// If-conversion: the arms are translated one after the other, each under its own guard, and each
// result is a select.
#include "prove/translate/translator.h"

void translate_if(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct term *condition =
        logic_decide(graph, logic_truth(graph, translator_operand(translator, op, IR_CONDITION)));
    const struct term *opposite = logic_not(graph, condition);
    const struct term *then_yields = translate_block(translator, ir_body(op, 0), condition);
    const struct term **if_true = translator->yielded;
    const struct term *else_yields = translate_block(translator, ir_body(op, 1), opposite);
    const struct term **if_false = translator->yielded;

    const struct term *then_goes_on = logic_and(graph, condition, then_yields);
    const struct term *else_goes_on = logic_and(graph, opposite, else_yields);
    bool always = term_is_integer(then_yields, 1) && term_is_integer(else_yields, 1);
    translator->goes_on = always ? then_yields : logic_or(graph, then_goes_on, else_goes_on);
    if (translator->trace.is_lost || term_is_integer(translator->goes_on, 0)) {
        return;
    }
    // An arm that never yields has no values, and nothing after the op can see them.
    if_true = term_is_integer(then_goes_on, 0) ? if_false : if_true;
    if_false = term_is_integer(else_goes_on, 0) ? if_true : if_false;
    for (int i = 0; i < ir_result_count(op); i++) {
        translator_define(translator, ir_result(op, i),
                          logic_select(graph, condition, if_true[i], if_false[i]));
    }
}
