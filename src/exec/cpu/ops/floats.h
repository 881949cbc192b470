// Private to src/exec/cpu. Float ops are written for f32 and f64 alone. The 16-bit formats go
// through f32, and flushing and directed rounding are put around the same lane loops.
#pragma once

#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/real.h"

struct float_op {
    lane_loop *f32;
    lane_loop *f64;
    // Each of these may be NULL. The first three take f32 lanes.
    lane_loop *approximate;             // for rounding<approx>
    lane_loop *full;                    // for rounding<full>, where that is not the exact op
    lane_loop *before_narrowing;        // where rounding to f32 first would spoil a 16-bit result
    const struct float_op *propagating; // for propagate_nan
};

void float_prepare(struct lowering *lowering, struct instruction *instruction);

#define F32_LOOP(name, ...)                                                                        \
    LANE_LOOP(name, float, float, real_canonical_single((float)(__VA_ARGS__)))
#define F64_LOOP(name, ...) LANE_LOOP(name, double, double, real_canonical_double(__VA_ARGS__))

#define FLOAT_LOOPS(name, ...) F32_LOOP(name##_f32, __VA_ARGS__) F64_LOOP(name##_f64, __VA_ARGS__)

// Defines an op whose lane loops are MNEMONIC_f32 and MNEMONIC_f64, with any more fields given.
#define FLOAT_OP_WITH(mnemonic, ...)                                                               \
    const struct semantics cpu_##mnemonic = {                                                      \
        .prepare = float_prepare,                                                                  \
        .detail =                                                                                  \
            &(const struct float_op){.f32 = mnemonic##_f32, .f64 = mnemonic##_f64, __VA_ARGS__},   \
    }
#define FLOAT_OP(mnemonic) FLOAT_OP_WITH(mnemonic, .approximate = NULL)
