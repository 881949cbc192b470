// Where an op came from: its place in a text file, or its debug information. The context owns
// every location and scope, and equal ones have the same address.
#pragma once

#include "ir/context.h"

#include <stdint.h>

enum ir_scope_kind {
    IR_SCOPE_FILE,
    IR_SCOPE_COMPILE_UNIT,
    IR_SCOPE_SUBPROGRAM,
    IR_SCOPE_LEXICAL_BLOCK,
};

// As the text spells them.
extern const char *const ir_scope_names[IR_SCOPE_LEXICAL_BLOCK + 1];

struct ir_scope {
    enum ir_scope_kind kind;
    uint32_t line;                 // of a subprogram or block
    uint32_t column;               // of a block
    uint32_t scope_line;           // of a subprogram
    const char *name;              // of a file or subprogram
    const char *directory;         // of a file
    const char *linkage_name;      // of a subprogram
    const struct ir_scope *file;   // of all but a file
    const struct ir_scope *parent; // a subprogram's compile unit, or the scope around a block
};

struct ir_location {
    const char *file;
    uint32_t line;
    uint32_t column;                  // as stored: cuTile Python counts from 0, a text file from 1
    const struct ir_scope *scope;     // NULL unless this is debug information
    const struct ir_location *caller; // the call that this was inlined into, or NULL
};

// Both copy the strings. The scopes and locations that `wanted` points to must come from here.
const struct ir_scope *ir_scope_get(struct ir_context *context, const struct ir_scope *wanted);
const struct ir_location *ir_location_get(struct ir_context *context,
                                          const struct ir_location *wanted);

// NULL if the op has none.
const struct ir_location *ir_location_of(MlirOperation op);

// The same place and call chain as an MLIR location. `location` may be NULL.
MlirLocation ir_location_mlir(struct ir_context *context, const struct ir_location *location);
