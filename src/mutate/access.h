// Loads, stores and atomics, through pointers or views alike: what they touch, and making more of
// them at the same place.
#pragma once

#include "subject/subject.h"

static inline bool access_is_load(MlirOperation op) {
    return ir_is(op, IR_LOAD_PTR_TKO) || ir_is(op, IR_LOAD_VIEW_TKO);
}

static inline bool access_is_store(MlirOperation op) {
    return ir_is(op, IR_STORE_PTR_TKO) || ir_is(op, IR_STORE_VIEW_TKO);
}

// The pointers or the view that the op goes through; a null value if it is no access.
MlirValue access_target(MlirOperation op);

// The parameter, `get_global` or `alloca` that pointers or a view come from; a null value if that
// is not known. Where a `select` or an `if` chooses between two, it is the first.
MlirValue access_root(MlirValue target);
// NULL if they do not come from a buffer of the case.
const struct subject_buffer *access_buffer(const struct subject *subject,
                                           const struct subject_launch *launch, MlirValue target);

// A weak load or store of the lanes that `like` touches. The token may be null.
MlirOperation access_make_load(const struct ir_builder *builder, MlirOperation like,
                               MlirValue token);
MlirOperation access_make_store(const struct ir_builder *builder, MlirOperation like,
                                MlirValue value, MlirValue token);

// What a launch does with one storage.
struct usage {
    bool reads;
    bool writes;
    bool updates; // it changes what it has read, so a second run would not leave the same
};

struct usage access_storage_usage(const struct subject *subject,
                                  const struct subject_launch *launch, size_t storage);
struct usage access_global_usage(const struct subject *subject, const struct subject_launch *launch,
                                 const char *name);
