// Integer arithmetic. Each op has a definition on exact integers, which serves every width and
// finds undefined lanes, and lane loops for where no lane can be undefined.
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/taint.h"
#include "numeric/codec.h"

__extension__ typedef __int128 exact;
__extension__ typedef unsigned __int128 wrapping;

struct integer_lane {
    exact x;
    exact y;
    int bits;
    enum rounding rounding;
    const char *fault; // set by a definition if the lane is undefined
};

struct integer_op {
    exact (*define)(struct integer_lane *lane);
    lane_loop *loops[2][4]; // by signedness and width; the signed may be left out if they are alike
    // For an op that may be undefined: whether it is defined for every x from 0 to below 2^x_bits
    // and every y from 0 to below 2^y_bits. A zero divisor is checked separately.
    bool (*is_safe)(int x_bits, int y_bits, int bits);
    bool divides;
    bool suits_bits; // the 8-bit loop is also right for an i1
};

static exact exact_high(struct integer_lane *lane) {
    wrapping mask = ((wrapping)1 << lane->bits) - 1;
    return (exact)(((wrapping)lane->x & mask) * ((wrapping)lane->y & mask) >> lane->bits);
}

static exact exact_divide(struct integer_lane *lane) {
    exact quotient = lane->x / lane->y;
    if (lane->y == -1 && quotient == (exact)1 << (lane->bits - 1)) {
        lane->fault = "overflows";
    }
    if (quotient * lane->y == lane->x) {
        return quotient;
    }
    return (lane->x < 0) != (lane->y < 0) ? quotient - (lane->rounding == ROUND_NEGATIVE_INF)
                                          : quotient + (lane->rounding == ROUND_POSITIVE_INF);
}

// A count is unsigned, and one past the width shifts every bit out.
static int shift_count(const struct integer_lane *lane) {
    return lane->y < 0 || lane->y > lane->bits ? lane->bits : (int)lane->y;
}

static exact read_as(enum format format, uint64_t bits, bool is_signed) {
    return is_signed ? (exact)format_signed(format, bits) : (exact)bits;
}

static exact apply(const struct instruction *instruction, uint64_t x, uint64_t y, bool is_signed,
                   const char **fault) {
    const struct integer_op *op = instruction->detail;
    enum format format = instruction->results->type->format;
    struct integer_lane lane = {read_as(format, x, is_signed), read_as(format, y, is_signed),
                                format_bits(format), instruction->attrs[IR_ATTR_ROUNDING], *fault};
    if (op->divides && y == 0) {
        *fault = "divides by zero";
        return -1; // a device's divider gives all ones
    }
    exact result = op->define(&lane);
    *fault = lane.fault;
    return result;
}

static bool wraps(const struct instruction *instruction, uint64_t x, uint64_t y, bool is_signed) {
    enum format format = instruction->results->type->format;
    const char *fault = NULL;
    exact result = apply(instruction, x, y, is_signed, &fault);
    return result != read_as(format, (uint64_t)result & format_mask(format), is_signed);
}

static void run_exactly(struct block *block, const struct instruction *instruction) {
    enum format format = instruction->results->type->format;
    size_t size = format_size(format);
    int overflow = instruction->attrs[IR_ATTR_OVERFLOW];
    bool is_signed = instruction->attrs[IR_ATTR_SIGNEDNESS] || instruction->opcode == IR_ABSI;
    const void *first = block_operand(block, instruction, 0);
    const void *second = block_operand(block, instruction, instruction->operand_count - 1);
    void *out = block_result(block, instruction, 0);
    for (size_t i = 0; i < block_lanes(block, instruction); i++) {
        uint64_t x = lane_load(first, size, i);
        uint64_t y = lane_load(second, size, i);
        const char *fault = NULL;
        uint64_t bits = (uint64_t)apply(instruction, x, y, is_signed, &fault);
        lane_store(out, size, i, bits & format_mask(format));
        if (overflow & IR_NO_SIGNED_WRAP && wraps(instruction, x, y, true)) {
            fault = "overflows against its no_signed_wrap";
        } else if (overflow & IR_NO_UNSIGNED_WRAP && wraps(instruction, x, y, false)) {
            fault = "overflows against its no_unsigned_wrap";
        }
        if (fault) {
            taint_mark(block, instruction, i, fault);
        }
    }
}

