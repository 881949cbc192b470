#include "mutate/site.h"

#include "base/die.h"
#include "ir/identity.h"
#include "mutate/offers.h"
#include "mutate/wording/setting.h"

#include <stdlib.h>

void offers_call_mutator(const struct mutator *mutator, struct site site) {
    struct ir_builder before = ir_before(site.op);
    struct ir_builder after = ir_after(site.op);
    struct arena arena = {0};
    site.before = &before;
    site.after = &after;
    site.arena = &arena;
    mutator->at_op(&site);
    arena_free(&arena);
}

bool site_offer(struct site *site, const char *key, const char *format, ...) {
    struct offers *offers = site->offers;
    if (offers->wanted) {
        return strcmp(key, offers->wanted->key) == 0 && offers->made++ == offers->wanted->offer;
    }
    int alike = 0;
    LIST_EACH (earlier, offers->noted) {
        alike += strcmp(earlier->key, key) == 0;
    }
    MlirOperation blamed = offers->blamed.ptr ? offers->blamed : site->op;
    va_list arguments;
    va_start(arguments, format);
    struct mutant offer = {
        .key = arena_string(offers->arena, key),
        .source_name = arena_string(offers->arena, offers->name ? offers->name : key),
        .description =
            arena_format(offers->arena, "%s%s",
                         setting_describe(site->arena, site->alignment, site->flow, blamed),
                         arena_format_list(site->arena, format, arguments)),
        .location = ir_location_of(blamed),
        .site = ir_origin(site->op),
        .offer = alike,
        .blamed = ir_origin(blamed),
        .flow = site->flow,
        .alignment = site->alignment,
    };
    va_end(arguments);
    LIST_ADD(offers->arena, offers->noted, offer);
    return false;
}

void launch_offer(struct launch_site *site, struct plan_edit edit, const char *format, ...) {
    struct offers *offers = site->offers;
    edit.launch = site->launch;
    va_list arguments;
    va_start(arguments, format);
    const char *storage =
        edit.change == PLAN_STORAGE_STALE ? site->subject->buffers.items[edit.storage].name : "";
    struct mutant offer = {
        .key = arena_format(offers->arena, "%d %s", edit.axis, storage),
        .description = arena_format_list(offers->arena, format, arguments),
        .variant = {.edit = edit},
    };
    va_end(arguments);
    LIST_ADD(offers->arena, offers->noted, offer);
}

void site_name_offers(struct site *site, const char *name) {
    site->offers->name = name;
}

void site_blame(struct site *site, MlirOperation op) {
    site->offers->blamed = op;
}

bool site_pinned(struct site *site, enum subject_pin pin) {
    bool pinned = site->subject->pins & pin;
    site->offers->unpinned |= !pinned;
    return pinned;
}

// An op that nothing depends on, or that changes nothing, has no mutants. Nor has an `assume`, or
// an op inside a combiner: to change either leaves the result up to the compiler.
bool site_could_be(const struct site *site, MlirOperation op) {
    if (ir_is(op, IR_ASSUME) || match_unchanged_operand(op).ptr ||
        ir_enclosing(op, IR_REDUCE).ptr || ir_enclosing(op, IR_SCAN).ptr) {
        return false;
    }
    for (int i = 0; i < ir_result_count(op); i++) {
        struct flow_facts facts = flow_of(site->flow, ir_result(op, i));
        if (facts.uses) {
            return !facts.is_expansion;
        }
    }
    return ir_has_effect(op);
}

void site_replace_value(MlirValue old, MlirValue value) {
    LIST(MlirOpOperand) uses = {0};
    IR_EACH_USE (use, old) {
        // Ops that were just built have no origin.
        if (ir_origin(mlirOpOperandGetOwner(use)) != 0) {
            LIST_PUSH(uses, use);
        }
    }
    LIST_EACH (use, uses) {
        mlirOperationSetOperand(mlirOpOperandGetOwner(*use), mlirOpOperandGetOperandNumber(*use),
                                value);
    }
    free(uses.items);
}

void site_replace(struct site *site, MlirValue value) {
    site_replace_value(ir_result(site->op, 0), value);
}

void site_rebuild(struct site *site, const struct ir_draft *draft) {
    site->op = ir_rebuild(site->op, draft);
    *site->before = ir_before(site->op);
}

static struct ir_draft draft_as(MlirOperation op, enum ir_opcode opcode,
                                enum ir_signedness signedness) {
    struct ir_draft draft = ir_draft_of(op);
    draft.opcode = opcode;
    memset(draft.attrs, 0, sizeof draft.attrs);
    draft.attrs[IR_ATTR_SIGNEDNESS] = ir_number_attr(ir_context_of(op), signedness);
    draft.attrs[IR_ATTR_VALUE_NAMES] = ir_attr(op, IR_ATTR_VALUE_NAMES);
    return draft;
}

void site_change_opcode(struct site *site, enum ir_opcode opcode) {
    int64_t signedness = ir_number(site->op, IR_ATTR_SIGNEDNESS);
    struct ir_draft draft =
        draft_as(site->op, opcode, signedness == IR_UNSIGNED ? IR_UNSIGNED : IR_SIGNED);
    site_rebuild(site, &draft);
}

void site_change_combiner(struct site *site, enum ir_opcode opcode, enum ir_signedness signedness) {
    MlirOperation combiner = match_combiner(site->op);
    struct ir_draft draft = draft_as(combiner, opcode, signedness);
    ir_rebuild(combiner, &draft);
    int64_t bits = 0;
    ir_find_identity(opcode, site_type(site)->format, signedness == IR_SIGNED, &bits);
    ir_set_attr(site->op, IR_ATTR_IDENTITIES, ir_array_attr(site->before->context, 1, &bits));
}

void site_set_operand(struct site *site, int position, MlirValue value) {
    mlirOperationSetOperand(site->op, position, value);
}

void site_swap_operands(struct site *site, int first, int second) {
    MlirValue kept = site_operand(site, first);
    site_set_operand(site, first, site_operand(site, second));
    site_set_operand(site, second, kept);
}

void site_drop_operand(struct site *site, enum ir_role role) {
    struct ir_draft draft = ir_draft_of(site->op);
    ir_draft_set(&draft, role, (MlirValue){NULL});
    site_rebuild(site, &draft);
}

void site_remove(struct site *site) {
    if (ir_result_count(site->op) > 0) {
        MlirValue last = ir_result(site->op, ir_result_count(site->op) - 1);
        const struct ir_type *type = ir_type_of(last);
        REQUIRE(type->kind == IR_TYPE_TOKEN);
        MlirValue token = ir_operand(site->op, IR_TOKEN);
        ir_replace_uses(last,
                        token.ptr ? token : ir_make(site->before, IR_MAKE_TOKEN, type, 0, NULL));
    }
    ir_erase(site->op);
    site->op = (MlirOperation){NULL};
    *site->before = *site->after;
}
