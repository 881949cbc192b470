#include "exec/cpu/ops/atomics.h"

#include "exec/cpu/real.h"

// Of the two ops, the specification has only atomic_rmw_tko flush subnormals.
static uint64_t add_floats(enum ir_opcode opcode, enum format format, uint64_t old,
                           uint64_t operand) {
    if (format == FORMAT_F32 && opcode == IR_ATOMIC_RMW_TKO) {
        float sum =
            real_flushed(real_single((uint32_t)old)) + real_flushed(real_single((uint32_t)operand));
        return real_bits(real_canonical_single(real_flushed(sum)));
    }
    return codec_encode(format, real_load(format, &old, 0) + real_load(format, &operand, 0),
                        ROUND_NEAREST_EVEN);
}

uint64_t atomics_update(const struct instruction *instruction, enum format format, uint64_t old,
                        uint64_t operand) {
    switch ((enum ir_atomic_mode)instruction->attrs[IR_ATTR_MODE]) {
    case IR_ATOMIC_AND:
        return old & operand;
    case IR_ATOMIC_OR:
        return old | operand;
    case IR_ATOMIC_XOR:
        return old ^ operand;
    case IR_ATOMIC_ADD:
        return (old + operand) & format_mask(format);
    case IR_ATOMIC_ADDF:
        return add_floats(instruction->opcode, format, old, operand);
    case IR_ATOMIC_MAX:
        return format_signed(format, old) > format_signed(format, operand) ? old : operand;
    case IR_ATOMIC_MIN:
        return format_signed(format, old) < format_signed(format, operand) ? old : operand;
    case IR_ATOMIC_UMAX:
        return old > operand ? old : operand;
    case IR_ATOMIC_UMIN:
        return old < operand ? old : operand;
    default:
        return operand;
    }
}
