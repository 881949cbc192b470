// Loop bounding by fuel. A mutant may loop for ever, and a kernel that does so holds the GPU, so
// each loop is rewritten to make at most a given number of trips. A `for` has its trip count worked
// out before it starts, and is skipped if that is too large or has no end. A `loop` gets a counter
// and a `break`. Either way, running out sets a flag in the status word, which the host reads as a
// timeout. Fuel is passed down and never given back, so loops in sequence each get the full amount.
#include "exec/gpu/instrument/fuel.h"

#include "exec/gpu/instrument/blank.h"
#include "exec/gpu/instrument/carried.h"
#include "ir/walk.h"

bool fuel_is_needed(MlirOperation root) {
    return ir_holds(root, IR_FOR) || ir_holds(root, IR_LOOP);
}

static MlirValue constant_like(const struct ir_builder *builder, MlirValue like, uint64_t bits) {
    return ir_make_bits(builder, ir_type_of(like), bits);
}

static MlirValue successor(const struct ir_builder *builder, MlirValue value) {
    return ir_make_binary(builder, IR_ADDI, value, constant_like(builder, value, 1));
}

static MlirValue compare(const struct ir_builder *builder, enum ir_predicate predicate,
                         enum ir_signedness signedness, MlirValue lhs, MlirValue rhs) {
    return ir_with(ir_make_compare(builder, predicate, lhs, rhs), IR_ATTR_SIGNEDNESS, signedness);
}

