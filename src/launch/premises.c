#include "launch/premises.h"

#include "launch/arrays.h"
#include "launch/footprint.h"
#include "launch/kernel.h"
#include "mutate/access.h"
#include "numeric/codec.h"
#include "prove/translate/assumption.h"

#include <math.h>

enum {
    BLOCK_ELEMENTS = 1024,
};

#define OWN_COPY(arena, list)                                                                      \
    ((list).items = arena_copy(arena, (list).items, (list).count * sizeof *(list).items),          \
     (list).capacity = (list).count)

void premises_open(struct premises *premises, const struct subject *subject) {
    *premises = (struct premises){.legal = *subject};
    struct subject *legal = &premises->legal;
    OWN_COPY(&premises->arena, legal->buffers);
    OWN_COPY(&premises->arena, legal->domain.ranges);
    OWN_COPY(&premises->arena, legal->launches);
    OWN_COPY(&premises->arena, legal->launches.items[0].operands);
}

void premises_close(struct premises *premises) {
    arena_free(&premises->arena);
}

// Turns a size that the signature fixed into a param, wherever it is used.
static void unfix(struct premises *premises, const struct expression **size, const char *name) {
    const struct expression *fixed = *size;
    *size = arena_copy(&premises->arena, &(struct expression){EXPRESSION_NAME, .name = name},
                       sizeof **size);
    LIST_EACH (buffer, premises->legal.buffers) {
        for (int axis = 0; axis < buffer->rank; axis++) {
            buffer->shape[axis] = buffer->shape[axis] == fixed ? *size : buffer->shape[axis];
            buffer->strides[axis] = buffer->strides[axis] == fixed ? *size : buffer->strides[axis];
        }
    }
}

// `name` is for a size that has none yet.
static void admit_size(struct premises *premises, const struct expression **size, const char *name,
                       int64_t value) {
    if ((*size)->kind == EXPRESSION_NUMBER) {
        if ((*size)->number.integer != value) {
            unfix(premises, size, name);
        }
        return;
    }
    struct subject_range *range =
        (struct subject_range *)subject_find_range(&premises->legal, (*size)->name);
    if (range && value < range->low->number.integer) {
        range->low = expression_whole(&premises->arena, value);
    }
    if (range && value > range->high->number.integer) {
        range->high = expression_whole(&premises->arena, INT64_MAX);
    }
}

static void admit_nan(struct premises *premises, bool is_read) {
    premises->contradicted |= ASSUME_FINITE | ASSUME_NO_NAN;
    premises->reads_nan |= is_read;
}

// A scalar may always be infinite, unless it has 8 bits, and then proofs know nothing of it.
static void admit_arguments(struct premises *premises, const struct plan_step *step) {
    static const char *const axes[] = {"grid[0]", "grid[1]", "grid[2]"};
    struct subject_launch *launch = &premises->legal.launches.items[0];
    for (size_t i = 0; i < step->argument_count; i++) {
        struct subject_operand *operand = &launch->operands.items[i];
        uint64_t bits = step->arguments[i].bits;
        if (operand->is_pointer) {
            continue;
        }
        if (!format_is_float(operand->format)) {
            admit_size(premises, &operand->value, operand->name, (int64_t)bits);
        } else if (isnan(codec_decode(operand->format, bits & format_mask(operand->format)))) {
            admit_nan(premises, true);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        admit_size(premises, &launch->grid[axis], axes[axis], step->grid[axis]);
    }
}

// Arrays that are only read may overlap as they like: no proof says that two of them differ.
static void admit_overlaps(struct premises *premises, const struct capture *capture) {
    LIST_EACH (array, capture->arrays) {
        for (const struct capture_array *other = capture->arrays.items; other < array; other++) {
            if (array->buffer && other->buffer && !(array->is_input && other->is_input) &&
                footprint_may_overlap(array, other)) {
                premises->contradicted |= ASSUME_APART;
            }
        }
    }
}

// Read as integers, the magnitudes of infinities and NaNs are above every finite one. There is a
// loop for each width, so that a vector holds as many elements as it can.
#define ANY_EXCEEDS(name, word)                                                                    \
    static bool name(const uint8_t *bytes, size_t count, uint64_t mask, uint64_t largest) {        \
        word any = 0;                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            word bits;                                                                             \
            memcpy(&bits, bytes + i * sizeof bits, sizeof bits);                                   \
            any |= (word)(bits & (word)mask) > (word)largest;                                      \
        }                                                                                          \
        return any;                                                                                \
    }

