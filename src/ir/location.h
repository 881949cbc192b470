// Where an op came from: its place in a text file, or its debug information. The context owns
// every location and scope, and equal ones have the same address.
#pragma once

#include "ir/context.h"

#include <string.h>

enum ir_scope_kind {
    IR_SCOPE_FILE,
    IR_SCOPE_COMPILE_UNIT,
    IR_SCOPE_SUBPROGRAM,
    IR_SCOPE_LEXICAL_BLOCK,
};

enum {
    IR_LOCAL_SCOPES = 1 << IR_SCOPE_SUBPROGRAM | 1 << IR_SCOPE_LEXICAL_BLOCK,
    IR_DECLARATION = 1,       // the one flag of a subprogram
    IR_MAX_DEBUG_DEPTH = 128, // readers refuse a scope or a location that is deeper
};

struct ir_scope {
    enum ir_scope_kind kind;
    uint32_t line;                 // of a subprogram or block
    uint32_t column;               // of a block
    uint32_t scope_line;           // of a subprogram
    uint64_t flags;                // of a subprogram: IR_DECLARATION or 0
    const char *name;              // of a file or subprogram
    const char *directory;         // of a file
    const char *linkage_name;      // of a subprogram
    const struct ir_scope *file;   // of all but a file
    const struct ir_scope *parent; // a subprogram's compile unit, or the scope around a block

    // Filled in by ir_scope_get:
    size_t depth;       // the blocks from here to the subprogram
    MlirAttribute mlir; // `{di_subprogram = {file = ..., line = ...}}`
};

// The fields of each kind of scope, as the text names them and in the order of bytecode.
struct ir_scope_field {
    const char *name; // NULL after the last
    size_t offset;
    enum {
        IR_FIELD_NUMBER,
        IR_FIELD_FLAGS, // left out of the text if there are none
        IR_FIELD_STRING,
        IR_FIELD_SCOPE
    } type;
    unsigned kinds; // of a scope: a bit for each kind that it may be
    bool is_optional;
};

extern const struct ir_scope_info {
    const char *name;
    struct ir_scope_field fields[8];
} ir_scope_table[IR_SCOPE_LEXICAL_BLOCK + 1];

#define IR_EACH_SCOPE_FIELD(field, kind)                                                           \
    for (const struct ir_scope_field(*(field)) = ir_scope_table[kind].fields; (field)->name;       \
         (field)++)

// The member of `scope` that `field` describes, which has that C type.
#define IR_SCOPE_MEMBER(type, scope, field) (*(type *)((char *)(scope) + (field)->offset))

// For messages: the kinds that a field of these `kinds` takes.
const char *ir_scope_choices(unsigned kinds);

struct ir_location {
    const char *file;
    uint32_t line;
    uint32_t column;                  // as stored: cuTile Python counts from 0, a text file from 1
    const struct ir_scope *scope;     // NULL unless this is debug information
    const struct ir_location *caller; // the call that this was inlined into, or NULL

    // Filled in by ir_location_get:
    size_t depth;      // the links of the chain of calls, with this one
    MlirLocation mlir; // `callsite(fused<scope>["file":line:column] at caller)`
};

// Both copy the strings; NULL is the empty one. The scopes and locations that `wanted` points to
// must come from here, and a scope must have just the fields of its kind.
const struct ir_scope *ir_scope_get(struct ir_context *context, const struct ir_scope *wanted);
const struct ir_location *ir_location_get(struct ir_context *context,
                                          const struct ir_location *wanted);

static inline size_t ir_location_depth(const struct ir_location *location) {
    return location ? location->depth : 0;
}

// `callee`'s chain of calls, continued by `caller`'s. Either may be NULL.
const struct ir_location *ir_location_join(struct ir_context *context,
                                           const struct ir_location *callee,
                                           const struct ir_location *caller);

// The innermost frame of an op that a reader made, and for which the source has no word.
#define IR_LOWERING_FILE "<lowering>"

static inline bool ir_location_is_lowering(const struct ir_location *location) {
    return location && strcmp(location->file, IR_LOWERING_FILE) == 0;
}

// The innermost frame that is not in a front end's own library. It is NULL only for NULL.
const struct ir_location *ir_users_frame(const struct ir_location *location);

// The function that the outermost call of the chain is in. Both may be NULL.
const struct ir_scope *ir_location_subprogram(const struct ir_location *location);

// NULL if the op has none.
static inline const struct ir_location *ir_location_of(MlirOperation op) {
    return ir_description(mlirOperationGetLocation(op).ptr);
}

static inline MlirLocation ir_location_mlir(struct ir_context *context,
                                            const struct ir_location *location) {
    return location ? location->mlir : mlirLocationUnknownGet(ir_context_mlir(context));
}