static MlirValue divide(const struct ir_builder *builder, MlirValue lhs, MlirValue rhs) {
    return ir_with(ir_make_binary(builder, IR_DIVI, lhs, rhs), IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
}

static MlirValue widen(const struct ir_builder *builder, MlirValue value, enum format format,
                       enum ir_signedness signedness) {
    MlirValue wide = ir_make_convert(builder, value, format);
    return ir_same(wide, value) ? value : ir_with(wide, IR_ATTR_SIGNEDNESS, signedness);
}

// `mask` may be null.
static void raise_flag(const struct ir_builder *builder, MlirValue flag, MlirValue mask) {
    struct ir_draft draft = {.opcode = IR_STORE_PTR_TKO};
    ir_draft_add(&draft, IR_POINTER, flag);
    ir_draft_add(&draft, IR_VALUE,
                 ir_make_bits(builder, ir_type_scalar(builder->context, FORMAT_I32), 1));
    ir_draft_add(&draft, IR_MASK, mask);
    ir_draft_result(&draft, ir_type_token(builder->context));
    ir_build(builder, &draft);
}

// What a `for` will do, worked out in at least 32 bits.
struct range {
    MlirValue enters;  // it makes a trip
    MlirValue stalls;  // its step is not positive
    MlirValue wraps;   // its counter overflows after the last trip
    MlirValue repeats; // its trips, less one
};

static struct range measure(const struct ir_builder *builder, MlirOperation op) {
    enum ir_signedness sign = ir_number(op, IR_ATTR_UNSIGNED) ? IR_UNSIGNED : IR_SIGNED;
    enum format format = ir_type_of(ir_operand(op, IR_LOWER))->format;
    enum format wide = format == FORMAT_I64 ? FORMAT_I64 : FORMAT_I32;
    MlirValue lower = widen(builder, ir_operand(op, IR_LOWER), wide, sign);
    MlirValue upper = widen(builder, ir_operand(op, IR_UPPER), wide, sign);
    MlirValue step = widen(builder, ir_operand(op, IR_STEP), wide, sign);
    MlirValue one = constant_like(builder, step, 1);

    struct range range;
    range.enters = compare(builder, IR_LESS, sign, lower, upper);
    range.stalls = compare(builder, IR_LESS, sign, step, one);
    step = ir_make_select(builder, range.stalls, one, step);
    MlirValue span = ir_make_binary(builder, IR_SUBI, upper, lower);
    range.repeats = divide(builder, ir_make_binary(builder, IR_SUBI, span, one), step);
    MlirValue advance = ir_make_binary(builder, IR_MULI, range.repeats, step);
    MlirValue last = ir_make_binary(builder, IR_ADDI, lower, advance);
    MlirValue largest = constant_like(builder, step, format_mask(format) >> (sign == IR_SIGNED));
    MlirValue room = ir_make_binary(builder, IR_SUBI, largest, last);
    range.wraps = compare(builder, IR_GREATER, IR_UNSIGNED, step, room);
    return range;
}

// A `for` can hold no `break`, so one that would run out makes no trip at all. Returns the fuel of
// the loops inside it.
static MlirValue bound_for(MlirOperation op, MlirValue fuel, MlirValue flag) {
    struct ir_builder before = ir_before(op);
    struct range range = measure(&before, op);
    MlirValue allowed = widen(&before, fuel, ir_type_of(range.repeats)->format, IR_UNSIGNED);
    MlirValue too_long = compare(&before, IR_GREATER_EQUAL, IR_UNSIGNED, range.repeats, allowed);
    MlirValue endless = ir_make_binary(&before, IR_ORI, range.stalls, range.wraps);
    MlirValue runs_out = ir_make_binary(&before, IR_ANDI, range.enters,
                                        ir_make_binary(&before, IR_ORI, too_long, endless));
    raise_flag(&before, flag, runs_out);

    MlirValue lower = ir_operand(op, IR_LOWER);
    MlirValue step = ir_operand(op, IR_STEP);
    ir_set_operand(op, IR_UPPER,
                   ir_make_select(&before, runs_out, lower, ir_operand(op, IR_UPPER)));
    ir_set_operand(op, IR_STEP,
                   ir_make_select(&before, range.stalls, constant_like(&before, step, 1), step));
    if (!fuel_is_needed(op)) {
        return fuel;
    }
    struct ir_builder inside = ir_at_start(ir_body(op, 0));
    MlirValue repeats = ir_make_convert(&inside, range.repeats, FORMAT_I32);
    return divide(&inside, fuel, successor(&inside, repeats));
}

static void break_if(const struct ir_builder *builder, MlirOperation loop, MlirValue condition,
                     MlirValue flag) {
    struct ir_draft draft = {.opcode = IR_IF};
    ir_draft_add(&draft, IR_CONDITION, condition);
    MlirOperation branch = ir_build(builder, &draft);
    struct ir_builder arm = ir_at_end(ir_body(branch, 0));
    raise_flag(&arm, flag, (MlirValue){NULL});
    // It breaks with blanks, since tileiras 13.4 miscompiles a break with the carried values.
    MlirValue results[IR_MAX_RESULTS];
    for (int i = 0; i < ir_result_count(loop); i++) {
        results[i] = blank_value(&arm, ir_type_of(ir_result(loop, i)));
    }
    ir_make_terminator(&arm, IR_BREAK, ir_result_count(loop), results);
    arm = ir_at_end(ir_body(branch, 1));
    ir_make_terminator(&arm, IR_YIELD, 0, NULL);
}

// A `loop` counts its trips in one more carried value. Returns the fuel of the loops inside it.
static MlirValue bound_loop(MlirOperation *op, MlirValue fuel, MlirValue flag) {
    struct ir_builder before = ir_before(*op);
    MlirValue done = carried_add(op, constant_like(&before, fuel, 0));
    struct ir_builder inside = ir_at_start(ir_body(*op, 0));
    MlirValue count = successor(&inside, done);
    carried_pass_on(*op, IR_BREAK, count);
    carried_pass_on(*op, IR_CONTINUE, count);
    inside = ir_after(ir_definer(count));
    break_if(&inside, *op, compare(&inside, IR_GREATER, IR_UNSIGNED, count, fuel), flag);
    return fuel_is_needed(*op) ? divide(&inside, fuel, count) : fuel;
}

static bool bound_block(MlirBlock block, MlirValue fuel, MlirValue flag) {
    bool ok = true;
    IR_EACH_OP (op, block) {
        MlirValue inner = fuel;
        if (ir_is(op, IR_FOR)) {
            inner = bound_for(op, fuel, flag);
        } else if (ir_is(op, IR_LOOP)) {
            if (!carried_has_room(op)) {
                return false;
            }
            inner = bound_loop(&op, fuel, flag);
        }
        for (int i = 0; i < ir_region_count(op); i++) {
            ok = ok && bound_block(ir_body(op, i), inner, flag);
        }
    }
    return ok;
}

bool fuel_add(struct ir_module *module) {
    const struct ir_type *word = ir_type_scalar(module->context, FORMAT_I32);
    struct ir_type pointer = *word;
    pointer.is_pointer = true;
    bool ok = true;
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ir_is(op, IR_ENTRY)) {
            MlirValue fuel = ir_add_argument(ir_body(op, 0), word);
            MlirValue flag =
                ir_add_argument(ir_body(op, 0), ir_type_get(module->context, &pointer));
            ok = ok && bound_block(ir_body(op, 0), fuel, flag);
        }
    }
    return ok;
}
