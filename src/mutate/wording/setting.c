#include "mutate/wording/setting.h"

#include "ir/walk.h"
#include "mutate/wording/code.h"
#include "subject/place.h"

enum {
    LONGEST_DETOUR = 32, // in ops
};

static bool takes_indices(const struct syntax *call) {
    return strcmp(call->word, "gather") == 0 || strcmp(call->word, "scatter") == 0 ||
           strncmp(call->word, "atomic_", strlen("atomic_")) == 0;
}

// Whether the op is a front end's library code, and leads only to a size or a stride of a view. The
// header of CUDA C++ picks each extent by arithmetic on the number of its axis.
static bool works_out_extent(const struct flow *flow, MlirOperation op) {
    if (ir_result_count(op) != 1 || flow_of(flow, ir_result(op, 0)).uses != FLOW_ADDRESS) {
        return false;
    }
    for (int steps = 0; steps < LONGEST_DETOUR; steps++) {
        const struct ir_location *location = ir_location_of(op);
        if (location == ir_users_frame(location) || !ir_has_trait(op, IR_TRAIT_LANEWISE) ||
            !ir_is_used(ir_result(op, 0))) {
            return steps > 0 && ir_is(op, IR_MAKE_TENSOR_VIEW);
        }
        op = mlirOpOperandGetOwner(mlirValueGetFirstUse(ir_result(op, 0)));
    }
    return false;
}

const char *setting_describe(struct arena *arena, const struct alignment *alignment,
                             const struct flow *flow, MlirOperation op) {
    const struct aligned_op *own = alignment_op(alignment, op);
    if (own->loop_part) {
        return arena_format(arena, "the compiler splits this loop in two, and in the %s part ",
                            own->loop_part == 1 ? "first" : "second");
    }
    if (!own->node && works_out_extent(flow, op)) {
        return "where the compiler works out the sizes and strides of this view, ";
    }
    if (!own->host || !(ir_has_trait(op, IR_TRAIT_LANEWISE) || ir_is(op, IR_REDUCE))) {
        return "";
    }
    if (own->host->kind == SYNTAX_FOR) {
        return "where the compiler splits this loop in two, ";
    }
    // What is done to a pointer or a stride is described in terms of its array.
    struct flow_facts facts = flow_of(flow, ir_result(op, 0));
    if (ir_is(op, IR_OFFSET) || (facts.is_plumbing && facts.uses != FLOW_MASK)) {
        return "";
    }
    if (takes_indices(own->host) && (facts.uses == FLOW_MASK || facts.uses == FLOW_ADDRESS)) {
        return arena_format(arena, "in the %s of %s, ",
                            facts.uses == FLOW_MASK ? "bounds test" : "address",
                            code_quote(arena, own->host->children.items[0]));
    }
    const char *host = code_brief(arena, own->host).text;
    return host ? arena_format(arena, "as a step of %s, ", host) : "";
}

const char *setting_of_lone_copy(const struct alignment *alignment, int origin) {
    const struct aligned_op *own = alignment_at(alignment, origin);
    MlirOperation loop =
        own->copies > 1 || own->host ? ir_enclosing_loop(own->op) : (MlirOperation){NULL};
    static const char *const parts[] = {
        "",
        ", only in the first part of the loop that the compiler splits",
        ", only in the second part of the loop that the compiler splits",
    };
    return parts[alignment_op(alignment, loop)->loop_part];
}
