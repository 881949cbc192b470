#include "ir/identity.h"

#include "numeric/codec.h"

#include <math.h>

bool ir_find_identity(enum ir_opcode opcode, enum format format, bool is_signed, int64_t *bits) {
    uint64_t ones = format_mask(format);
    uint64_t found = 0;
    switch (opcode) {
    case IR_MAXF:
    case IR_MINF:
    case IR_MULF:
        if (!format_is_float(format)) {
            return false;
        }
        found = codec_encode(format,
                             opcode == IR_MULF   ? 1
                             : opcode == IR_MAXF ? -INFINITY
                                                 : INFINITY,
                             ROUND_NEAREST_EVEN);
        break;
    case IR_MULI:
        found = 1;
        break;
    case IR_MAXI:
        found = is_signed ? ones ^ (ones >> 1) : 0;
        break;
    case IR_MINI:
        found = is_signed ? ones >> 1 : ones;
        break;
    case IR_ANDI:
        found = ones;
        break;
    case IR_ADDF:
    case IR_ADDI:
    case IR_ORI:
    case IR_XORI:
        break;
    default:
        return false;
    }
    *bits = (int64_t)found;
    return true;
}