struct lane_range {
    int bits; // that the largest lane needs, read as unsigned
    bool has_zero;
};

#define RANGE_OF(type)                                                                             \
    do {                                                                                           \
        type all = 0;                                                                              \
        type zero = 0;                                                                             \
        for (size_t i = 0; i < count; i++) {                                                       \
            all |= ((const type *)lanes)[i];                                                       \
            zero |= ((const type *)lanes)[i] == 0;                                                 \
        }                                                                                          \
        return (struct lane_range){all ? 64 - __builtin_clzll(all) : 0, zero};                     \
    } while (0)

VECTORISED static struct lane_range range_of(const void *lanes, size_t size, size_t count) {
    if (size == sizeof(uint32_t)) {
        RANGE_OF(uint32_t);
    }
    RANGE_OF(uint64_t);
}

// Index arithmetic is nearly always on small numbers, which one quick pass can show.
static void run_if_safe(struct block *block, const struct instruction *instruction) {
    const struct integer_op *op = instruction->detail;
    size_t size = format_size(instruction->results->type->format);
    size_t count = block_lanes(block, instruction);
    struct lane_range x = range_of(block_operand(block, instruction, 0), size, count);
    struct lane_range y = range_of(block_operand(block, instruction, 1), size, count);
    if (op->is_safe(x.bits, y.bits, 8 * (int)size) && !(op->divides && y.has_zero)) {
        block_run_lanes(block, instruction);
    } else {
        run_exactly(block, instruction);
    }
}

static bool sum_is_safe(int x_bits, int y_bits, int bits) {
    return x_bits < bits - 1 && y_bits < bits - 1;
}

static bool product_is_safe(int x_bits, int y_bits, int bits) {
    return x_bits + y_bits < bits;
}

// Below 2^31, dividing doubles and truncating is exact.
static bool quotient_is_safe(int x_bits, int y_bits, int bits) {
    (void)bits;
    return x_bits < 32 && y_bits < 32;
}

static void prepare_integer(struct lowering *lowering, struct instruction *instruction) {
    (void)lowering;
    const struct integer_op *op = instruction->detail;
    enum format format = instruction->results->type->format;
    int width = lane_size_log2(format_size(format));
    lane_loop *chosen = op->loops[instruction->attrs[IR_ATTR_SIGNEDNESS]][width];
    instruction->loop = chosen ? chosen : op->loops[IR_UNSIGNED][width];
    instruction->may_report = op->divides || instruction->attrs[IR_ATTR_OVERFLOW];
    instruction->run = run_exactly;
    if (!instruction->loop || (format_bits(format) < 8 && !op->suits_bits) ||
        instruction->attrs[IR_ATTR_ROUNDING] == ROUND_POSITIVE_INF) {
        return;
    }
    if (!instruction->may_report) {
        instruction->run = block_run_lanes;
    } else if (op->is_safe && format_bits(format) >= 32) {
        instruction->run = run_if_safe;
    }
}

