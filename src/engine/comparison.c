#include "engine/comparison.h"

#include "numeric/codec.h"
#include "result/result.h"

#include <math.h>
#include <stdio.h>

// A variant may compute this many times the original's lanes, and so many more.
enum {
    WORK_FACTOR = 16,
    WORK_MARGIN = 1 << 20,
};

struct run {
    struct outcome outcome;
    struct image after;
};

static struct run run_variant(const struct interpreted *variant, const struct bench_input *input) {
    struct run run = {0};
    struct cpu_request request = {.fuel = fuel_for_mutant(input->outcome.trips),
                                  .work = WORK_FACTOR * input->outcome.work + WORK_MARGIN,
                                  .find_races = true,
                                  .after = &run.after};
    run.outcome = interpreted_run(variant, &input->oracle, request);
    return run;
}

static bool are_alike(enum format format, uint64_t a, uint64_t b, bool any_zero) {
    if (a == b || !format_is_float(format)) {
        return a == b;
    }
    double x = codec_decode(format, a);
    double y = codec_decode(format, b);
    return (isnan(x) && isnan(y)) || (x == y && (any_zero || !signbit(x) == !signbit(y)));
}

// Two pointers to the same bytes are common, since a run borrows what it never wrote.
static bool bytes_differ(enum format format, const uint8_t *a, const uint8_t *b, size_t size,
                         bool any_zero) {
    if (a == b || size == 0 || memcmp(a, b, size) == 0) {
        return false;
    }
    size_t count = format_bits(format) == 4 ? 2 * size : size / format_size(format);
    for (size_t i = 0; i < count; i++) {
        if (!are_alike(format, image_load(format, a, (int64_t)i), image_load(format, b, (int64_t)i),
                       any_zero)) {
            return true;
        }
    }
    size_t rest = size % format_size(format);
    return memcmp(a + size - rest, b + size - rest, rest) != 0;
}

// Bands that were never made hold their poison. The images are not changed to make them, since
// threads share the original's.
static bool guards_differ(const struct image *a, const struct image *b, size_t storage,
                          bool any_zero) {
    const struct image *images[] = {a, b};
    if (!a->storages[storage].guards && !b->storages[storage].guards) {
        return false;
    }
    struct image copies[2];
    for (size_t i = 0; i < 2; i++) {
        image_copy(&copies[i], images[i]);
    }
    bool differ = bytes_differ(a->storages[storage].format, image_guards(&copies[0], storage),
                               image_guards(&copies[1], storage), 2 * IMAGE_GUARD, any_zero);
    image_free(&copies[0]);
    image_free(&copies[1]);
    return differ;
}

static bool say(struct difference *difference, const char *what, const char *detail) {
    snprintf(difference->text, sizeof difference->text, "%s%s", what, detail);
    return true;
}

static bool memory_differs(const struct image *twin, const struct image *mutant, bool any_zero,
                           struct difference *difference) {
    for (size_t i = 0; i < twin->count; i++) {
        const struct image_storage *storage = &twin->storages[i];
        if (bytes_differ(storage->format, storage->bytes, mutant->storages[i].bytes, storage->size,
                         any_zero)) {
            return say(difference, "it leaves other values in ", storage->name);
        }
        if (guards_differ(twin, mutant, i, any_zero)) {
            return say(difference, "it leaves other values around ", storage->name);
        }
    }
    return strcmp(twin->printed, mutant->printed) != 0 &&
           say(difference, "it prints other text", "");
}

// A timeout may only be slowness.
static bool says_nothing(enum finding finding) {
    return finding == FINDING_TIMEOUT || finding == FINDING_NOT_RUN;
}

// Memory has no one right value after a race.
static bool runs_differ(const struct run *twin, const struct run *mutant, unsigned excused,
                        bool any_zero, struct difference *difference) {
    enum finding wanted = twin->outcome.finding;
    enum finding got = mutant->outcome.finding;
    if (says_nothing(wanted) || says_nothing(got)) {
        return false;
    }
    if (finding_ends_launch(wanted) || finding_ends_launch(got)) {
        return wanted != got && say(difference, "it ends otherwise: ", finding_name(got));
    }
    unsigned before = outcome_hazards(&twin->outcome);
    unsigned after = outcome_hazards(&mutant->outcome);
    unsigned harm = (before ^ after) & ~excused;
    if (harm) {
        return say(difference, "it differs in harm: ", harm_name((enum harm)__builtin_ctz(harm)));
    }
    return !(before & 1U << HAZARD_RACE) &&
           memory_differs(&twin->after, &mutant->after, any_zero, difference);
}

// Once an input has rejected both mutants alike, no later one bears on a verdict.
static bool variants_differ(const struct interpreted *twin, const struct interpreted *mutant,
                            bool any_zero, struct difference *difference) {
    const struct bench *bench = mutant->bench;
    bool differ = false;
    bool is_rejected = false;
    for (size_t i = 0; i < bench->inputs.count && !differ && !is_rejected; i++) {
        const struct bench_input *input = &bench->inputs.items[i];
        struct run wanted =
            twin->mutant ? run_variant(twin, input) : (struct run){input->outcome, input->after};
        struct run got = run_variant(mutant, input);
        difference->input = i;
        differ = runs_differ(&wanted, &got, outcome_hazards(&input->outcome), any_zero, difference);
        if (twin->mutant) {
            is_rejected = wanted.outcome.finding == got.outcome.finding &&
                          got.outcome.finding != input->outcome.finding;
            image_free(&wanted.after);
        }
        image_free(&got.after);
    }
    return differ;
}

// A variant that is past the interpreter's limits cannot be run, which refutes nothing.
bool comparison_finds_difference(const struct bench *bench, const struct mutant *twin,
                                 const struct mutant *mutant, bool any_zero,
                                 struct difference *difference) {
    struct interpreted variants[2] = {{0}};
    struct error ignored = {0};
    bool differ = bench->inputs.count && interpreted_open(&variants[0], bench, twin, &ignored) &&
                  interpreted_open(&variants[1], bench, mutant, &ignored) &&
                  variants_differ(&variants[0], &variants[1], any_zero, difference);
    interpreted_close(&variants[0]);
    interpreted_close(&variants[1]);
    return differ;
}
