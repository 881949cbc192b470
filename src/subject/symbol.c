#include "subject/symbol.h"

enum {
    MAX_NESTING = 16,
};

struct decoder {
    struct arena *arena;
    const char *at;
    struct symbol *symbol;
    int depth;
};

static const char decimal_digits[] = "0123456789";
static const char hex_digits[] = "0123456789abcdef";

// cuTile's names that are not those of a case file. It packs two f4E2M1FN into each element.
static const struct {
    const char *code;
    const char *name;
} type_codes[] = {
    {"b8", "i1"}, {"f8m3fn", "e4m3"}, {"f8m2", "e5m2"}, {"f8m0fnu", "e8m0"}, {"f4e2m1fnx2", "u8"},
};

static bool accept(struct decoder *decoder, const char *text) {
    bool found = strncmp(decoder->at, text, strlen(text)) == 0;
    decoder->at += found ? strlen(text) : 0;
    return found;
}

static bool read_digits(struct decoder *decoder, const char *digits, int64_t *value) {
    size_t length = strspn(decoder->at, digits);
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        if (__builtin_mul_overflow(*value, (int64_t)strlen(digits), value) ||
            __builtin_add_overflow(*value, strchr(digits, *decoder->at++) - digits, value)) {
            return false;
        }
    }
    return length > 0;
}

// A letter and an integer, in which '_' is the minus sign. It may be absent.
static bool read_field(struct decoder *decoder, const char *letter, int64_t *value) {
    if (!accept(decoder, letter)) {
        return true;
    }
    bool is_negative = accept(decoder, "_");
    bool ok = read_digits(decoder, decimal_digits, value);
    *value = ok && is_negative ? -*value : *value;
    return ok;
}

static bool read_type(struct decoder *decoder, struct symbol_parameter *parameter) {
    size_t length = strspn(decoder->at, "abcdefghijklmnopqrstuvwxyz0123456789");
    const char *name = arena_substring(decoder->arena, decoder->at, length);
    decoder->at += length;
    for (size_t i = 0; i < COUNT_OF(type_codes); i++) {
        name = strcmp(name, type_codes[i].code) == 0 ? type_codes[i].name : name;
    }
    struct element_type type = {0};
    struct error ignored;
    bool ok = element_type_find(name, &type, &ignored);
    parameter->format = type.format;
    parameter->is_unsigned = type.is_unsigned;
    return ok;
}

static bool read_groups(struct decoder *decoder, uint64_t *groups) {
    while (accept(decoder, "g")) {
        int64_t group = 0;
        if (!read_digits(decoder, hex_digits, &group)) {
            return false;
        }
        // Groups that share a bit seem to be one, which only allows more.
        *groups |= UINT64_C(1) << group % 64;
    }
    accept(decoder, "i");
    return true;
}

// "_MASK" and then what is known of each axis in that mask.
static bool read_axes(struct decoder *decoder, struct symbol_parameter *array) {
    int64_t mask = 0;
    if (!read_digits(decoder, hex_digits, &mask) || mask == 0 || mask >> array->rank != 0) {
        return false;
    }
    const char *facts = decoder->at;
    for (int i = 0; i < array->rank; i++) {
        struct symbol_axis *axis = &array->axes[i];
        if (!(mask >> i & 1)) {
            continue;
        }
        decoder->at = facts;
        if (!read_field(decoder, "s", &axis->size) ||
            !read_field(decoder, "i", &axis->size_divisor) ||
            !read_field(decoder, "t", &axis->stride) ||
            !read_field(decoder, "v", &axis->stride_divisor) ||
            !read_field(decoder, "l", &axis->least_stride)) {
            return false;
        }
    }
    return true;
}

static bool accept_separator(struct decoder *decoder, const char *followers) {
    return decoder->at[0] == '_' && strspn(decoder->at + 1, followers) > 0 && accept(decoder, "_");
}

