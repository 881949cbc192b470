#include "bytecode/decoder.h"

#include <inttypes.h>
#include <mlir-c/BuiltinTypes.h>
#include <stdio.h>

static const MlirAttribute no_attribute = {NULL};

void decode_tag(struct cursor *in, enum attribute_tag tag, const char *what) {
    uint64_t found = cursor_varint(in);
    if (found != tag) {
        cursor_fail(in, "expected %s, found attribute tag %" PRIu64, what, found);
    }
}

struct scalar {
    enum format format;
    uint64_t bits;
};

static struct scalar read_scalar(struct decoder *decoder, struct cursor *in) {
    uint64_t tag = cursor_varint(in);
    if (tag == ATTRIBUTE_TAG_BOOL) {
        return (struct scalar){FORMAT_I1, cursor_bounded(in, 1, "a bool")};
    }
    if (tag != ATTRIBUTE_TAG_INTEGER && tag != ATTRIBUTE_TAG_FLOAT) {
        cursor_fail(in, "expected a number, found attribute tag %" PRIu64, tag);
    }
    enum format format = decode_format(decoder, in);
    uint64_t stored;
    if (tag == ATTRIBUTE_TAG_INTEGER) {
        stored = cursor_varint(in);
    } else {
        stored = ir_stored_bits(format) <= 8 ? cursor_fixed(in, 1) : (uint64_t)cursor_signed(in);
    }
    int dropped = ir_padding_bits(format);
    if (format_is_float(format) != (tag == ATTRIBUTE_TAG_FLOAT) ||
        stored > format_mask(format) >> dropped) {
        cursor_fail(in, "a number does not fit its type, %s", format_name(format));
    }
    return (struct scalar){format, stored << dropped};
}

static MlirAttribute read_identities(struct decoder *decoder, struct cursor *in,
                                     const struct ir_draft *draft) {
    int64_t bits[IR_MAX_RESULTS];
    int count = (int)cursor_bounded(in, (uint64_t)draft->result_count, "the number of identities");
    for (int i = 0; i < count; i++) {
        struct scalar identity = read_scalar(decoder, in);
        if (identity.format != draft->results[i]->format) {
            cursor_fail(in, "an identity of type %s is given for %s", format_name(identity.format),
                        draft->results[i]->spelling);
        }
        bits[i] = (int64_t)identity.bits;
    }
    return ir_array_attr(decoder->context, count, bits);
}

static MlirAttribute read_hint(struct decoder *decoder, struct cursor *in) {
    MlirContext mlir = ir_context_mlir(decoder->context);
    struct scalar hint = read_scalar(decoder, in);
    if (hint.format == FORMAT_I1) {
        return mlirBoolAttrGet(mlir, hint.bits != 0);
    }
    int64_t value = format_signed(hint.format, hint.bits);
    if (format_is_float(hint.format) || value != (int32_t)value) {
        cursor_fail(in, "a hint must be a bool or an integer that fits in i32");
        return no_attribute;
    }
    return mlirIntegerAttrGet(mlirIntegerTypeGet(mlir, 32), value);
}

typedef MlirAttribute value_reader(struct decoder *decoder, struct cursor *in);

// `noun` is what messages call a field.
static MlirAttribute read_dictionary(struct decoder *decoder, struct cursor *in, const char *noun,
                                     value_reader *read_value) {
    MlirContext mlir = ir_context_mlir(decoder->context);
    MlirNamedAttribute fields[IR_MAX_HINTS];
    char what[64];
    snprintf(what, sizeof what, "the number of %ss", noun);
    size_t count = cursor_bounded(in, IR_MAX_HINTS, what);
    for (size_t i = 0; i < count && cursor_ok(in); i++) {
        MlirStringRef key = decode_string(decoder, in);
        if (key.length == 0) {
            cursor_fail(in, "a %s has no name", noun);
        }
        fields[i].name = mlirIdentifierGet(mlir, key);
        fields[i].attribute = read_value(decoder, in);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (mlirIdentifierEqual(fields[earlier].name, fields[i].name)) {
                cursor_fail(in, "the %s '%.*s' is given twice", noun, (int)key.length, key.data);
            }
        }
    }
    return cursor_ok(in) ? mlirDictionaryAttrGet(mlir, (intptr_t)count, fields) : no_attribute;
}

