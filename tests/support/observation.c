#include "tests/support/observation.h"

#include "numeric/codec.h"

#include <math.h>

void observation_free(struct observation *observation) {
    image_free(&observation->after);
}

// As the check would take them: any NaN for another, and either zero unless they are pinned.
static bool same_elements(const struct case_file *file, size_t storage, const struct image *a,
                          const struct image *b) {
    enum format format = file->subject.buffers.items[storage].format;
    const uint8_t *left = a->storages[storage].bytes;
    const uint8_t *right = b->storages[storage].bytes;
    size_t size = a->storages[storage].size;
    if (size == 0 || memcmp(left, right, size) == 0) {
        return true;
    }
    bool is_alike = format_is_float(format) && format_bits(format) > 4;
    for (size_t i = 0; is_alike && i < size / format_size(format); i++) {
        double x = codec_decode(format, format_load(format, left, i));
        double y = codec_decode(format, format_load(format, right, i));
        bool signs_agree = !signbit(x) == !signbit(y) || !(file->subject.pins & PIN_SIGNED_ZERO);
        is_alike = (isnan(x) && isnan(y)) || (x == y && signs_agree);
    }
    return is_alike;
}

static bool same_guards(size_t storage, struct image *a, struct image *b) {
    return (!a->storages[storage].guards && !b->storages[storage].guards) ||
           memcmp(image_guards(a, storage), image_guards(b, storage), 2 * IMAGE_GUARD) == 0;
}

static bool has_halted(const struct observation *observation) {
    return observation->outcome.finding >= FINDING_FAULT;
}

const char *observation_difference(const struct case_file *file, const struct outcome *original,
                                   struct observation *twin, struct observation *mutant) {
    if (has_halted(twin) || has_halted(mutant)) {
        return twin->outcome.finding == mutant->outcome.finding ? NULL : "how they end";
    }
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        const char *before = twin->outcome.hazards[hazard].text;
        const char *after = mutant->outcome.hazards[hazard].text;
        // One that the original has too counts against no mutant.
        if (!*after != !*before && !*original->hazards[hazard].text) {
            return *after ? after : before;
        }
    }
    // A kernel with a race has no one answer.
    for (size_t i = 0; i < file->subject.buffers.count && !*twin->outcome.hazards[HAZARD_RACE].text;
         i++) {
        bool is_storage = file->subject.buffers.items[i].storage == i;
        if (is_storage && !same_elements(file, i, &twin->after, &mutant->after)) {
            return file->subject.buffers.items[i].name;
        }
        if (is_storage && !format_is_float(file->subject.buffers.items[i].format) &&
            !same_guards(i, &twin->after, &mutant->after)) {
            return "a guard band";
        }
    }
    return strcmp(twin->after.printed, mutant->after.printed) ? "text" : NULL;
}
