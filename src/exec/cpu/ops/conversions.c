// Between element formats. Each conversion has a general form, and lane loops for the common pairs.
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/real.h"
#include "exec/cpu/taint.h"

#include <math.h>

// clang-format off
LANE_LOOP(u8_to_32, uint8_t, uint32_t, x)
LANE_LOOP(i8_to_32, int8_t, uint32_t, x)
LANE_LOOP(u32_to_64, uint32_t, uint64_t, x)
LANE_LOOP(i32_to_64, int32_t, uint64_t, x)
LANE_LOOP(u64_to_32, uint64_t, uint32_t, x)
LANE_LOOP(u32_to_8, uint32_t, uint8_t, x)
LANE_LOOP(i32_to_f32, int32_t, float, x)
LANE_LOOP(i32_to_f64, int32_t, double, x)
LANE_LOOP(f32_to_f64, float, double, real_canonical_double(x))
LANE_LOOP(f64_to_f32, double, float, real_canonical_single((float)x))
// clang-format on

// An op with no signedness counts as unsigned.
static const struct {
    enum format from;
    enum format to;
    enum ir_signedness signedness;
    lane_loop *loop;
} common_pairs[] = {
    {FORMAT_I1, FORMAT_I32, IR_UNSIGNED, u8_to_32},
    {FORMAT_I8, FORMAT_I32, IR_UNSIGNED, u8_to_32},
    {FORMAT_I8, FORMAT_I32, IR_SIGNED, i8_to_32},
    {FORMAT_I32, FORMAT_I64, IR_UNSIGNED, u32_to_64},
    {FORMAT_I32, FORMAT_I64, IR_SIGNED, i32_to_64},
    {FORMAT_I64, FORMAT_I32, IR_UNSIGNED, u64_to_32},
    {FORMAT_I32, FORMAT_I8, IR_UNSIGNED, u32_to_8},
    {FORMAT_I32, FORMAT_F32, IR_SIGNED, i32_to_f32},
    {FORMAT_I32, FORMAT_F64, IR_SIGNED, i32_to_f64},
    {FORMAT_F32, FORMAT_F64, IR_UNSIGNED, f32_to_f64},
    {FORMAT_F64, FORMAT_F32, IR_UNSIGNED, f64_to_f32},
};

struct conversion {
    enum format from;
    enum format to;
    enum rounding rounding;
    bool is_signed;
    size_t count;
    const uint8_t *in;
    uint8_t *out;
};

static struct conversion conversion_of(const struct block *block,
                                       const struct instruction *instruction) {
    return (struct conversion){
        .from = instruction->operands->type->format,
        .to = instruction->results->type->format,
        .rounding = instruction->attrs[IR_ATTR_ROUNDING],
        .is_signed = instruction->attrs[IR_ATTR_SIGNEDNESS],
        .count = block_lanes(block, instruction),
        .in = block_operand(block, instruction, 0),
        .out = block_result(block, instruction, 0),
    };
}

static uint64_t extended(const struct conversion *conversion, size_t lane) {
    uint64_t bits = lane_load(conversion->in, format_size(conversion->from), lane);
    return conversion->is_signed ? (uint64_t)format_signed(conversion->from, bits) : bits;
}

static void run_resize(struct block *block, const struct instruction *instruction) {
    struct conversion conversion = conversion_of(block, instruction);
    int overflow = instruction->attrs[IR_ATTR_OVERFLOW];
    for (size_t i = 0; i < conversion.count; i++) {
        uint64_t whole = extended(&conversion, i);
        uint64_t bits = whole & format_mask(conversion.to);
        lane_store(conversion.out, format_size(conversion.to), i, bits);
        if (overflow & IR_NO_SIGNED_WRAP &&
            format_signed(conversion.to, bits) != format_signed(conversion.from, whole)) {
            taint_mark(block, instruction, i, "overflows against its no_signed_wrap");
        } else if (overflow & IR_NO_UNSIGNED_WRAP && bits != whole) {
            taint_mark(block, instruction, i, "overflows against its no_unsigned_wrap");
        }
    }
}

