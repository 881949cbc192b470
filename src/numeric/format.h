// The element formats of Tile IR. A value travels as its bits, in the low end of a uint64_t.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum format {
#define FORMAT(name, ...) FORMAT_##name,
#include "numeric/formats.def"
#undef FORMAT
    FORMAT_COUNT,
};

struct format_info {
    const char *name; // as Tile IR spells it
    int bits;
    int exponent_bits; // 0 for an integer
    int fraction_bits;
    bool has_sign;
    bool has_infinity;
    bool has_nan;
};

extern const struct format_info format_table[FORMAT_COUNT];

// Finds a format by its Tile IR name.
bool format_find(const char *name, enum format *format);

static inline const char *format_name(enum format format) {
    return format_table[format].name;
}

static inline int format_bits(enum format format) {
    return format_table[format].bits;
}

static inline bool format_is_float(enum format format) {
    return format > FORMAT_I64;
}

// The integer format of the same width.
static inline enum format format_integer(enum format format) {
    enum format each = FORMAT_I1;
    while (format_bits(each) < format_bits(format)) {
        each++;
    }
    return each;
}

// The bytes of one unpacked element: i1 and the 4-bit formats take a whole byte.
static inline size_t format_size(enum format format) {
    return (size_t)(format_bits(format) + 7) / 8;
}

static inline uint64_t format_mask(enum format format) {
    return UINT64_MAX >> (64 - format_bits(format));
}

// An integer's bits, read as two's complement.
static inline int64_t format_signed(enum format format, uint64_t bits) {
    int unused = 64 - format_bits(format);
    return (int64_t)(bits << unused) >> unused;
}

// Element `index` of an unpacked array. Hosts and devices are both little-endian.
static inline uint64_t format_load(enum format format, const void *elements, size_t index) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * format_size(format), format_size(format));
    return bits;
}

static inline void format_store(enum format format, void *elements, size_t index, uint64_t bits) {
    memcpy((char *)elements + index * format_size(format), &bits, format_size(format));
}
