#include "exec/gpu/instrument/instrument.h"

#include "exec/gpu/instrument/assertion.h"
#include "exec/gpu/instrument/fuel.h"
#include "exec/gpu/instrument/hints.h"
#include "exec/gpu/instrument/padding.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "triton/reader.h"

bool instrument_is_needed(const struct ir_module *module) {
    return fuel_is_needed(module->op) || ir_holds(module->op, IR_ASSERT);
}

bool instrument_module(struct ir_module *module, enum instrument_level level,
                       struct instrument_target target, struct error *error) {
    // Triton's own compiler gives masked lanes zeros, and its kernels have tiles for many warps.
    bool is_triton = triton_produced(module);
    if (instrument_is_schema(level) || is_triton) {
        padding_add_zeros(module);
    }
    if (level != INSTRUMENT_ORIGINAL || is_triton) {
        hints_add(module, target, level == INSTRUMENT_QUICK_SCHEMA || is_triton);
    }
    if (level == INSTRUMENT_ORIGINAL && !ir_holds(module->op, IR_ASSERT)) {
        return true;
    }
    if (instrument_is_needed(module) && !(fuel_add(module) && assertion_instrument(module))) {
        return error_set(error, ERROR_INPUT, "a loop carries too many values to be given fuel");
    }
    bool is_valid = ir_verify(module, error);
    error->kind = is_valid ? error->kind : ERROR_INTERNAL;
    return is_valid;
}
