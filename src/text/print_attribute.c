#include "numeric/codec.h"
#include "text/print.h"
#include "text/scanner.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The formats that MLIR 19 lacks, and tf32, whose bytes differ from one MLIR to the next.
#define NOT_IN_MLIR (1 << FORMAT_E2M1 | 1 << FORMAT_E5M3 | 1 << FORMAT_E8M0 | 1 << FORMAT_TF32)

void print_string(struct buffer *text, MlirStringRef string) {
    buffer_byte(text, '"');
    for (size_t i = 0; i < string.length; i++) {
        uint8_t byte = (uint8_t)string.data[i];
        if (byte == '"' || byte == '\\' || byte == '\n') {
            buffer_format(text, "\\%c", byte == '\n' ? 'n' : byte);
        } else if (byte < ' ' || byte > '~') {
            buffer_format(text, "\\%02X", byte);
        } else {
            buffer_byte(text, byte);
        }
    }
    buffer_byte(text, '"');
}

static void print_word_or_string(struct buffer *text, MlirStringRef name) {
    if (text_is_word(name)) {
        buffer_append(text, name.data, name.length);
    } else {
        print_string(text, name);
    }
}

// The shortest decimal that reads back as the same bits. Whole numbers are exact.
static void print_float(struct buffer *text, enum format format, uint64_t bits) {
    double value = codec_decode(format, bits);
    if (!isfinite(value)) {
        buffer_format(text, "0x%" PRIX64, bits >> ir_padding_bits(format));
        return;
    }
    if (value == trunc(value) && fabs(value) < 1e15) {
        buffer_format(text, "%.1f", value);
        return;
    }
    char decimal[32];
    for (int digits = 2; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(decimal, sizeof decimal, "%.*g", digits, value);
        if (codec_encode(format, strtod(decimal, NULL), ROUND_NEAREST_EVEN) == bits) {
            break;
        }
    }
    int mantissa = (int)strcspn(decimal, "e");
    buffer_format(text, "%.*s%s%s", mantissa, decimal, strchr(decimal, '.') ? "" : ".0",
                  decimal + mantissa);
}

static void print_element(struct buffer *text, enum format format, uint64_t bits) {
    if (format_is_float(format)) {
        print_float(text, format, bits);
    } else if (format == FORMAT_I1) {
        buffer_text(text, bits ? "true" : "false");
    } else {
        buffer_format(text, "%" PRId64, format_signed(format, bits));
    }
}

// The nested lists from `axis` inwards. `lane` is the next to print.
static void print_rows(struct buffer *text, struct ir_dense dense, const struct ir_type *type,
                       int axis, size_t *lane) {
    if (axis == type->rank) {
        print_element(text, dense.format, ir_dense_bits(dense, (*lane)++));
        return;
    }
    for (int64_t i = 0; i < type->shape[axis]; i++) {
        buffer_text(text, i ? ", " : "[");
        print_rows(text, dense, type, axis + 1, lane);
    }
    buffer_byte(text, ']');
}

void print_dense(struct buffer *text, MlirOperation op, bool is_generic) {
    const struct ir_type *type =
        ir_is(op, IR_GLOBAL) ? ir_global_type(op) : ir_type_of(ir_result(op, 0));
    struct ir_dense dense = ir_dense(op);
    bool is_whole = dense.count > 1 && dense.count == (size_t)type->lanes;
    bool is_builtin = is_generic && !(NOT_IN_MLIR >> dense.format & 1);
    size_t lane = 0;
    if (is_builtin) {
        buffer_text(text, "dense<");
    } else {
        buffer_format(text, "%s<%s: ", is_generic ? "#cuda_tile.dense" : "",
                      format_name(dense.format));
    }
    print_rows(text, dense, type, is_whole ? 0 : type->rank, &lane);
    const char *tile = is_generic ? "!cuda_tile.tile" : "tile";
    buffer_format(text, "> : %s%s", is_builtin ? "tensor" : tile, strchr(type->spelling, '<'));
}

static void print_array(struct buffer *text, MlirOperation op, enum ir_attr attr) {
    buffer_byte(text, '[');
    for (int i = 0; i < ir_array_size(op, attr); i++) {
        int64_t number = ir_array_at(op, attr, i);
        buffer_text(text, i ? ", " : "");
        if (attr != IR_ATTR_IDENTITIES || i >= ir_operand_count(op)) {
            buffer_format(text, "%" PRId64, number);
            continue;
        }
        enum format format = ir_type_of(ir_operand_at(op, i))->format;
        print_element(text, format, (uint64_t)number);
        if (format != FORMAT_I1) {
            buffer_format(text, " : %s", format_name(format));
        }
    }
    buffer_byte(text, ']');
}

static void print_axis_flags(struct buffer *text, MlirOperation op, enum ir_attr attr) {
    buffer_byte(text, '[');
    for (int axis = 0; axis < ir_type_of(ir_operand(op, IR_VIEW))->rank; axis++) {
        buffer_text(text, axis ? ", " : "");
        buffer_text(text, ir_number(op, attr) >> axis & 1 ? "true" : "false");
    }
    buffer_byte(text, ']');
}