static void run_ftof(struct block *block, const struct instruction *instruction) {
    struct conversion conversion = conversion_of(block, instruction);
    enum format from = conversion.from;
    enum format to = conversion.to;
    if (from == FORMAT_F64 || to == FORMAT_F64) {
        for (size_t i = 0; i < conversion.count; i++) {
            format_store(to, conversion.out, i,
                         codec_convert(to, real_load(from, conversion.in, i), conversion.rounding));
        }
        return;
    }
    float values[LANE_CHUNK];
    for (size_t done = 0; done < conversion.count; done += LANE_CHUNK) {
        size_t left = conversion.count - done;
        size_t count = left < LANE_CHUNK ? left : LANE_CHUNK;
        real_widen(from, count, values, conversion.in + done * format_size(from));
        real_narrow(to, conversion.rounding, count, conversion.out + done * format_size(to),
                    values);
    }
}

// Where it is undefined, the lane is what a device gives: the saturated one.
static void run_ftoi(struct block *block, const struct instruction *instruction) {
    struct conversion conversion = conversion_of(block, instruction);
    uint64_t mask = format_mask(conversion.to);
    uint64_t largest = mask >> conversion.is_signed;
    double above = ldexp(1, format_bits(conversion.to) - conversion.is_signed);
    double lowest = conversion.is_signed ? -above : 0;
    for (size_t i = 0; i < conversion.count; i++) {
        double value = trunc(real_load(conversion.from, conversion.in, i));
        uint64_t bits = 0;
        if (value >= lowest && value < above) {
            bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        } else {
            bits = isnan(value) ? 0 : value > 0 ? largest : ~largest;
            if (!instruction->attrs[IR_ATTR_SATURATING]) {
                taint_mark(block, instruction, i, "is given a value out of range");
            }
        }
        lane_store(conversion.out, format_size(conversion.to), i, bits & mask);
    }
}

static void run_itof(struct block *block, const struct instruction *instruction) {
    struct conversion conversion = conversion_of(block, instruction);
    for (size_t i = 0; i < conversion.count; i++) {
        uint64_t bits = codec_convert_integer(conversion.to, extended(&conversion, i),
                                              conversion.is_signed, conversion.rounding);
        format_store(conversion.to, conversion.out, i, bits);
    }
}

static void prepare_conversion(struct lowering *lowering, struct instruction *instruction) {
    (void)lowering;
    instruction->may_report =
        instruction->attrs[IR_ATTR_OVERFLOW] ||
        (instruction->opcode == IR_FTOI && !instruction->attrs[IR_ATTR_SATURATING]);
    if (instruction->may_report || instruction->attrs[IR_ATTR_ROUNDING] != ROUND_NEAREST_EVEN) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(common_pairs); i++) {
        if (common_pairs[i].from == instruction->operands->type->format &&
            common_pairs[i].to == instruction->results->type->format &&
            common_pairs[i].signedness == instruction->attrs[IR_ATTR_SIGNEDNESS]) {
            instruction->run = block_run_lanes;
            instruction->loop = common_pairs[i].loop;
        }
    }
}

const struct semantics cpu_exti = {.run = run_resize, .prepare = prepare_conversion};
const struct semantics cpu_trunci = {.run = run_resize, .prepare = prepare_conversion};
const struct semantics cpu_ftof = {.run = run_ftof, .prepare = prepare_conversion};
const struct semantics cpu_ftoi = {.run = run_ftoi, .prepare = prepare_conversion};
const struct semantics cpu_itof = {.run = run_itof, .prepare = prepare_conversion};
const struct semantics cpu_bitcast = {.lower = lowering_alias};
const struct semantics cpu_int_to_ptr = {.lower = lowering_alias};
const struct semantics cpu_ptr_to_int = {.lower = lowering_alias};
const struct semantics cpu_ptr_to_ptr = {.lower = lowering_alias};
