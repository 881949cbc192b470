// Private to src/exec/cpu. What each op does. Every row of the op table needs a `cpu_MNEMONIC`, or
// the program does not link.
#pragma once

#include "exec/cpu/lowering.h"
#include "exec/cpu/machine.h"

struct semantics {
    // Most ops are one instruction, with the op's operands and results. It starts with these, and
    // `prepare`, if there is one, may change anything.
    instruction_run *run;
    const void *detail;
    enum taint_rule taint; // lanewise ops get TAINT_LANES without asking
    void (*prepare)(struct lowering *lowering, struct instruction *instruction);

    // The other ops lower themselves.
    void (*lower)(struct lowering *lowering, MlirOperation op);
};

#define IR_OP(name, mnemonic, ...) extern const struct semantics cpu_##mnemonic;
#include "ir/ops.def"
#undef IR_OP
