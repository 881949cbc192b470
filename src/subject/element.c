#include "subject/element.h"

#include "base/list.h"
#include "base/suggest.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// An unsigned type's first name here is the one that is shown. A format's last is Python's.
static const struct spelling {
    const char *name;
    struct element_type type;
} spellings[] = {
    {"i1", {FORMAT_I1, true}},
    {"u4", {FORMAT_I4, true}},
    {"u8", {FORMAT_I8, true}},
    {"u16", {FORMAT_I16, true}},
    {"u32", {FORMAT_I32, true}},
    {"u64", {FORMAT_I64, true}},
    {"bool", {FORMAT_I1, true}},
    {"uint4", {FORMAT_I4, true}},
    {"uint8", {FORMAT_I8, true}},
    {"uint16", {FORMAT_I16, true}},
    {"uint32", {FORMAT_I32, true}},
    {"uint64", {FORMAT_I64, true}},
    {"int4", {FORMAT_I4, false}},
    {"int8", {FORMAT_I8, false}},
    {"int16", {FORMAT_I16, false}},
    {"int32", {FORMAT_I32, false}},
    {"int64", {FORMAT_I64, false}},
    {"float16", {FORMAT_F16, false}},
    {"bfloat16", {FORMAT_BF16, false}},
    {"tfloat32", {FORMAT_TF32, false}},
    {"float32", {FORMAT_F32, false}},
    {"float64", {FORMAT_F64, false}},
    {"e2m1", {FORMAT_E2M1, false}},
    {"e4m3", {FORMAT_E4M3, false}},
    {"e5m2", {FORMAT_E5M2, false}},
    {"e5m3", {FORMAT_E5M3, false}},
    {"e8m0", {FORMAT_E8M0, false}},
    {"float4_e2m1fn", {FORMAT_E2M1, false}},
    {"float8_e4m3fn", {FORMAT_E4M3, false}},
    {"float8_e5m2", {FORMAT_E5M2, false}},
    {"float8_e8m0fnu", {FORMAT_E8M0, false}},
};

bool element_type_find(const char *name, struct element_type *type, struct error *error) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcmp(spellings[i].name, name) == 0) {
            *type = spellings[i].type;
            return true;
        }
    }
    type->is_unsigned = false;
    if (format_find(name, &type->format)) {
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    for (enum format format = FORMAT_COUNT; format-- > 0;) {
        suggest_offer(&suggestion, format_name(format));
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        suggest_offer(&suggestion, spellings[i].name);
    }
    return error_set(error, ERROR_INPUT, "there is no type '%s'%s", name, suggestion.text);
}

const char *element_type_name(struct element_type type) {
    for (size_t i = 0; type.is_unsigned && i < COUNT_OF(spellings); i++) {
        if (spellings[i].type.format == type.format && spellings[i].type.is_unsigned) {
            return spellings[i].name;
        }
    }
    return format_name(type.format);
}

const char *element_python_name(enum format format) {
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        name = spellings[i].type.format == format ? spellings[i].name : name;
    }
    return name;
}

struct number element_lowest(struct element_type type) {
    if (!format_is_float(type.format)) {
        return element_value(type, type.is_unsigned ? 0 : format_mask(type.format) / 2 + 1);
    }
    return format_table[type.format].has_sign ? number_of_real(-codec_largest(type.format))
                                              : element_value(type, 0);
}

struct number element_highest(struct element_type type) {
    if (format_is_float(type.format)) {
        return number_of_real(codec_largest(type.format));
    }
    return element_value(type, format_mask(type.format) >> !type.is_unsigned);
}

struct number element_value(struct element_type type, uint64_t bits) {
    if (type.format == FORMAT_F32) {
        float single;
        memcpy(&single, &bits, sizeof single);
        return number_of_real(single);
    }
    if (format_is_float(type.format)) {
        return number_of_real(codec_decode(type.format, bits));
    }
    return type.is_unsigned ? number_of_whole(bits)
                            : number_of_integer(format_signed(type.format, bits));
}

// Rounding to odd on the way to a double leaves the one rounding that counts to the codec.
static double real_for(enum format format, struct number value) {
    if (!number_is_integer(value) || format == FORMAT_F64) {
        return number_real(value);
    }
    element_integer whole = number_whole(value);
    uint64_t magnitude = (uint64_t)(whole < 0 ? -whole : whole);
    if (magnitude >> 53 != 0 && magnitude % 2048 != 0) {
        magnitude = (magnitude - magnitude % 2048) | 2048;
    }
    return whole < 0 ? -(double)magnitude : (double)magnitude;
}

bool element_bits(struct element_type type, struct number value, uint64_t *bits,
                  struct error *error) {
    const struct format_info *info = &format_table[type.format];
    bool fits = true;
    if (format_is_float(type.format)) {
        double real = real_for(type.format, value);
        *bits = codec_encode(type.format, real, ROUND_NEAREST_EVEN);
        fits = (info->has_nan || !isnan(real)) && (info->has_infinity || !isinf(real)) &&
               (info->has_sign || !(real < 0));
    } else {
        if (!number_is_integer(value) && fabs(value.real) <= 0x1p53 &&
            value.real == floor(value.real)) {
            value = number_of_integer((int64_t)value.real);
        }
        *bits = (uint64_t)value.integer & format_mask(type.format);
        fits = number_is_integer(value) &&
               number_whole(element_value(type, *bits)) == number_whole(value);
    }
    return fits || error_set(error, ERROR_INPUT, "%s is not a value of %s", number_text(value).text,
                             element_type_name(type));
}

struct number_text element_text(struct element_type type, uint64_t bits) {
    struct number value = element_value(type, bits);
    return number_is_integer(value) ? number_text(value)
                                    : number_real_text(type.format, value.real);
}
