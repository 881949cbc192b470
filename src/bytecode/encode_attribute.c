#include "bytecode/encoder.h"

#include "base/die.h"

static void write_scalar(struct encoder *encoder, struct buffer *out, enum format format,
                         uint64_t bits) {
    uint64_t stored = (bits & format_mask(format)) >> ir_padding_bits(format);
    emit_varint(out, format_is_float(format) ? ATTRIBUTE_TAG_FLOAT : ATTRIBUTE_TAG_INTEGER);
    encode_format(encoder, out, format);
    if (!format_is_float(format)) {
        emit_varint(out, stored);
    } else if (ir_stored_bits(format) <= 8) {
        emit_fixed(out, stored, 1);
    } else {
        emit_signed(out, (int64_t)stored);
    }
}

static void write_array(struct encoder *encoder, struct buffer *out, MlirOperation op,
                        enum ir_attr attr) {
    emit_varint(out, (uint64_t)ir_array_size(op, attr));
    for (int i = 0; i < ir_array_size(op, attr); i++) {
        uint64_t bits = (uint64_t)ir_array_at(op, attr, i);
        if (attr == IR_ATTR_IDENTITIES) {
            write_scalar(encoder, out, ir_type_of(ir_result(op, i))->format, bits);
        } else {
            emit_fixed(out, bits, 4);
        }
    }
}

static void write_optional_pair(struct buffer *out, bool has_first, int64_t first, bool has_second,
                                int64_t second) {
    emit_varint(out, (has_first ? 1 : 0) | (has_second ? 2 : 0));
    if (has_first) {
        emit_signed(out, first);
    }
    if (has_second) {
        emit_signed(out, second);
    }
}

static void write_assumption(struct buffer *out, struct ir_assumption it) {
    switch ((enum ir_assumption_kind)it.kind) {
    case IR_DIVISIBLE:
        emit_varint(out, ATTRIBUTE_TAG_DIVISIBLE);
        emit_varint(out, it.divisor);
        write_optional_pair(out, it.has_every, it.every, it.has_along, it.along);
        break;
    case IR_BOUNDED:
        emit_varint(out, ATTRIBUTE_TAG_BOUNDED);
        write_optional_pair(out, it.has_lower, it.lower, it.has_upper, it.upper);
        break;
    case IR_SAME_ELEMENTS:
        emit_varint(out, ATTRIBUTE_TAG_SAME_ELEMENTS);
        emit_integers(out, it.group_count, it.groups, 8);
        break;
    }
}

// Hints, or the attributes of an argument. Null is the empty one.
static void write_dictionary(struct encoder *encoder, struct buffer *out,
                             MlirAttribute dictionary) {
    intptr_t count = dictionary.ptr ? mlirDictionaryAttrGetNumElements(dictionary) : 0;
    emit_varint(out, (uint64_t)count);
    for (intptr_t i = 0; i < count; i++) {
        MlirNamedAttribute field = mlirDictionaryAttrGetElement(dictionary, i);
        MlirAttribute value = field.attribute;
        encode_string(encoder, out, mlirIdentifierStr(field.name));
        if (mlirAttributeIsADictionary(value)) {
            emit_varint(out, ATTRIBUTE_TAG_DICTIONARY);
            write_dictionary(encoder, out, value);
        } else if (mlirAttributeIsABool(value)) {
            emit_varint(out, ATTRIBUTE_TAG_BOOL);
            emit_varint(out, mlirBoolAttrGetValue(value));
        } else if (mlirAttributeIsAInteger(value)) {
            write_scalar(encoder, out, ir_integer_format(value),
                         (uint64_t)mlirIntegerAttrGetValueInt(value));
        } else if (mlirAttributeIsAString(value)) {
            emit_varint(out, ATTRIBUTE_TAG_STRING);
            encode_string(encoder, out, mlirStringAttrGetValue(value));
        } else {
            write_assumption(out, ir_assumption_from_attr(value));
        }
    }
}