ANY_EXCEEDS(any_exceeds_8, uint8_t)
ANY_EXCEEDS(any_exceeds_16, uint16_t)
ANY_EXCEEDS(any_exceeds_32, uint32_t)
ANY_EXCEEDS(any_exceeds_64, uint64_t)

static bool all_finite(enum format format, const uint8_t *bytes, size_t count) {
    uint64_t mask = format_mask(format) >> format_table[format].has_sign;
    uint64_t largest = codec_encode(format, codec_largest(format), ROUND_NEAREST_EVEN);
    switch (format_size(format)) {
    case 1:
        return !any_exceeds_8(bytes, count, mask, largest);
    case 2:
        return !any_exceeds_16(bytes, count, mask, largest);
    case 4:
        return !any_exceeds_32(bytes, count, mask, largest);
    default:
        return !any_exceeds_64(bytes, count, mask, largest);
    }
}

// `bytes` are those of the array's span from `start` on, gaps included.
static void admit_piece(struct premises *premises, const struct capture_array *array,
                        const uint8_t *bytes, size_t start, size_t size, bool is_read) {
    enum format format = array->type.format;
    size_t width = format_size(format);
    size_t count = size / width;
    for (size_t block = 0; block < count && !premises->reads_nan; block += BLOCK_ELEMENTS) {
        size_t end = count - block < BLOCK_ELEMENTS ? count : block + BLOCK_ELEMENTS;
        if (all_finite(format, bytes + block * width, end - block)) {
            continue;
        }
        for (size_t i = block; i < end; i++) {
            double value = codec_decode(format, format_load(format, bytes, i));
            bool is_news =
                isnan(value) || (isinf(value) && !(premises->contradicted & ASSUME_FINITE));
            if (is_news && footprint_may_hold(array, start / width + i)) {
                premises->contradicted |= ASSUME_FINITE;
                if (isnan(value)) {
                    admit_nan(premises, is_read);
                }
            }
        }
    }
}

static bool admit_data(struct premises *premises, const struct capture *capture,
                       const struct capture_array *array, struct error *error) {
    const struct subject *subject = capture->workload.subject;
    bool is_read =
        access_storage_usage(subject, subject->launches.items, array->buffer->storage).reads;
    bool ok = true;
    struct piece piece;
    for (size_t start = 0; ok && start < array->span && !premises->reads_nan; start += piece.size) {
        ok = arrays_read(capture, array, start, SIZE_MAX, &piece, error);
        if (ok) {
            admit_piece(premises, array, piece.bytes, start, piece.size, is_read);
        }
    }
    return ok;
}

// Proofs know nothing of the arrays in a list, nor of what an output holds at first.
bool premises_admit(struct premises *premises, const struct capture *capture, struct error *error) {
    admit_arguments(premises, &capture->workload.plan.steps.items[0]);
    admit_overlaps(premises, capture);
    bool ok = true;
    LIST_EACH (array, capture->arrays) {
        if (ok && array->buffer && subject_has_data(array->buffer) &&
            format_table[array->type.format].has_nan) {
            ok = admit_data(premises, capture, array, error);
        }
    }
    // Data that could not be read may be anything.
    if (!ok) {
        admit_nan(premises, false);
    }
    return ok;
}
