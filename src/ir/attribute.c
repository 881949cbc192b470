#include "ir/attribute.h"

#include "base/buffer.h"
#include "base/die.h"
#include "base/list.h"
#include "ir/op.h"

#include <mlir-c/BuiltinTypes.h>

#define WORDS(...) IR_KIND_ENUM, ((const char *const[]){__VA_ARGS__, NULL})

const struct ir_attr_info ir_attr_table[IR_ATTR_COUNT] = {
    [IR_ATTR_ALIGNMENT] = {"alignment", IR_KIND_INTEGER, NULL},
    [IR_ATTR_ASSUMPTION] = {"predicate", IR_KIND_ASSUMPTION, NULL},
    [IR_ATTR_CONSTANT] = {"constant", IR_KIND_FLAG, NULL},
    [IR_ATTR_DIM] = {"dim", IR_KIND_INTEGER, NULL},
    [IR_ATTR_ELEMENTS] = {"num_elem", IR_KIND_INTEGER, NULL},
    [IR_ATTR_FAST_ACC] = {"fast_acc", IR_KIND_FLAG, NULL},
    [IR_ATTR_FLUSH] = {"flush_to_zero", IR_KIND_FLAG, NULL},
    [IR_ATTR_HINTS] = {"optimization_hints", IR_KIND_HINTS, NULL},
    [IR_ATTR_IDENTITIES] = {"identities", IR_KIND_ARRAY, NULL},
    [IR_ATTR_INBOUNDS] = {"inbounds", IR_KIND_AXES, NULL},
    [IR_ATTR_MESSAGE] = {"message", IR_KIND_STRING, NULL},
    [IR_ATTR_MODE] = {"mode", WORDS("and", "or", "xor", "add", "addf", "max", "min", "umax", "umin",
                                    "xchg")},
    [IR_ATTR_NAME] = {"sym_name", IR_KIND_STRING, NULL},
    [IR_ATTR_ORDER] = {"memory_ordering_semantics",
                       WORDS("weak", "relaxed", "acquire", "release", "acq_rel")},
    [IR_ATTR_ORDERED] = {"comparison_ordering", WORDS("unordered", "ordered")},
    [IR_ATTR_OVERFLOW] = {"overflow",
                          WORDS("none", "no_signed_wrap", "no_unsigned_wrap", "no_wrap")},
    [IR_ATTR_PERMUTATION] = {"permutation", IR_KIND_ARRAY, NULL},
    [IR_ATTR_PREDICATE] = {"comparison_predicate",
                           WORDS("equal", "not_equal", "less_than", "less_than_or_equal",
                                 "greater_than", "greater_than_or_equal")},
    [IR_ATTR_PRODUCER] = {"producer", IR_KIND_STRING, NULL},
    [IR_ATTR_PROPAGATE_NAN] = {"propagate_nan", IR_KIND_FLAG, NULL},
    [IR_ATTR_REVERSE] = {"reverse", IR_KIND_BOOL, NULL},
    [IR_ATTR_RHS_SIGNEDNESS] = {"signedness_rhs", WORDS("unsigned", "signed")},
    [IR_ATTR_ROUNDING] = {"rounding_mode",
                          WORDS("nearest_even", "zero", "negative_inf", "positive_inf", "approx",
                                "full", "nearest_int_to_zero", "nearest_away")},
    [IR_ATTR_SATURATING] = {"saturating", IR_KIND_FLAG, NULL},
    [IR_ATTR_SCOPE] = {"memory_scope", WORDS("tl_blk", "device", "sys")},
    [IR_ATTR_SHARED] = {"global", IR_KIND_FLAG, NULL},
    [IR_ATTR_SIGNEDNESS] = {"signedness", WORDS("unsigned", "signed")},
    [IR_ATTR_TYPE] = {"type", IR_KIND_TYPE, NULL},
    [IR_ATTR_UNSIGNED] = {"unsignedCmp", IR_KIND_FLAG, NULL},
    [IR_ATTR_VALUE] = {"value", IR_KIND_DENSE, NULL},
    [IR_ATTR_VISIBILITY] = {"symbol_visibility", WORDS("public", "private")},
    [IR_ATTR_VALUE_NAMES] = {"value_names", IR_KIND_NAMES, NULL},
};

static int64_t fallback(MlirOperation op, enum ir_attr attr) {
    const struct ir_attr_use *use = ir_find_attr_use(ir_opcode(op), attr);
    return use ? use->fallback : IR_ABSENT;
}

MlirAttribute ir_attr(MlirOperation op, enum ir_attr attr) {
    return ir_named(op, ir_attr_table[attr].name);
}

int64_t ir_number(MlirOperation op, enum ir_attr attr) {
    MlirAttribute value = ir_attr(op, attr);
    return value.ptr ? mlirIntegerAttrGetValueInt(value) : fallback(op, attr);
}

MlirStringRef ir_string(MlirOperation op, enum ir_attr attr) {
    MlirAttribute value = ir_attr(op, attr);
    MlirStringRef text = value.ptr ? mlirStringAttrGetValue(value) : (MlirStringRef){NULL, 0};
    return text.length ? text : mlirStringRefCreate("", 0);
}