// A dictionary for every argument, those that were added to the entry too, or none at all.
static void write_arguments(struct encoder *encoder, struct buffer *out, MlirOperation entry) {
    int count = ir_attr(entry, IR_ATTR_ARGUMENTS).ptr ? ir_argument_count(ir_body(entry, 0)) : 0;
    emit_varint(out, ATTRIBUTE_TAG_ARRAY);
    emit_varint(out, (uint64_t)count);
    for (int i = 0; i < count; i++) {
        emit_varint(out, ATTRIBUTE_TAG_DICTIONARY);
        write_dictionary(encoder, out, ir_argument_attrs(entry, i));
    }
}

// A true that stands for every lane is 0xFF, which means the same when it is read as packed bits.
static void write_packed_bits(struct buffer *item, struct ir_dense dense) {
    size_t size = (dense.count + 7) / 8;
    emit_varint(item, size);
    for (size_t byte = 0; byte < size; byte++) {
        uint64_t bits = 0;
        for (size_t bit = 0; bit < 8; bit++) {
            size_t lane = 8 * byte + bit;
            if (dense.count == 1 || lane < dense.count) {
                bits |= (ir_dense_bits(dense, lane) & 1) << bit;
            }
        }
        emit_fixed(item, bits, 1);
    }
}

// Constants of i1 are packed eight to a byte, those of tf32 take three bytes, and the 4-bit types
// take a byte. One element stands for every lane.
static void write_dense(struct encoder *encoder, struct buffer *out, struct ir_dense dense) {
    struct buffer item = {0};
    if (dense.format == FORMAT_I1) {
        write_packed_bits(&item, dense);
    } else {
        size_t width = ir_stored_size(dense.format);
        int dropped = ir_padding_bits(dense.format);
        emit_varint(&item, dense.count * width);
        for (size_t lane = 0; lane < dense.count; lane++) {
            emit_fixed(&item, ir_dense_bits(dense, lane) >> dropped, width);
        }
    }
    emit_varint(out, item_pool_take(&encoder->constants, &item));
}

static void write_axes(struct buffer *out, int count, int64_t axes) {
    emit_varint(out, (uint64_t)count);
    for (int axis = 0; axis < count; axis++) {
        emit_fixed(out, axis < IR_MAX_RANK && (axes >> axis & 1), 1);
    }
}

bool encode_has_place(struct encoder *encoder, MlirOperation op, const struct ir_attr_use *use) {
    if (use->since > encoder->version && ir_attr(op, use->attr).ptr) {
        encode_require(encoder, use->since, "the attribute '%s' of '%s'",
                       ir_attr_table[use->attr].name, ir_mnemonic(op));
    }
    return use->since <= encoder->version;
}

void encode_attribute(struct encoder *encoder, struct buffer *out, MlirOperation op,
                      enum ir_attr attr) {
    const struct ir_attr_info *info = &ir_attr_table[attr];
    switch (info->kind) {
    case IR_KIND_ENUM: {
        int64_t value = ir_number(op, attr);
        REQUIRE(value != IR_ABSENT);
        encode_require(encoder, encoding_word_since(attr, value), "the %s '%s'", info->name,
                       info->words[value]);
        emit_varint(out, (uint64_t)value);
        break;
    }
    case IR_KIND_FLAG:
    case IR_KIND_BOOL:
    case IR_KIND_INTEGER:
        emit_varint(out, (uint64_t)ir_number(op, attr));
        break;
    case IR_KIND_AXES:
        write_axes(out, ir_operands(op, IR_INDICES).count, ir_number(op, attr));
        break;
    case IR_KIND_STRING:
        encode_string(encoder, out, ir_string(op, attr));
        break;
    case IR_KIND_ARRAY:
        write_array(encoder, out, op, attr);
        break;
    case IR_KIND_DENSE:
        write_dense(encoder, out, ir_dense(op));
        break;
    case IR_KIND_ASSUMPTION:
        write_assumption(out, ir_assumption(op));
        break;
    case IR_KIND_TYPE:
        encode_type(encoder, out, ir_global_type(op));
        break;
    case IR_KIND_HINTS:
        write_dictionary(encoder, out, ir_attr(op, attr));
        break;
    case IR_KIND_ARGUMENTS:
        write_arguments(encoder, out, op);
        break;
    case IR_KIND_NAMES:
        break;
    }
}