static MlirAttribute read_architecture_hints(struct decoder *decoder, struct cursor *in) {
    decode_tag(in, ATTRIBUTE_TAG_DICTIONARY, "a dictionary of hints");
    return read_dictionary(decoder, in, "hint", read_hint);
}

// Two numbers, each there only if its bit is set.
static void read_optional_pair(struct cursor *in, int64_t *has_first, int64_t *first,
                               int64_t *has_second, int64_t *second) {
    uint64_t flags = cursor_bounded(in, 3, "the flags field of an assumption");
    *has_first = (int64_t)flags & 1;
    *has_second = (int64_t)flags >> 1;
    *first = *has_first ? cursor_signed(in) : 0;
    *second = *has_second ? cursor_signed(in) : 0;
}

static MlirAttribute read_assumption(struct decoder *decoder, struct cursor *in) {
    struct ir_assumption it = {0};
    uint64_t tag = cursor_varint(in);
    if (tag == ATTRIBUTE_TAG_DIVISIBLE) {
        it.kind = IR_DIVISIBLE;
        it.divisor = cursor_varint(in);
        read_optional_pair(in, &it.has_every, &it.every, &it.has_along, &it.along);
    } else if (tag == ATTRIBUTE_TAG_BOUNDED) {
        it.kind = IR_BOUNDED;
        read_optional_pair(in, &it.has_lower, &it.lower, &it.has_upper, &it.upper);
    } else if (tag == ATTRIBUTE_TAG_SAME_ELEMENTS) {
        it.kind = IR_SAME_ELEMENTS;
        it.group_count = cursor_integers(in, 8, it.groups);
    } else {
        cursor_fail(in, "expected an assumption, found attribute tag %" PRIu64, tag);
    }
    return ir_assumption_attr(decoder->context, &it);
}

static MlirAttribute read_argument_value(struct decoder *decoder, struct cursor *in) {
    struct cursor after_tag = *in;
    uint64_t tag = cursor_varint(&after_tag);
    switch (tag) {
    case ATTRIBUTE_TAG_BOOL:
    case ATTRIBUTE_TAG_INTEGER: {
        struct scalar number = read_scalar(decoder, in);
        return cursor_ok(in) ? ir_integer_attr(decoder->context, number.format, number.bits)
                             : no_attribute;
    }
    case ATTRIBUTE_TAG_STRING:
        *in = after_tag;
        return decode_attribute(decoder, in, IR_ATTR_MESSAGE, NULL);
    case ATTRIBUTE_TAG_DIVISIBLE:
    case ATTRIBUTE_TAG_BOUNDED:
    case ATTRIBUTE_TAG_SAME_ELEMENTS:
        return read_assumption(decoder, in);
    default:
        cursor_fail(in,
                    "a parameter attribute must be a bool, an integer, a string or a predicate, "
                    "but has tag %" PRIu64,
                    tag);
        return no_attribute;
    }
}

static MlirAttribute read_arguments(struct decoder *decoder, struct cursor *in) {
    MlirAttribute dictionaries[IR_MAX_ARGUMENTS];
    decode_tag(in, ATTRIBUTE_TAG_ARRAY, "the attributes of the arguments");
    int count = (int)cursor_bounded(in, IR_MAX_ARGUMENTS, "the length of arg_attrs");
    for (int i = 0; i < count && cursor_ok(in); i++) {
        decode_tag(in, ATTRIBUTE_TAG_DICTIONARY, "a dictionary of attributes");
        dictionaries[i] = read_dictionary(decoder, in, "parameter attribute", read_argument_value);
        for (intptr_t j = 0; cursor_ok(in) && j < mlirDictionaryAttrGetNumElements(dictionaries[i]);
             j++) {
            const char *name =
                mlirIdentifierStr(mlirDictionaryAttrGetElement(dictionaries[i], j).name).data;
            if (!strchr(name, '.')) {
                cursor_fail(in, "the parameter attribute '%.100s' has no dialect's prefix", name);
            }
        }
    }
    return cursor_ok(in) ? ir_arguments_attr(decoder->context, count, dictionaries) : no_attribute;
}

