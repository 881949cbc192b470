// Tile IR's attributes, held in the discardable dictionary as builtin MLIR attributes. A number
// that is at its op's fallback is not stored, so equal ops have equal attributes.
#pragma once

#include "base/buffer.h"
#include "ir/context.h"
#include "numeric/format.h"

#include <mlir-c/BuiltinAttributes.h>

enum ir_attr {
    IR_ATTR_NONE,
#define IR_ATTRIBUTE(name, ...) IR_ATTR_##name,
#include "ir/attributes.def"
#undef IR_ATTRIBUTE
    IR_ATTR_COUNT,
};

enum ir_attr_kind {
    // Numbers, read with ir_number:
    IR_KIND_FLAG, // present or not
    IR_KIND_BOOL,
    IR_KIND_ENUM,
    IR_KIND_INTEGER,
    IR_KIND_AXES, // a bit for each axis
    // The rest:
    IR_KIND_STRING,
    IR_KIND_ARRAY, // of integers
    IR_KIND_DENSE,
    IR_KIND_ASSUMPTION,
    IR_KIND_TYPE,
    IR_KIND_HINTS,     // a dictionary from architecture to a dictionary of i32 and bool attributes
    IR_KIND_ARGUMENTS, // see ir_arguments_attr
    IR_KIND_NAMES,
};

struct ir_attr_info {
    const char *name; // as in the specification
    enum ir_attr_kind kind;
    const char *const *words; // of an enum: the keyword of each value, ending with NULL
    int word_count;
};

extern const struct ir_attr_info ir_attr_table[IR_ATTR_COUNT];

// Appends "a, b or c": those of `words` that have a bit in `choices`.
void ir_list_choices(struct buffer *text, const char *const *words, unsigned choices);

// What ir_number gives for an attribute that is left out and has no fallback.
#define IR_ABSENT INT64_MIN

// The enums are numbered as in bytecode.
enum ir_signedness {
    IR_UNSIGNED,
    IR_SIGNED,
};

enum ir_overflow {
    IR_MAY_WRAP,
    IR_NO_SIGNED_WRAP,
    IR_NO_UNSIGNED_WRAP,
    IR_NO_WRAP,
};

enum ir_predicate {
    IR_EQUAL,
    IR_NOT_EQUAL,
    IR_LESS,
    IR_LESS_EQUAL,
    IR_GREATER,
    IR_GREATER_EQUAL,
};

enum ir_order {
    IR_WEAK,
    IR_RELAXED,
    IR_ACQUIRE,
    IR_RELEASE,
    IR_ACQUIRE_RELEASE,
};

enum ir_memory_scope {
    IR_BLOCK_SCOPE,
    IR_DEVICE_SCOPE,
    IR_SYSTEM_SCOPE,
};

enum ir_atomic_mode {
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_ADD,
    IR_ATOMIC_ADDF,
    IR_ATOMIC_MAX,
    IR_ATOMIC_MIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_EXCHANGE,
};

enum ir_reduction {
    IR_REDUCTION_ADD,
    IR_REDUCTION_MIN,
    IR_REDUCTION_MAX,
    IR_REDUCTION_AND,
    IR_REDUCTION_OR,
    IR_REDUCTION_XOR,
    IR_REDUCTION_UMIN,
    IR_REDUCTION_UMAX,
};

enum ir_visibility {
    IR_PUBLIC,
    IR_PRIVATE,
};

// Unpacked elements (see format_size), in row-major order. A count of 1 stands for every lane.
struct ir_dense {
    enum format format;
    size_t count;
    const void *elements; // may be unaligned
};

static inline uint64_t ir_dense_bits(struct ir_dense dense, size_t lane) {
    return format_load(dense.format, dense.elements, dense.count == 1 ? 0 : lane);
}

// Text and bytecode hold a tf32 in 19 bits, without the zeros that pad it to an f32.
static inline int ir_padding_bits(enum format format) {
    return format == FORMAT_TF32 ? 13 : 0;
}

static inline int ir_stored_bits(enum format format) {
    return format_bits(format) - ir_padding_bits(format);
}

// The bytes of one element of a constant in a file, unless it is i1.
static inline size_t ir_stored_size(enum format format) {
    return (size_t)(ir_stored_bits(format) + 7) / 8;
}

enum ir_assumption_kind {
    IR_DIVISIBLE,
    IR_BOUNDED,
    IR_SAME_ELEMENTS,
};

// Up to the groups, each member is 64 bits wide, so that they can be stored as an array.
struct ir_assumption {
    int64_t kind; // an `enum ir_assumption_kind`
    uint64_t divisor;
    int64_t has_every, has_along, has_lower, has_upper;
    int64_t every, along, lower, upper;
    int64_t groups[16]; // of same_elements: the size of a group on each axis
    int group_count;
};

// Null if the op does not have it. The first is for an attribute that is no part of Tile IR.
static inline MlirAttribute ir_named(MlirOperation op, const char *name) {
    return mlirOperationGetDiscardableAttributeByName(op, mlirStringRefCreate(name, strlen(name)));
}

MlirAttribute ir_attr(MlirOperation op, enum ir_attr attr);
int64_t ir_number(MlirOperation op, enum ir_attr attr);
// Followed by a NUL, and empty if absent.
MlirStringRef ir_string(MlirOperation op, enum ir_attr attr);
int ir_array_size(MlirOperation op, enum ir_attr attr);
int64_t ir_array_at(MlirOperation op, enum ir_attr attr, int index);
// The IR_ATTR_VALUE of a `constant` or `global`.
struct ir_dense ir_dense(MlirOperation op);
struct ir_assumption ir_assumption(MlirOperation op);
struct ir_assumption ir_assumption_from_attr(MlirAttribute value);
// The dictionary of one argument of an entry. Null if it is empty.
MlirAttribute ir_argument_attrs(MlirOperation entry, int index);
const struct ir_type *ir_global_type(MlirOperation global);

MlirAttribute ir_number_attr(struct ir_context *context, int64_t number);
MlirAttribute ir_string_attr(struct ir_context *context, const char *text, size_t length);
MlirAttribute ir_array_attr(struct ir_context *context, int count, const int64_t *numbers);
// Elements that are all alike are stored once.
MlirAttribute ir_dense_attr(struct ir_context *context, struct ir_dense dense);
// The same from elements as a file holds them: ir_stored_size bytes each, or packed eight to a
// byte.
MlirAttribute ir_stored_attr(struct ir_context *context, enum format format, size_t count,
                             bool is_packed, const uint8_t *bytes);
MlirAttribute ir_assumption_attr(struct ir_context *context,
                                 const struct ir_assumption *assumption);
// The IR_ATTR_ARGUMENTS of an entry, from a dictionary or null for each of its first arguments.
// Each name has a dialect's prefix, and each value is a bool, an integer, a string or an
// assumption. Empty dictionaries at the end are left out, and the result is null if none is left.
MlirAttribute ir_arguments_attr(struct ir_context *context, int count,
                                const MlirAttribute *dictionaries);
MlirAttribute ir_integer_attr(struct ir_context *context, enum format format, uint64_t bits);
enum format ir_integer_format(MlirAttribute integer);

// A null attribute removes it.
void ir_set_named(MlirOperation op, const char *name, MlirAttribute value);
void ir_set_attr(MlirOperation op, enum ir_attr attr, MlirAttribute value);
void ir_set_number(MlirOperation op, enum ir_attr attr, int64_t number);
