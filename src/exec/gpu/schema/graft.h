// The state of one mutant while it is added to a schema.
#pragma once

#include "base/list.h"
#include "exec/gpu/schema/difference.h"
#include "ir/builder.h"

// An operand that has been switched, which later ops of the same scope can share.
struct choice {
    MlirValue old;
    MlirValue wanted; // in the mutant
    MlirValue chosen;
};

struct graft {
    struct slot *slots; // the schema's, by origin
    struct difference difference;
    uint64_t number; // the selector's value for this mutant
    MlirValue selector;
    struct map values;      // from the mutant to the schema
    LIST(MlirValue) copied; // the mutant's values that are mapped only within the open arms
    LIST(struct choice) choices;
};

void graft_bind(struct graft *graft, MlirValue value, MlirValue in_schema);
void graft_bind_results(struct graft *graft, MlirOperation op, MlirOperation in_schema);
// On leaving an arm: unbinds all but the first `kept` of the copied values.
void graft_forget_copies(struct graft *graft, size_t kept);

// The schema's value for one of the mutant's. If there is none yet, the pure op that gives it is
// copied to the builder's place.
MlirValue graft_import(struct graft *graft, const struct ir_builder *builder, MlirValue value);
MlirOperation graft_copy_op(struct graft *graft, const struct ir_builder *builder,
                            MlirOperation op);

MlirValue graft_is_selected(const struct graft *graft, const struct ir_builder *builder);
// An `if` on the selector, with empty arms. `draft` has its results.
MlirOperation graft_branch(const struct graft *graft, MlirOperation before, struct ir_draft *draft);
