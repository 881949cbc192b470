// Loads, stores and atomics, in the order of the program. Any two pointers may be the same, so a
// read waits for every write before it, and a write for every access.
#include "ir/walk.h"
#include "triton/importer.h"

// Triton gives an atomic that has no mask one that is all true.
static bool is_all_true(MlirValue mask) {
    MlirOperation op = ir_definer(mask);
    while (ir_is(op, IR_RESHAPE) || ir_is(op, IR_BROADCAST)) {
        op = ir_definer(ir_operand_at(op, 0));
    }
    return ir_is(op, IR_CONSTANT) && ir_dense_bits(ir_dense(op), 0) == 1;
}

MlirValue memory_access(struct importer *importer, struct ir_draft *draft) {
    struct order *order = &importer->order;
    bool is_weak_read = draft->opcode == IR_LOAD_PTR_TKO && !draft->attrs[IR_ATTR_ORDER].ptr;
    const struct ir_type *pointers = ir_type_of(draft->operands[0]);
    ir_draft_add(draft, IR_TOKEN, is_weak_read ? order->stored : order->accessed);
    if (draft->opcode != IR_STORE_PTR_TKO) {
        ir_draft_result(draft, ir_type_as(pointers, pointers->format));
    }
    ir_draft_result(draft, ir_type_token(importer->here.context));
    MlirOperation op = ir_build(&importer->here, draft);
    MlirValue token = ir_result(op, draft->result_count - 1);
    if (!is_weak_read) {
        *order = (struct order){token, token};
    } else if (ir_same(order->accessed, order->stored)) {
        order->accessed = token;
    } else {
        struct ir_builder lowering = places_lowering(importer);
        struct ir_draft both = {.opcode = IR_JOIN_TOKENS};
        ir_draft_add(&both, IR_VALUES, order->accessed);
        ir_draft_add(&both, IR_VALUES, token);
        ir_draft_result(&both, ir_type_of(token));
        order->accessed = ir_result(ir_build(&lowering, &both), 0);
    }
    return ir_result(op, 0);
}

void memory_set_order(const struct importer *importer, struct ir_draft *draft, enum ir_order order,
                      enum ir_memory_scope scope) {
    draft->attrs[IR_ATTR_ORDER] = ir_number_attr(importer->here.context, order);
    draft->attrs[IR_ATTR_SCOPE] = ir_number_attr(importer->here.context, scope);
}

// Adds the pointers, and the mask that is at that position if there is one.
static bool add_address(struct importer *importer, const struct step *step, int mask,
                        struct ir_draft *draft) {
    bool is_window = step->operands.items[0].window;
    for (int i = 1; i < step->count; i++) {
        if (!step->tiles[i].ptr || (is_window && i >= mask)) {
            return importer_malformed(importer, step);
        }
    }
    if (is_window) {
        return windows_address(importer, step, draft);
    }
    ir_draft_add(draft, IR_POINTER, step->tiles[0]);
    if (mask < step->count && !is_all_true(step->tiles[mask])) {
        ir_draft_add(draft, IR_MASK, step->tiles[mask]);
    }
    return true;
}

// With no `other`, a lane that is masked off is undefined in both languages.
bool import_load(struct importer *importer, struct step *step) {
    struct ir_draft draft = {.opcode = IR_LOAD_PTR_TKO};
    if (!add_address(importer, step, 1, &draft)) {
        return false;
    }
    if (draft.operand_count > 1) {
        ir_draft_add(&draft, IR_PADDING, step->tiles[2]);
    }
    if (importer_says(importer, step, "isVolatile", "true")) {
        memory_set_order(importer, &draft, IR_RELAXED, IR_SYSTEM_SCOPE);
    }
    return importer_give(importer, step, memory_access(importer, &draft));
}

bool import_store(struct importer *importer, struct step *step) {
    struct ir_draft draft = {.opcode = IR_STORE_PTR_TKO};
    if (!add_address(importer, step, 2, &draft)) {
        return false;
    }
    ir_draft_add(&draft, IR_VALUE, step->tiles[1]);
    memory_access(importer, &draft);
    return true;
}

// Each list is in the order of its enum.
bool import_atomic(struct importer *importer, struct step *step) {
    static const char *const modes[] = {"and", "or",   "xor",  "add",  "fadd", "max",
                                        "min", "umax", "umin", "exch", NULL};
    static const char *const orders[] = {"", "relaxed", "acquire", "release", "acq_rel", NULL};
    static const char *const scopes[] = {"cta", "gpu", "sys", NULL};
    struct ir_draft draft = {.opcode = step->rule->opcode};
    bool compares = draft.opcode == IR_ATOMIC_CAS_TKO;
    int mode = compares ? IR_ATOMIC_EXCHANGE : importer_choose(step, modes);
    int order = importer_choose(step, orders);
    int scope = importer_choose(step, scopes);
    if (mode < 0 || order < 0 || scope < 0) {
        return importer_malformed(importer, step);
    }
    if (!add_address(importer, step, compares ? 3 : 2, &draft)) {
        return false;
    }
    if (compares) {
        ir_draft_add(&draft, IR_COMPARAND, step->tiles[1]);
    }
    ir_draft_add(&draft, IR_VALUE, step->tiles[1 + compares]);
    draft.attrs[IR_ATTR_MODE] = ir_number_attr(importer->here.context, mode);
    memory_set_order(importer, &draft, (enum ir_order)order, (enum ir_memory_scope)scope);
    return importer_give(importer, step, memory_access(importer, &draft));
}
