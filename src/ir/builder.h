// Making ops of any kind. Describe one in a draft, then build it. Nothing is checked here: that is
// the verifier's job. make.h has shorthands for the common ops.
#pragma once

#include "ir/location.h"
#include "ir/op.h"

enum {
    IR_MAX_OPERANDS = 256,
    IR_MAX_RESULTS = 128,
};

// Where new ops go, and the location that they get.
struct ir_builder {
    struct ir_context *context;
    MlirBlock block;      // null to leave the op detached
    MlirOperation before; // null for the end of the block
    const struct ir_location *location;
};

// These take the location of `op`, or of the op that owns the block.
struct ir_builder ir_before(MlirOperation op);
struct ir_builder ir_after(MlirOperation op);
struct ir_builder ir_at_start(MlirBlock block);
struct ir_builder ir_at_end(MlirBlock block);

// Start with {.opcode = ...}, or from an op.
struct ir_draft {
    enum ir_opcode opcode;
    int operand_count;
    int result_count;
    uint8_t roles[IR_MAX_OPERANDS];
    MlirValue operands[IR_MAX_OPERANDS];
    const struct ir_type *results[IR_MAX_RESULTS];
    MlirAttribute attrs[IR_ATTR_COUNT]; // those that the opcode does not take are dropped
};

// The operands, result types and attributes of `op`. Its regions are not copied.
struct ir_draft ir_draft_of(MlirOperation op);

// Roles may be added in any order. A null value is ignored.
void ir_draft_add(struct ir_draft *draft, enum ir_role role, MlirValue value);
// Replaces every operand of that role. A null value leaves none.
void ir_draft_set(struct ir_draft *draft, enum ir_role role, MlirValue value);
void ir_draft_result(struct ir_draft *draft, const struct ir_type *type);

// Each region of the new op holds one empty block.
MlirOperation ir_build(const struct ir_builder *builder, const struct ir_draft *draft);
MlirValue ir_add_argument(MlirBlock block, const struct ir_type *type);

// Puts the draft in the place of `op`, which is destroyed. The new op takes over its location,
// origin and regions, and the uses of each result.
MlirOperation ir_rebuild(MlirOperation op, const struct ir_draft *draft);

// Destroys an op whose results are no longer used.
static inline void ir_erase(MlirOperation op) {
    mlirOperationDestroy(op);
}

static inline void ir_replace_uses(MlirValue old, MlirValue replacement) {
    mlirValueReplaceAllUsesOfWith(old, replacement);
}

void ir_set_operand(MlirOperation op, enum ir_role role, MlirValue value);

// Origins tie the ops of a mutant to those of its original. ir_module_number gives them out from
// 1, cloning and rebuilding keep them, and a new op has 0.
#define IR_ORIGIN_NAME "tileref.origin"
int ir_origin(MlirOperation op);
void ir_set_origin(MlirOperation op, int origin);
