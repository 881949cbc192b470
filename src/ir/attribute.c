#include "ir/attribute.h"

#include "base/die.h"
#include "base/heap.h"
#include "base/list.h"
#include "ir/op.h"

#include <mlir-c/BuiltinTypes.h>
#include <stdlib.h>

#define KIND(name) .kind = IR_KIND_##name
#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define WORDS(...) IR_KIND_ENUM, WORD_LIST(__VA_ARGS__), COUNT_OF(WORD_LIST(__VA_ARGS__)) - 1

const struct ir_attr_info ir_attr_table[IR_ATTR_COUNT] = {
#define IR_ATTRIBUTE(name, ...) [IR_ATTR_##name] = {__VA_ARGS__},
#include "ir/attributes.def"
#undef IR_ATTRIBUTE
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

MlirAttribute ir_stored_attr(struct ir_context *context, enum format format, size_t count,
                             bool is_packed, const uint8_t *bytes) {
    size_t width = ir_stored_size(format);
    struct buffer elements = {0};
    for (size_t lane = 0; lane < count; lane++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + (is_packed ? lane / 8 : lane * width), width);
        bits = is_packed ? bits >> lane % 8 : bits << ir_padding_bits(format);
        bits &= format_mask(format);
        buffer_append(&elements, &bits, format_size(format));
    }
    MlirAttribute value = ir_dense_attr(context, (struct ir_dense){format, count, elements.data});
    buffer_free(&elements);
    return value;
}

// An assumption is held as an array of its members, without the groups that it does not use. Mutant
// ids hash that array.
#define ASSUMPTION_FIELDS ((int)(offsetof(struct ir_assumption, groups) / sizeof(int64_t)))

struct ir_assumption ir_assumption(MlirOperation op) {
    return ir_assumption_from_attr(ir_attr(op, IR_ATTR_ASSUMPTION));
}

struct ir_assumption ir_assumption_from_attr(MlirAttribute value) {
    int count = (int)mlirDenseArrayGetNumElements(value);
    struct ir_assumption assumption = {.group_count = count - ASSUMPTION_FIELDS};
    for (int i = 0; i < count; i++) {
        int64_t member = mlirDenseI64ArrayGetElement(value, i);
        memcpy((char *)&assumption + i * sizeof member, &member, sizeof member);
    }
    return assumption;
}

MlirAttribute ir_assumption_attr(struct ir_context *context,
                                 const struct ir_assumption *assumption) {
    return ir_array_attr(context, ASSUMPTION_FIELDS + assumption->group_count,
                         (const int64_t *)assumption);
}

static bool has_fields(MlirAttribute dictionary) {
    return dictionary.ptr && mlirDictionaryAttrGetNumElements(dictionary) > 0;
}

MlirAttribute ir_argument_attrs(MlirOperation entry, int index) {
    MlirAttribute all = ir_attr(entry, IR_ATTR_ARGUMENTS);
    bool is_listed = all.ptr && index < mlirArrayAttrGetNumElements(all);
    return is_listed && has_fields(mlirArrayAttrGetElement(all, index))
               ? mlirArrayAttrGetElement(all, index)
               : (MlirAttribute){NULL};
}

MlirAttribute ir_arguments_attr(struct ir_context *context, int count,
                                const MlirAttribute *dictionaries) {
    MlirContext mlir = ir_context_mlir(context);
    while (count > 0 && !has_fields(dictionaries[count - 1])) {
        count--;
    }
    if (count == 0) {
        return (MlirAttribute){NULL};
    }
    MlirAttribute *filled = heap_alloc((size_t)count, sizeof *filled);
    for (int i = 0; i < count; i++) {
        filled[i] = dictionaries[i].ptr ? dictionaries[i] : mlirDictionaryAttrGet(mlir, 0, NULL);
    }
    MlirAttribute all = mlirArrayAttrGet(mlir, count, filled);
    free(filled);
    return all;
}

MlirAttribute ir_integer_attr(struct ir_context *context, enum format format, uint64_t bits) {
    MlirContext mlir = ir_context_mlir(context);
    return format == FORMAT_I1
               ? mlirBoolAttrGet(mlir, (int)(bits & 1))
               : mlirIntegerAttrGet(mlirIntegerTypeGet(mlir, (unsigned)format_bits(format)),
                                    format_signed(format, bits));
}

enum format ir_integer_format(MlirAttribute integer) {
    enum format format = FORMAT_I1;
    while (format_bits(format) != (int)mlirIntegerTypeGetWidth(mlirAttributeGetType(integer))) {
        format++;
    }
    return format;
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