// Lane loops on signed lanes only compare and shift right. The others multiply by 1U first, since C
// would otherwise work on narrow lanes as ints.
#define LOOPS(name, sign, ...)                                                                     \
    LANE_LOOP(name##_8, sign##8_t, sign##8_t, __VA_ARGS__)                                         \
    LANE_LOOP(name##_16, sign##16_t, sign##16_t, __VA_ARGS__)                                      \
    LANE_LOOP(name##_32, sign##32_t, sign##32_t, __VA_ARGS__)                                      \
    LANE_LOOP(name##_64, sign##64_t, sign##64_t, __VA_ARGS__)
#define WIDTHS(name) {name##_8, name##_16, name##_32, name##_64}
#define BITS ((lane)(8 * sizeof(lane)))

INLINED int32_t small_quotient(int32_t x, int32_t y) {
    return (int32_t)((double)x / (double)y);
}

// clang-format off
LOOPS(absolute, uint, x >> (BITS - 1) ? 0U - x : x)
LOOPS(negate, uint, 0U - x)
LOOPS(add, uint, x + y)
LOOPS(subtract, uint, x - y)
LOOPS(multiply, uint, 1U * x * y)
LOOPS(max_unsigned, uint, x > y ? x : y)
LOOPS(min_unsigned, uint, x < y ? x : y)
LOOPS(max_signed, int, x > y ? x : y)
LOOPS(min_signed, int, x < y ? x : y)
LOOPS(both, uint, x & y)
LOOPS(either, uint, x | y)
LOOPS(differ, uint, x ^ y)
LOOPS(left, uint, y < BITS ? 1U * x << y : 0)
LOOPS(right_unsigned, uint, y < BITS ? x >> y : 0)
LOOPS(right_signed, int, x >> (y >= 0 && y < BITS ? y : BITS - 1))
LANE_LOOP(high_32, uint32_t, uint32_t, (uint64_t)x * y >> 32)
LANE_LOOP(divide_32, int32_t, int32_t, small_quotient(x, y))
LANE_LOOP(divide_64, int64_t, int64_t, small_quotient((int32_t)x, (int32_t)y))
LANE_LOOP(remainder_32, int32_t, int32_t, x - small_quotient(x, y) * y)
LANE_LOOP(remainder_64, int64_t, int64_t, x - small_quotient((int32_t)x, (int32_t)y) * y)

// `definition` is an expression in the exact operands x and y, or in their `lane`.
#define INTEGER_OP(mnemonic, definition, ...)                                                      \
    static exact define_##mnemonic(struct integer_lane *lane) {                                    \
        __attribute__((unused)) exact x = lane->x, y = lane->y;                                    \
        return definition;                                                                         \
    }                                                                                              \
    const struct semantics cpu_##mnemonic = {                                                      \
        .prepare = prepare_integer,                                                                \
        .detail = &(const struct integer_op){define_##mnemonic, .loops = __VA_ARGS__}}

INTEGER_OP(absi, x < 0 ? -x : x, {WIDTHS(absolute)});
INTEGER_OP(negi, -x, {WIDTHS(negate)});
INTEGER_OP(addi, x + y, {WIDTHS(add)}, .is_safe = sum_is_safe);
INTEGER_OP(subi, x - y, {WIDTHS(subtract)});
// A product too large for `exact` comes out negative, which is out of range all the same.
INTEGER_OP(muli, (exact)((wrapping)x * (wrapping)y), {WIDTHS(multiply)},
           .is_safe = product_is_safe);
INTEGER_OP(mulhii, exact_high(lane), {{NULL, NULL, high_32, NULL}});
INTEGER_OP(divi, exact_divide(lane), {{NULL, NULL, divide_32, divide_64}}, quotient_is_safe,
           .divides = true);
INTEGER_OP(remi, x % y, {{NULL, NULL, remainder_32, remainder_64}}, quotient_is_safe,
           .divides = true);
INTEGER_OP(maxi, x > y ? x : y, {WIDTHS(max_unsigned), WIDTHS(max_signed)});
INTEGER_OP(mini, x < y ? x : y, {WIDTHS(min_unsigned), WIDTHS(min_signed)});
INTEGER_OP(andi, x & y, {WIDTHS(both)}, .suits_bits = true);
INTEGER_OP(ori, x | y, {WIDTHS(either)}, .suits_bits = true);
INTEGER_OP(xori, x ^ y, {WIDTHS(differ)}, .suits_bits = true);
INTEGER_OP(shli, (exact)((wrapping)x << shift_count(lane)), {WIDTHS(left)});
INTEGER_OP(shri, x >> shift_count(lane), {WIDTHS(right_unsigned), WIDTHS(right_signed)});
// clang-format on
