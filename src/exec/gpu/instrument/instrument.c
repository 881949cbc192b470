#include "exec/gpu/instrument/instrument.h"

#include "exec/gpu/instrument/assertion.h"
#include "exec/gpu/instrument/fuel.h"
#include "exec/gpu/instrument/hints.h"
#include "ir/verify.h"
#include "ir/walk.h"

bool instrument_is_needed(const struct ir_module *module) {
    return fuel_is_needed(module->op) || ir_holds(module->op, IR_ASSERT);
}

bool instrument_module(struct ir_module *module, const char *arch, bool is_schema,
                       struct error *error) {
    hints_add(module, arch, is_schema);
    if (instrument_is_needed(module) && !fuel_add(module)) {
        return error_set(error, ERROR_INPUT, "a loop carries too many values to be given fuel");
    }
    assertion_instrument(module);
    bool is_valid = ir_verify(module, error);
    error->kind = is_valid ? error->kind : ERROR_INTERNAL;
    return is_valid;
}
