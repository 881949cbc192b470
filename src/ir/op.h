// The op table, and reading an MlirOperation through it. Ops are `cuda_tile.*` ops of an
// unregistered dialect, so all that is known of them is here.
#pragma once

#include "ir/attribute.h"
#include "ir/type.h"

enum ir_opcode {
#define IR_OP(name, ...) IR_##name,
#include "ir/ops.def"
#undef IR_OP
    IR_OPCODE_COUNT,
    IR_NO_OP, // of a null op, so that tests on ir_definer() need no check of their own
};

// What an operand is to its op.
enum ir_role {
    IR_ROLE_NONE,
#define IR_ROLE(name, noun) IR_##name,
#include "ir/roles.def"
#undef IR_ROLE
    IR_ROLE_COUNT,
};

// For messages: "left operand", "mask".
extern const char *const ir_role_names[IR_ROLE_COUNT];

static inline bool ir_role_is_variadic(enum ir_role role) {
    return role >= IR_VALUES;
}

static inline bool ir_role_is_optional(enum ir_role role) {
    return role >= IR_MASK && role < IR_VALUES;
}

enum ir_trait {
    IR_TRAIT_PURE = 1 << 0,     // the results depend on nothing but operands and the launch
    IR_TRAIT_LANEWISE = 1 << 1, // lane i of the result depends on lane i of each operand
    IR_TRAIT_COMMUTES = 1 << 2, // the two operands may change places
    IR_TRAIT_READS = 1 << 3,    // memory
    IR_TRAIT_WRITES = 1 << 4,   // memory
    IR_TRAIT_EFFECT = 1 << 5,   // matters even if no result is used
    IR_TRAIT_TERMINATOR = 1 << 6,
    IR_TRAIT_MULTICAST = 1 << 7, // accesses the memory of several GPUs at once
};

enum {
    IR_ANY_RESULTS = -1,
    IR_MAX_ROLES = 5,
    IR_MAX_OP_ATTRS = 6,
    // Versions are the N of Tile IR 13.N.
    IR_OLDEST_VERSION = 1,
    IR_NEWEST_VERSION = 5,
};

struct ir_attr_use {
    enum ir_attr attr;
    int since;        // before this version the attribute must be at its fallback
    int64_t fallback; // the value of a number that is left out; IR_ABSENT if it has none
    bool optional;    // the op is valid without it
};

struct ir_op_info {
    const char *mnemonic;
    const char *name; // with the dialect's prefix
    int opcode;
    int since;
    unsigned traits;
    int results;
    int regions;
    enum ir_role roles[IR_MAX_ROLES + 1];          // ends with IR_ROLE_NONE
    struct ir_attr_use attrs[IR_MAX_OP_ATTRS + 1]; // ends with IR_ATTR_NONE
};

extern const struct ir_op_info ir_op_table[IR_OPCODE_COUNT];

// IR_NO_OP if there is none of that name.
enum ir_opcode ir_find_opcode(const char *mnemonic);
// NULL if the op takes no such attribute.
const struct ir_attr_use *ir_find_attr_use(enum ir_opcode opcode, enum ir_attr attr);
bool ir_takes_role(enum ir_opcode opcode, enum ir_role role);

static inline enum ir_opcode ir_opcode(MlirOperation op) {
    const struct ir_op_info *row = op.ptr ? ir_description(mlirOperationGetName(op).ptr) : NULL;
    return row ? (enum ir_opcode)(row - ir_op_table) : IR_NO_OP;
}

static inline struct ir_context *ir_context_of(MlirOperation op) {
    return (struct ir_context *)ir_description(mlirOperationGetContext(op).ptr);
}

static inline bool ir_is(MlirOperation op, enum ir_opcode opcode) {
    return ir_opcode(op) == opcode;
}

static inline const char *ir_mnemonic(MlirOperation op) {
    return ir_op_table[ir_opcode(op)].mnemonic;
}

static inline bool ir_has_trait(MlirOperation op, enum ir_trait trait) {
    return op.ptr && (ir_op_table[ir_opcode(op)].traits & trait);
}

// How many operands each of an op's roles has. The op lists them under IR_SEGMENTS_NAME only if
// they are not the implied ones: one for each role, but all that are left for the last.
struct ir_segments {
    int count;
    int32_t sizes[IR_MAX_ROLES];
};

#define IR_SEGMENTS_NAME "operandSegmentSizes"

struct ir_segments ir_implied_segments(enum ir_opcode opcode, int operand_count);
struct ir_segments ir_segments(MlirOperation op);

// Where the operands of one role lie among all of the op's.
struct ir_span {
    int first;
    int count;
};

struct ir_span ir_operands(MlirOperation op, enum ir_role role);
// The first operand of that role, or a null value.
MlirValue ir_operand(MlirOperation op, enum ir_role role);
enum ir_role ir_role_at(MlirOperation op, int position);

static inline int ir_operand_count(MlirOperation op) {
    return (int)mlirOperationGetNumOperands(op);
}

static inline MlirValue ir_operand_at(MlirOperation op, int position) {
    return mlirOperationGetOperand(op, position);
}

static inline int ir_result_count(MlirOperation op) {
    return (int)mlirOperationGetNumResults(op);
}

static inline MlirValue ir_result(MlirOperation op, int index) {
    return mlirOperationGetResult(op, index);
}

// Every region holds one block, which ends in a terminator unless it is the module's. An `if`
// always has both arms.
static inline MlirBlock ir_body(MlirOperation op, int region) {
    return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, region));
}

static inline int ir_region_count(MlirOperation op) {
    return (int)mlirOperationGetNumRegions(op);
}

static inline int ir_argument_count(MlirBlock block) {
    return (int)mlirBlockGetNumArguments(block);
}

static inline MlirValue ir_argument(MlirBlock block, int index) {
    return mlirBlockGetArgument(block, index);
}

static inline MlirOperation ir_parent(MlirOperation op) {
    return mlirOperationGetParentOperation(op);
}

// The op that gives this value, or a null op for a block argument or a null value.
static inline MlirOperation ir_definer(MlirValue value) {
    return value.ptr && mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value)
                                                    : (MlirOperation){NULL};
}

static inline bool ir_same(MlirValue a, MlirValue b) {
    return a.ptr == b.ptr;
}
