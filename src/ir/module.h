// One `cuda_tile.module`: globals and entries.
#pragma once

#include "base/hash.h"
#include "ir/builder.h"

// Readers refuse a module past these.
enum {
    IR_MAX_FILE_BYTES = 64 << 20,
    IR_MAX_OPS = 100000,
    IR_MAX_NESTING = 64,
    IR_MAX_ARGUMENTS = 1024, // of one block
    IR_MAX_HINTS = 64,       // in one dictionary, and as many attributes of one argument
};

struct ir_module {
    struct ir_context *context;
    MlirOperation op;
    const char *path; // the file that it was read from; the context owns it
    int version;      // of the bytecode that it first came in, or 0 if that was text
    bool is_binary;   // `path` holds bytecode, which has no lines
    int origin_count; // origins are below this; 0 until it is numbered
};

// An empty module, whose body is `ir_body(module->op, 0)`. It is called "kernels", as NVIDIA's
// tools call one that has no name: bytecode stores none.
struct ir_module *ir_module_create(struct ir_context *context, const char *path);
struct ir_module *ir_module_clone(const struct ir_module *module);
void ir_module_destroy(struct ir_module *module);

// Gives each op inside the module an origin, from 1 in the order of the text.
void ir_module_number(struct ir_module *module);
// The first op of that origin, or a null op.
MlirOperation ir_module_find_origin(const struct ir_module *module, int origin);

// The `entry` or `global` of that name, or a null op.
MlirOperation ir_module_find(const struct ir_module *module, enum ir_opcode kind, const char *name);

// The hash of what an op is: its kind, attributes and result types. It leaves out operands,
// regions, names of values and locations, and is the same in every context and on every machine.
struct hash ir_op_hash(MlirOperation op);

// The hash of every op, and of how they are connected.
struct hash ir_module_hash(const struct ir_module *module);

// Whether the op, or one inside it, matters even if no result is used.
bool ir_has_effect(MlirOperation op);