int ir_array_size(MlirOperation op, enum ir_attr attr) {
    MlirAttribute value = ir_attr(op, attr);
    return value.ptr ? (int)mlirDenseArrayGetNumElements(value) : 0;
}

int64_t ir_array_at(MlirOperation op, enum ir_attr attr, int index) {
    return mlirDenseI64ArrayGetElement(ir_attr(op, attr), index);
}

// MLIR's dense attributes need a shaped type, and before MLIR 20 it lacks some of the formats. So a
// constant is a string: its format, then its elements.
struct ir_dense ir_dense(MlirOperation op) {
    MlirStringRef bytes = ir_string(op, IR_ATTR_VALUE);
    REQUIRE(bytes.length > 0);
    enum format format = (enum format)bytes.data[0];
    return (struct ir_dense){format, (bytes.length - 1) / format_size(format), bytes.data + 1};
}

MlirAttribute ir_dense_attr(struct ir_context *context, struct ir_dense dense) {
    size_t alike = 1;
    while (alike < dense.count && ir_dense_bits(dense, alike) == ir_dense_bits(dense, 0)) {
        alike++;
    }
    size_t count = alike == dense.count ? 1 : dense.count;
    struct buffer bytes = {0};
    buffer_byte(&bytes, (uint8_t)dense.format);
    buffer_append(&bytes, dense.elements, count * format_size(dense.format));
    MlirAttribute attribute = ir_string_attr(context, bytes.data, bytes.size);
    buffer_free(&bytes);
    return attribute;
}

enum {
    ASSUMPTION_FIELDS = 10, // before the groups
};

struct ir_assumption ir_assumption(MlirOperation op) {
    int64_t field[ASSUMPTION_FIELDS];
    for (int i = 0; i < ASSUMPTION_FIELDS; i++) {
        field[i] = ir_array_at(op, IR_ATTR_ASSUMPTION, i);
    }
    struct ir_assumption assumption = {
        .kind = (enum ir_assumption_kind)field[0],
        .divisor = (uint64_t)field[1],
        .has_every = field[2],
        .has_along = field[3],
        .has_lower = field[4],
        .has_upper = field[5],
        .every = field[6],
        .along = field[7],
        .lower = field[8],
        .upper = field[9],
        .group_count = ir_array_size(op, IR_ATTR_ASSUMPTION) - ASSUMPTION_FIELDS,
    };
    for (int i = 0; i < assumption.group_count; i++) {
        assumption.groups[i] = ir_array_at(op, IR_ATTR_ASSUMPTION, ASSUMPTION_FIELDS + i);
    }
    return assumption;
}

MlirAttribute ir_assumption_attr(struct ir_context *context,
                                 const struct ir_assumption *assumption) {
    const struct ir_assumption *a = assumption;
    int64_t field[ASSUMPTION_FIELDS + COUNT_OF(a->groups)] = {
        a->kind,      (int64_t)a->divisor,
        a->has_every, a->has_along,
        a->has_lower, a->has_upper,
        a->every,     a->along,
        a->lower,     a->upper,
    };
    memcpy(field + ASSUMPTION_FIELDS, a->groups, sizeof a->groups);
    return ir_array_attr(context, ASSUMPTION_FIELDS + a->group_count, field);
}

const struct ir_type *ir_global_type(MlirOperation global) {
    return ir_type_from_mlir(mlirTypeAttrGetValue(ir_attr(global, IR_ATTR_TYPE)));
}

MlirAttribute ir_number_attr(struct ir_context *context, int64_t number) {
    return mlirIntegerAttrGet(mlirIntegerTypeGet(ir_context_mlir(context), 64), number);
}

MlirAttribute ir_string_attr(struct ir_context *context, const char *text, size_t length) {
    return mlirStringAttrGet(ir_context_mlir(context), mlirStringRefCreate(text, length));
}

MlirAttribute ir_array_attr(struct ir_context *context, int count, const int64_t *numbers) {
    return mlirDenseI64ArrayGet(ir_context_mlir(context), count, numbers);
}

void ir_set_named(MlirOperation op, const char *name, MlirAttribute value) {
    if (value.ptr) {
        mlirOperationSetDiscardableAttributeByName(op, mlirStringRefCreateFromCString(name), value);
    } else {
        mlirOperationRemoveDiscardableAttributeByName(op, mlirStringRefCreateFromCString(name));
    }
}

void ir_set_attr(MlirOperation op, enum ir_attr attr, MlirAttribute value) {
    bool is_fallback = value.ptr && ir_attr_table[attr].kind <= IR_KIND_AXES &&
                       mlirIntegerAttrGetValueInt(value) == fallback(op, attr);
    ir_set_named(op, ir_attr_table[attr].name, is_fallback ? (MlirAttribute){NULL} : value);
}

void ir_set_number(MlirOperation op, enum ir_attr attr, int64_t number) {
    ir_set_attr(op, attr, ir_number_attr(ir_context_of(op), number));
}
