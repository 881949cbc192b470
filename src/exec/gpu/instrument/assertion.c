#include "exec/gpu/instrument/assertion.h"

#include "base/hash.h"
#include "exec/gpu/instrument/halt.h"
#include "exec/gpu/instrument/status_word.h"
#include "ir/make.h"
#include "ir/walk.h"

#include <limits.h>
#include <stddef.h>

static uint32_t code_of(MlirOperation assertion) {
    MlirStringRef message = ir_string(assertion, IR_ATTR_MESSAGE);
    return (uint32_t)hash_bytes(message.data, message.length).low | 1;
}

MlirOperation assertion_find(const struct ir_module *module, uint32_t code) {
    IR_EACH_NESTED_OP (op, module->op) {
        if (ir_is(op, IR_ASSERT) && code_of(op) == code) {
            return op;
        }
    }
    return (MlirOperation){NULL};
}

// The lanes are reduced to one answer, since each write to the status word crosses the bus.
static MlirValue fails_in_any_lane(const struct ir_builder *builder, MlirValue condition) {
    const struct ir_type *words = ir_type_as(ir_type_of(condition), FORMAT_I32);
    MlirValue zeros = ir_make_bits(builder, words, 0);
    MlirValue ones = ir_make_bits(builder, words, 1);
    MlirValue failures = ir_make_select(builder, condition, zeros, ones);
    MlirValue any =
        words->rank > 0
            ? ir_make_or_along(builder, ir_make_reshape(builder, failures, 1, &words->lanes), 0)
            : failures;
    return ir_make_compare(builder, IR_NOT_EQUAL, any, ir_make_bits(builder, ir_type_of(any), 0));
}

// Puts a compare-and-swap in the assertion's place, and returns it. It writes only while the whole
// status word is zero, so the word keeps whatever went wrong first.
static MlirOperation replace_assertion(MlirOperation assertion, MlirValue status_word) {
    struct ir_builder before = ir_before(assertion);
    const struct ir_type *whole = ir_type_scalar(before.context, FORMAT_I64);
    struct ir_type pointer = *whole;
    pointer.is_pointer = true;
    uint64_t bits = (uint64_t)code_of(assertion)
                    << (CHAR_BIT * offsetof(struct status_word, assertion));

    struct ir_draft draft = {.opcode = IR_ATOMIC_CAS_TKO};
    ir_draft_add(
        &draft, IR_POINTER,
        ir_make(&before, IR_PTR_TO_PTR, ir_type_get(before.context, &pointer), 1, &status_word));
    ir_draft_add(&draft, IR_COMPARAND, ir_make_bits(&before, whole, 0));
    ir_draft_add(&draft, IR_VALUE, ir_make_bits(&before, whole, bits));
    ir_draft_add(&draft, IR_MASK, fails_in_any_lane(&before, ir_operand(assertion, IR_CONDITION)));
    ir_draft_result(&draft, whole);
    ir_draft_result(&draft, ir_type_token(before.context));
    draft.attrs[IR_ATTR_ORDER] = ir_number_attr(before.context, IR_RELAXED);
    draft.attrs[IR_ATTR_SCOPE] = ir_number_attr(before.context, IR_DEVICE_SCOPE);
    MlirOperation exchange = ir_build(&before, &draft);
    ir_erase(assertion);
    return exchange;
}

static bool instrument_entry(MlirOperation entry) {
    MlirBlock body = ir_body(entry, 0);
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_is(op, IR_ASSERT)) {
            // The walk goes on from the new op.
            op = replace_assertion(op, ir_argument(body, ir_argument_count(body) - 1));
        }
    }
    return halt_add(entry);
}

bool assertion_instrument(struct ir_module *module) {
    bool ok = true;
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        ok = ok && (!ir_holds(op, IR_ASSERT) || instrument_entry(op));
    }
    return ok;
}
