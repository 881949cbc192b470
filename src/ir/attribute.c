#include "ir/attribute.h"

#include "base/die.h"
#include "base/list.h"
#include "ir/op.h"

#include <mlir-c/BuiltinTypes.h>

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define WORDS(...) IR_KIND_ENUM, WORD_LIST(__VA_ARGS__), COUNT_OF(WORD_LIST(__VA_ARGS__)) - 1

const struct ir_attr_info ir_attr_table[IR_ATTR_COUNT] = {
    [IR_ATTR_ALIGNMENT] = {"alignment", .kind = IR_KIND_INTEGER},
    [IR_ATTR_ASSUMPTION] = {"predicate", .kind = IR_KIND_ASSUMPTION},
    [IR_ATTR_CONSTANT] = {"constant", .kind = IR_KIND_FLAG},
    [IR_ATTR_DIM] = {"dim", .kind = IR_KIND_INTEGER},
    [IR_ATTR_ELEMENTS] = {"num_elem", .kind = IR_KIND_INTEGER},
    [IR_ATTR_FAST_ACC] = {"fast_acc", .kind = IR_KIND_FLAG},
    [IR_ATTR_FLUSH] = {"flush_to_zero", .kind = IR_KIND_FLAG},
    [IR_ATTR_HINTS] = {"optimization_hints", .kind = IR_KIND_HINTS},
    [IR_ATTR_IDENTITIES] = {"identities", .kind = IR_KIND_ARRAY},
    [IR_ATTR_INBOUNDS] = {"inbounds", .kind = IR_KIND_AXES},
    [IR_ATTR_MESSAGE] = {"message", .kind = IR_KIND_STRING},
    [IR_ATTR_MODE] = {"mode", WORDS("and", "or", "xor", "add", "addf", "max", "min", "umax", "umin",
                                    "xchg")},
    [IR_ATTR_NAME] = {"sym_name", .kind = IR_KIND_STRING},
    [IR_ATTR_ORDER] = {"memory_ordering_semantics",
                       WORDS("weak", "relaxed", "acquire", "release", "acq_rel")},
    [IR_ATTR_ORDERED] = {"comparison_ordering", WORDS("unordered", "ordered")},
    [IR_ATTR_OVERFLOW] = {"overflow",
                          WORDS("none", "no_signed_wrap", "no_unsigned_wrap", "no_wrap")},
    [IR_ATTR_PERMUTATION] = {"permutation", .kind = IR_KIND_ARRAY},
    [IR_ATTR_PREDICATE] = {"comparison_predicate",
                           WORDS("equal", "not_equal", "less_than", "less_than_or_equal",
                                 "greater_than", "greater_than_or_equal")},
    [IR_ATTR_PRODUCER] = {"producer", .kind = IR_KIND_STRING},
    [IR_ATTR_PROPAGATE_NAN] = {"propagate_nan", .kind = IR_KIND_FLAG},
    [IR_ATTR_REVERSE] = {"reverse", .kind = IR_KIND_BOOL},
    [IR_ATTR_RHS_SIGNEDNESS] = {"signedness_rhs", WORDS("unsigned", "signed")},
    [IR_ATTR_ROUNDING] = {"rounding_mode",
                          WORDS("nearest_even", "zero", "negative_inf", "positive_inf", "approx",
                                "full", "nearest_int_to_zero", "nearest_away")},
    [IR_ATTR_SATURATING] = {"saturating", .kind = IR_KIND_FLAG},
    [IR_ATTR_SCOPE] = {"memory_scope", WORDS("tl_blk", "device", "sys")},
    [IR_ATTR_SHARED] = {"global", .kind = IR_KIND_FLAG},
    [IR_ATTR_SIGNEDNESS] = {"signedness", WORDS("unsigned", "signed")},
    [IR_ATTR_TYPE] = {"type", .kind = IR_KIND_TYPE},
    [IR_ATTR_UNSIGNED] = {"unsignedCmp", .kind = IR_KIND_FLAG},
    [IR_ATTR_VALUE] = {"value", .kind = IR_KIND_DENSE},
    [IR_ATTR_VISIBILITY] = {"symbol_visibility", WORDS("public", "private")},
    [IR_ATTR_VALUE_NAMES] = {"value_names", .kind = IR_KIND_NAMES},
};

void ir_list_choices(struct buffer *text, const char *const *words, unsigned choices) {
    for (int i = 0; words[i]; i++) {
        const char *separator = words[i + 1] && choices >> i >> 1 ? ", " : " or ";
        if (choices >> i & 1) {
            buffer_format(text, "%s%s", text->size ? separator : "", words[i]);
        }
    }
}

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

// An assumption is held as an array of its members, without the groups that it does not use. Mutant
// ids hash that array.
#define ASSUMPTION_FIELDS ((int)(offsetof(struct ir_assumption, groups) / sizeof(int64_t)))

struct ir_assumption ir_assumption(MlirOperation op) {
    int count = ir_array_size(op, IR_ATTR_ASSUMPTION);
    struct ir_assumption assumption = {.group_count = count - ASSUMPTION_FIELDS};
    for (int i = 0; i < count; i++) {
        int64_t member = ir_array_at(op, IR_ATTR_ASSUMPTION, i);
        memcpy((char *)&assumption + i * sizeof member, &member, sizeof member);
    }
    return assumption;
}

MlirAttribute ir_assumption_attr(struct ir_context *context,
                                 const struct ir_assumption *assumption) {
    return ir_array_attr(context, ASSUMPTION_FIELDS + assumption->group_count,
                         (const int64_t *)assumption);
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