static void print_assumption(struct buffer *text, struct ir_assumption assumption) {
    switch ((enum ir_assumption_kind)assumption.kind) {
    case IR_DIVISIBLE:
        buffer_format(text, "div_by<%" PRIu64, assumption.divisor);
        if (assumption.has_every) {
            buffer_format(text, ", every %" PRId64 " along %" PRId64, assumption.every,
                          assumption.along);
        }
        break;
    case IR_BOUNDED:
        buffer_format(text, assumption.has_lower ? "bounded<%" PRId64 : "bounded<?",
                      assumption.lower);
        buffer_format(text, assumption.has_upper ? ", %" PRId64 : ", ?", assumption.upper);
        break;
    case IR_SAME_ELEMENTS:
        buffer_text(text, "same_elements<[");
        ir_spell_axes(text, assumption.group_count, assumption.groups, ", ");
        buffer_byte(text, ']');
        break;
    }
    buffer_byte(text, '>');
}

static void print_hints(struct buffer *text, MlirAttribute hints, const char *brackets) {
    if (mlirAttributeIsABool(hints)) {
        buffer_text(text, mlirBoolAttrGetValue(hints) ? "true" : "false");
        return;
    }
    if (mlirAttributeIsAInteger(hints)) {
        buffer_format(text, "%" PRId64, mlirIntegerAttrGetValueInt(hints));
        return;
    }
    buffer_byte(text, (uint8_t)brackets[0]);
    for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(hints); i++) {
        MlirNamedAttribute field = mlirDictionaryAttrGetElement(hints, i);
        buffer_text(text, i ? ", " : "");
        print_word_or_string(text, mlirIdentifierStr(field.name));
        buffer_text(text, " = ");
        print_hints(text, field.attribute, "{}");
    }
    buffer_byte(text, (uint8_t)brackets[1]);
}

static void print_argument_value(struct buffer *text, MlirAttribute value) {
    if (mlirAttributeIsABool(value)) {
        buffer_text(text, mlirBoolAttrGetValue(value) ? "true" : "false");
    } else if (mlirAttributeIsAInteger(value)) {
        buffer_format(text, "%" PRId64 " : %s", mlirIntegerAttrGetValueInt(value),
                      format_name(ir_integer_format(value)));
    } else if (mlirAttributeIsAString(value)) {
        print_string(text, mlirStringAttrGetValue(value));
    } else {
        buffer_text(text, "#cuda_tile.");
        print_assumption(text, ir_assumption_from_attr(value));
    }
}

void print_argument_attrs(struct buffer *text, MlirAttribute dictionary) {
    buffer_byte(text, '{');
    for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(dictionary); i++) {
        MlirNamedAttribute field = mlirDictionaryAttrGetElement(dictionary, i);
        buffer_text(text, i ? ", " : "");
        print_word_or_string(text, mlirIdentifierStr(field.name));
        buffer_text(text, " = ");
        print_argument_value(text, field.attribute);
    }
    buffer_byte(text, '}');
}

static void print_arguments(struct buffer *text, MlirAttribute all) {
    buffer_byte(text, '[');
    for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(all); i++) {
        buffer_text(text, i ? ", " : "");
        print_argument_attrs(text, mlirArrayAttrGetElement(all, i));
    }
    buffer_byte(text, ']');
}

void print_attribute(struct buffer *text, MlirOperation op, enum ir_attr attr) {
    const struct ir_attr_info *info = &ir_attr_table[attr];
    switch (info->kind) {
    case IR_KIND_BOOL:
        buffer_text(text, ir_number(op, attr) ? "true" : "false");
        break;
    case IR_KIND_ENUM:
        buffer_text(text, info->words[ir_number(op, attr)]);
        break;
    case IR_KIND_INTEGER:
        buffer_format(text, "%" PRId64, ir_number(op, attr));
        break;
    case IR_KIND_AXES:
        print_axis_flags(text, op, attr);
        break;
    case IR_KIND_STRING:
        if (attr == IR_ATTR_NAME) {
            buffer_byte(text, '@');
            print_word_or_string(text, ir_string(op, attr));
        } else {
            print_string(text, ir_string(op, attr));
        }
        break;
    case IR_KIND_ARRAY:
        print_array(text, op, attr);
        break;
    case IR_KIND_DENSE:
        print_dense(text, op, false);
        break;
    case IR_KIND_ASSUMPTION:
        print_assumption(text, ir_assumption(op));
        break;
    case IR_KIND_HINTS:
        print_hints(text, ir_attr(op, attr), "<>");
        break;
    case IR_KIND_ARGUMENTS:
        print_arguments(text, ir_attr(op, attr));
        break;
    case IR_KIND_FLAG: // its keyword is all there is
    case IR_KIND_TYPE:
    case IR_KIND_NAMES:
        break;
    }
}
