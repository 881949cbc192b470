#include "mutate/site.h"

#include "base/die.h"
#include "mutate/offers.h"

#include <stdlib.h>

bool site_offer(struct site *site, const char *key, const char *format, ...) {
    struct offers *offers = site->offers;
    if (offers->accept >= 0) {
        return offers->made++ == offers->accept;
    }
    va_list arguments;
    va_start(arguments, format);
    struct offer offer = {
        .key = arena_string(offers->arena, key),
        .description = arena_format_list(offers->arena, format, arguments),
        .blamed = offers->blamed.ptr ? offers->blamed : site->op,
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
        edit.change == PLAN_STORAGE_STALE ? site->file->buffers.items[edit.storage].name : "";
    struct offer offer = {
        .key = arena_format(offers->arena, "%d %s", edit.axis, storage),
        .description = arena_format_list(offers->arena, format, arguments),
        .edit = edit,
    };
    va_end(arguments);
    LIST_ADD(offers->arena, offers->noted, offer);
}

void site_blame(struct site *site, MlirOperation op) {
    site->offers->blamed = op;
}

bool site_pinned(struct site *site, enum case_pin pin) {
    bool pinned = site->file->pins & pin;
    site->offers->unpinned |= !pinned;
    return pinned;
}

void site_replace_value(MlirValue old, MlirValue value) {
    LIST(MlirOpOperand) uses = {0};
    IR_EACH_USE (use, old) {
        // Ops that were just built have no origin.
        if (ir_origin(mlirOpOperandGetOwner(use)) != 0) {
            LIST_PUSH(uses, use);
        }
    }
    for (size_t i = 0; i < uses.count; i++) {
        mlirOperationSetOperand(mlirOpOperandGetOwner(uses.items[i]),
                                mlirOpOperandGetOperandNumber(uses.items[i]), value);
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

void site_change_opcode(struct site *site, enum ir_opcode opcode) {
    struct ir_draft draft = ir_draft_of(site->op);
    draft.opcode = opcode;
    site_rebuild(site, &draft);
}

void site_drop_operand(struct site *site, enum ir_role role) {
    struct ir_draft draft = ir_draft_of(site->op);
    ir_draft_set(&draft, role, (MlirValue){NULL});
    site_rebuild(site, &draft);
}

void site_remove(struct site *site) {
    if (ir_result_count(site->op) > 0) {
        const struct ir_type *type = ir_type_of(ir_result(site->op, 0));
        REQUIRE(ir_result_count(site->op) == 1 && type->kind == IR_TYPE_TOKEN);
        MlirValue token = ir_operand(site->op, IR_TOKEN);
        ir_replace_uses(ir_result(site->op, 0),
                        token.ptr ? token : ir_make(site->before, IR_MAKE_TOKEN, type, 0, NULL));
    }
    ir_erase(site->op);
    site->op = (MlirOperation){NULL};
    *site->before = *site->after;
}