static bool read_array(struct decoder *decoder, struct symbol_parameter *array) {
    int64_t rank = 0;
    if (!read_digits(decoder, decimal_digits, &rank) || rank > SUBJECT_MAX_RANK ||
        !read_type(decoder, array)) {
        return false;
    }
    array->rank = (int)rank;
    for (int i = 0; i < array->rank; i++) {
        array->axes[i] = (struct symbol_axis){SYMBOL_FREE, 1, SYMBOL_FREE, 1, SYMBOL_FREE};
    }
    while (accept_separator(decoder, hex_digits)) {
        if (!read_axes(decoder, array)) {
            return false;
        }
    }
    if (!accept_separator(decoder, "pgiuw")) {
        return true;
    }
    if (!read_field(decoder, "p", &array->alignment) ||
        !read_groups(decoder, &array->alias_groups)) {
        return false;
    }
    // The type of its sizes and strides, which the entry declares too.
    decoder->at += *decoder->at == 'u' || *decoder->at == 'w';
    return true;
}

// Every escape starts with '_', and "_z" ends the string.
static bool skip_strings(struct decoder *decoder, int count) {
    while (count > 0 && *decoder->at != '\0') {
        if (accept(decoder, "_z")) {
            count--;
        } else if (!accept(decoder, "__")) {
            decoder->at++;
        }
    }
    return count == 0;
}

static bool skip_constant(struct decoder *decoder) {
    if (accept(decoder, "I") || accept(decoder, "B") || accept(decoder, "F")) {
        accept(decoder, "_");
        size_t length = strspn(decoder->at, hex_digits);
        decoder->at += length;
        return length > 0;
    }
    if (accept(decoder, "Cd_")) {
        return read_type(decoder, &(struct symbol_parameter){0});
    }
    if (accept(decoder, "Cs_")) {
        return skip_strings(decoder, 1);
    }
    return accept(decoder, "Ce_") ? skip_strings(decoder, 3) : accept(decoder, "Cn_");
}

static bool read_parameter(struct decoder *decoder);

static bool read_members(struct decoder *decoder) {
    int64_t count = 0;
    bool ok = ++decoder->depth <= MAX_NESTING && read_digits(decoder, decimal_digits, &count);
    for (int64_t i = 0; ok && i < count; i++) {
        ok = read_parameter(decoder);
    }
    decoder->depth--;
    return ok;
}

static bool read_parameter(struct decoder *decoder) {
    struct symbol *symbol = decoder->symbol;
    struct symbol_parameter parameter = {.operand = symbol->operand_count, .alignment = 1};
    bool ok = false;
    if (accept(decoder, "T")) {
        return read_members(decoder);
    }
    if (accept(decoder, "D")) {
        return skip_strings(decoder, 2) && read_members(decoder);
    }
    if (accept(decoder, "A")) {
        accept(decoder, "m");
        parameter.kind = SYMBOL_ARRAY;
        ok = read_array(decoder, &parameter);
        symbol->operand_count += 2 * (size_t)parameter.rank;
    } else if (accept(decoder, "L")) {
        uint64_t table_groups = 0;
        parameter.kind = SYMBOL_LIST;
        ok = read_groups(decoder, &table_groups) && accept(decoder, "A") &&
             read_array(decoder, &parameter);
        symbol->operand_count++;
    } else if (accept(decoder, "P")) {
        decoder->at += strspn(decoder->at, decimal_digits);
        parameter.kind = SYMBOL_POINTER;
        ok = read_type(decoder, &parameter);
    } else if (accept(decoder, "S")) {
        ok = read_type(decoder, &parameter);
    } else {
        symbol->has_constants = true;
        return skip_constant(decoder);
    }
    symbol->operand_count++;
    LIST_ADD(decoder->arena, symbol->parameters, parameter);
    return ok;
}

bool symbol_decode(struct arena *arena, const char *name, struct symbol *symbol) {
    const char *marker = NULL;
    for (const char *next = strstr(name, "_K"); next; next = strstr(next + 1, "_K")) {
        marker = next;
    }
    *symbol = (struct symbol){0};
    struct decoder decoder = {.arena = arena, .at = marker, .symbol = symbol};
    int64_t convention = 0;
    if (!marker || !accept(&decoder, "_Kt") ||
        !read_digits(&decoder, decimal_digits, &convention)) {
        return false;
    }
    symbol->function = arena_substring(arena, name, (size_t)(marker - name));
    while (accept(&decoder, "_")) {
        if (!read_parameter(&decoder)) {
            return false;
        }
    }
    return *decoder.at == '\0';
}
