// Faults of the control class that give a counted loop a trip too few or too many. Such a loop is a
// `for`, or the `loop` that nvcc makes of a C++ `for`:
//
//     loop (counter = start, is_first = 1) {
//         current = if is_first { counter } else { counter + step }
//         if current < end { ...; continue current, 0 }
//         break
//     }
#include "mutators/catalogue.h"

static void move_bound(struct site *site, enum ir_role bound, enum ir_opcode opcode) {
    ir_set_operand(site->op, bound,
                   ir_make_binary(site->before, opcode, ir_operand(site->op, bound),
                                  ir_operand(site->op, IR_STEP)));
}

struct flagged_loop {
    int flag;               // among the carried values
    MlirOperation stepping; // gives the current counters; null if the op is no such loop
    MlirOperation test;     // the `if` that ends the loop
};

static struct flagged_loop flagged_loop_of(MlirOperation loop) {
    struct flagged_loop found = {0};
    for (; ir_is(loop, IR_LOOP) && found.flag < carry_count(loop); found.flag++) {
        MlirValue flag = carry_argument((struct carry){loop, found.flag});
        if (!match_is_first_trip_flag(flag)) {
            continue;
        }
        found.stepping = match_sole_user(ir_result(match_sole_user(flag), 0));
        if (!ir_is(found.stepping, IR_IF) || ir_parent(found.stepping).ptr != loop.ptr ||
            ir_result_count(found.stepping) == 0 || match_exit(found.stepping, 0).ptr ||
            match_exit(found.stepping, 1).ptr) {
            continue;
        }
        for (found.test = found.stepping; found.test.ptr;
             found.test = mlirOperationGetNextInBlock(found.test)) {
            if (match_is_loop_test(found.test)) {
                return found;
            }
        }
    }
    return (struct flagged_loop){0};
}

// What arm 0 yields is the counter of the trip before, and what arm 1 yields is that one stepped.
static MlirValue yielded(struct flagged_loop loop, int arm, int counter) {
    return ir_operand_at(ir_terminator(ir_body(loop.stepping, arm)), counter);
}

// Which counter it is: a current one, or else one of the trip before. -1 if it is none.
static int counter_of(struct flagged_loop loop, MlirValue value, bool is_current) {
    for (int i = 0; i < ir_result_count(loop.stepping); i++) {
        if (ir_same(value, is_current ? ir_result(loop.stepping, i) : yielded(loop, 0, i))) {
            return i;
        }
    }
    return -1;
}

static bool is_invariant(struct flagged_loop loop, MlirValue value) {
    MlirOperation op = ir_definer(value);
    return !ir_contains(ir_parent(loop.stepping), op.ptr ? op : ir_argument_owner(value));
}

// Whether plain arithmetic gives the value from the counters, so that it can be had for other ones.
static bool follows_counters(struct flagged_loop loop, MlirValue value, bool is_current,
                             int depth) {
    if (counter_of(loop, value, is_current) >= 0 || is_invariant(loop, value)) {
        return true;
    }
    MlirOperation op = ir_definer(value);
    bool follows = depth > 0 && ir_has_trait(op, IR_TRAIT_PURE) && ir_region_count(op) == 0;
    for (int i = 0; follows && i < ir_operand_count(op); i++) {
        follows = follows_counters(loop, ir_operand_at(op, i), is_current, depth - 1);
    }
    return follows;
}

static bool is_counted(struct flagged_loop loop) {
    bool is = loop.stepping.ptr &&
              follows_counters(loop, ir_operand(loop.test, IR_CONDITION), true, MATCH_DEPTH);
    for (int i = 0; is && i < ir_result_count(loop.stepping); i++) {
        is = ir_argument_owner(yielded(loop, 0, i)).ptr &&
             follows_counters(loop, yielded(loop, 1, i), false, MATCH_DEPTH);
    }
    return is;
}

// Builds, before the loop's test, what a value that follows the counters would be a trip later
// or earlier, as `trips` is 1 or -1.
static MlirValue shifted(struct flagged_loop loop, MlirValue value, bool is_current, int trips) {
    int counter = counter_of(loop, value, is_current);
    if (counter >= 0) {
        return !is_current ? ir_result(loop.stepping, counter)
               : trips < 0 ? yielded(loop, 0, counter)
                           : shifted(loop, yielded(loop, 1, counter), false, trips);
    }
    if (is_invariant(loop, value)) {
        return value;
    }
    struct ir_draft draft = ir_draft_of(ir_definer(value));
    for (int i = 0; i < draft.operand_count; i++) {
        draft.operands[i] = shifted(loop, draft.operands[i], is_current, trips);
    }
    draft.attrs[IR_ATTR_OVERFLOW] = draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    struct ir_builder builder = ir_before(loop.test);
    return ir_result(ir_build(&builder, &draft), ir_value_index(value));
}

void mutate_loop_first_trip_skipped(struct site *site) {
    struct flagged_loop loop = flagged_loop_of(site->op);
    if ((!ir_is(site->op, IR_FOR) && !loop.stepping.ptr) ||
        !site_offer(site, "", "the loop skips its first trip")) {
        return;
    }
    if (loop.stepping.ptr) {
        const struct ir_type *type = ir_type_of(site_operand(site, loop.flag));
        site_set_operand(site, loop.flag, ir_make_bits(site->before, type, 0));
    } else {
        move_bound(site, IR_LOWER, IR_ADDI);
    }
}

// A trip is made only if the next would be too.
static void end_a_trip_early(struct flagged_loop loop) {
    MlirValue condition = ir_operand(loop.test, IR_CONDITION);
    MlirValue next = shifted(loop, condition, true, 1);
    bool ends_if_true =
        ir_is(match_exit(loop.test, 0), IR_BREAK) || ir_is(match_exit(loop.test, 1), IR_CONTINUE);
    struct ir_builder builder = ir_before(loop.test);
    ir_set_operand(loop.test, IR_CONDITION,
                   ir_make_binary(&builder, ends_if_true ? IR_ORI : IR_ANDI, condition, next));
}

void mutate_loop_last_trip_skipped(struct site *site) {
    struct flagged_loop loop = flagged_loop_of(site->op);
    if ((!ir_is(site->op, IR_FOR) && !is_counted(loop)) ||
        !site_offer(site, "", "the loop skips its last trip")) {
        return;
    }
    if (loop.stepping.ptr) {
        end_a_trip_early(loop);
        return;
    }
    if (ir_number(site->op, IR_ATTR_UNSIGNED)) {
        // An unsigned bound must not go below zero.
        move_bound(site, IR_UPPER, IR_MAXI);
        ir_with(ir_operand(site->op, IR_UPPER), IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
    }
    move_bound(site, IR_UPPER, IR_SUBI);
}

void mutate_loop_extra_trip(struct site *site) {
    struct flagged_loop loop = flagged_loop_of(site->op);
    if ((!ir_is(site->op, IR_FOR) && !is_counted(loop)) ||
        !site_offer(site, "", "the loop makes one trip too many")) {
        return;
    }
    if (loop.stepping.ptr) {
        ir_set_operand(loop.test, IR_CONDITION,
                       shifted(loop, ir_operand(loop.test, IR_CONDITION), true, -1));
    } else {
        move_bound(site, IR_UPPER, IR_ADDI);
    }
}