// How many elements `size` bytes hold: one for each lane, 1 for all lanes, or 0 if neither fits.
static size_t stored_count(const struct ir_type *type, size_t size) {
    size_t lanes = type->lanes > 0 ? (size_t)type->lanes : 1;
    size_t width = ir_stored_size(type->format);
    bool is_whole = type->format == FORMAT_I1 ? size == (lanes + 7) / 8
                                              : size % width == 0 && size / width == lanes;
    return is_whole ? lanes : size == width;
}

static MlirAttribute read_dense(struct decoder *decoder, struct cursor *in,
                                const struct ir_type *type) {
    struct cursor item = cursor_item(in, &decoder->constants, cursor_varint(in), "constant");
    struct cursor data = cursor_take(&item, cursor_varint(&item));
    size_t count = ir_type_is_number(type) ? stored_count(type, cursor_left(&data)) : 0;
    if (count == 0) {
        cursor_fail(in, "a constant of %zu bytes cannot be a %s", cursor_left(&data),
                    type->spelling);
    }
    enum format format = type->format;
    if (!decode_expand(decoder, in, count * format_size(format))) {
        return no_attribute;
    }
    return ir_stored_attr(decoder->context, format, count, format == FORMAT_I1, data.at);
}

static int64_t read_word(struct decoder *decoder, struct cursor *in, enum ir_attr attr) {
    const struct ir_attr_info *info = &ir_attr_table[attr];
    int64_t value = (int64_t)cursor_bounded(in, (uint64_t)info->word_count - 1, info->name);
    decode_require(decoder, in, encoding_word_since(attr, value), info->words[value]);
    return value;
}

static int64_t read_axes(struct cursor *in) {
    int64_t is_set[IR_MAX_RANK];
    int count = cursor_integers(in, 1, is_set);
    int64_t axes = 0;
    for (int axis = 0; axis < count; axis++) {
        axes |= (int64_t)(is_set[axis] != 0) << axis;
    }
    return axes;
}

MlirAttribute decode_attribute(struct decoder *decoder, struct cursor *in, enum ir_attr attr,
                               const struct ir_draft *draft) {
    struct ir_context *context = decoder->context;
    const struct ir_attr_info *info = &ir_attr_table[attr];
    if (!cursor_ok(in)) {
        return no_attribute;
    }
    switch (info->kind) {
    case IR_KIND_FLAG:
    case IR_KIND_BOOL:
        return ir_number_attr(context, (int64_t)cursor_bounded(in, 1, info->name));
    case IR_KIND_ENUM:
        return ir_number_attr(context, read_word(decoder, in, attr));
    case IR_KIND_INTEGER:
        return ir_number_attr(context, (int64_t)cursor_bounded(in, INT64_MAX, info->name));
    case IR_KIND_AXES:
        return ir_number_attr(context, read_axes(in));
    case IR_KIND_STRING: {
        MlirStringRef text = decode_string(decoder, in);
        return ir_string_attr(context, text.data, text.length);
    }
    case IR_KIND_ARRAY: {
        if (attr == IR_ATTR_IDENTITIES) {
            return read_identities(decoder, in, draft);
        }
        int64_t numbers[IR_MAX_RANK];
        int count = cursor_integers(in, 4, numbers);
        return ir_array_attr(context, count, numbers);
    }
    case IR_KIND_DENSE:
        return read_dense(decoder, in, draft->results[0]);
    case IR_KIND_ASSUMPTION:
        return read_assumption(decoder, in);
    case IR_KIND_HINTS:
        return read_dictionary(decoder, in, "hint", read_architecture_hints);
    case IR_KIND_ARGUMENTS:
        return read_arguments(decoder, in);
    case IR_KIND_TYPE:
    case IR_KIND_NAMES:
        break;
    }
    return no_attribute;
}
