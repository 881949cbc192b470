#include "exec/memory/poison.h"

#include "base/hash.h"

// The bits that every element of a word has set. In a float they make a quiet NaN. Elsewhere they
// keep poison from zero and from small numbers, which are what stray stores most often write.
static uint64_t marks(enum format format) {
    const struct format_info *info = &format_table[format];
    int width = format == FORMAT_I1 ? 8 : info->bits;
    uint64_t mark = UINT64_C(1) << (width - 2);
    if (info->has_infinity) {
        int ones = info->exponent_bits + 1;
        mark = ((UINT64_C(1) << ones) - 1) << (width - 1 - ones);
    } else if (info->has_nan) {
        mark = format_mask(format) >> info->has_sign;
    }
    for (; width < 64; width *= 2) {
        mark |= mark << width;
    }
    return mark;
}

static uint64_t free_bits(enum format format) {
    return format == FORMAT_TF32 ? 0xffffe000ffffe000 : UINT64_MAX;
}

static uint64_t noise(uint64_t salt, int64_t word) {
    return hash_mix((salt + 1) * 0x9e3779b97f4a7c15 + (uint64_t)word * 0xd1342543de82ef95);
}

void poison_fill(enum format format, size_t storage, int64_t offset, uint8_t *bytes, size_t size) {
    uint64_t set = marks(format);
    uint64_t kept = free_bits(format);
    size_t skipped = (size_t)offset & 7;
    for (int64_t index = offset >> 3; size > 0; index++) {
        uint64_t word = (noise(storage, index) & kept) | set;
        size_t count = 8 - skipped < size ? 8 - skipped : size;
        if (count == sizeof word) {
            memcpy(bytes, &word, sizeof word);
        } else {
            memcpy(bytes, (const uint8_t *)&word + skipped, count);
        }
        bytes += count;
        size -= count;
        skipped = 0;
    }
}
