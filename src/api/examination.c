// What a mutant does on one launch that the original does not.
#include "api/failure.h"
#include "api/gpu.h"
#include "api/host.h"
#include "api/outline.h"
#include "case/run/diagnosis.h"

#include <math.h>

// Of a launch whose memory is a GPU's.
enum {
    MOST_INTERPRETED_BYTES = 2 << 20,
    MOST_COMPARED_BYTES = 128 << 20,
};

struct examiner {
    struct tileref_kernel *kernel;
    struct executable *mutant;
    const struct tileref_launch *launch;
    struct capture capture;
    struct tileref_examination *found;
};

static void note_harm(struct tileref_examination *found, enum tileref_harm harm, const char *what,
                      const char *name) {
    if (harm > found->harm) {
        found->harm = harm;
        snprintf(found->evidence, sizeof found->evidence, "%s%s", what, name);
    }
}

static bool is_input(struct examiner *examiner, const struct capture_array *array) {
    size_t index = (size_t)(array->argument - examiner->launch->arguments);
    const struct subject_buffer *buffer =
        subject_find_buffer(&examiner->kernel->file->subject,
                            outline_name(&examiner->capture.arena, examiner->launch, index));
    return buffer && buffer->role == ROLE_IN;
}

// Makes the array's elements the original's again, so that only stray writes stay different.
static void compare_array(struct examiner *examiner, const struct capture_array *array,
                          const uint8_t *wanted, uint8_t *got) {
    enum format format = array->type.format;
    double change = 0;
    double magnitude = 0;
    for (int64_t i = 0; i < array->count; i++) {
        size_t at = capture_locate(array, i);
        uint64_t bits = format_load(format, wanted + at, 0);
        uint64_t other_bits = format_load(format, got + at, 0);
        double value = number_real(element_value(array->type, bits));
        magnitude = isfinite(value) ? fmax(magnitude, fabs(value)) : magnitude;
        if (bits == other_bits) {
            continue;
        }
        double other = number_real(element_value(array->type, other_bits));
        double distance =
            format_is_float(format) ? fabs(value - other) : fmax(fabs(value - other), 1);
        if (!(isnan(value) && isnan(other))) {
            change = fmax(change, isnan(distance) ? INFINITY : distance);
        }
        format_store(format, got + at, 0, bits);
    }
    struct tileref_examination *found = examiner->found;
    if (change > 0 && is_input(examiner, array)) {
        note_harm(found, TILEREF_INPUT_CHANGED, "a store into ", array->argument->name);
    } else if (change > 0 &&
               (found->change == 0 || change / magnitude > found->change / found->magnitude)) {
        found->reach = TILEREF_OUTPUT_CHANGED;
        found->change = change;
        found->magnitude = magnitude;
        found->precision =
            format_is_float(format) ? ldexp(0.5, -format_table[format].fraction_bits) : 0;
        snprintf(found->output, sizeof found->output, "%s", array->argument->name);
    }
}

static bool is_same(const struct image *a, const struct image *b, size_t storage) {
    return memcmp(a->storages[storage].bytes, b->storages[storage].bytes,
                  a->storages[storage].size) == 0;
}

// Outputs go first: an input may lie in the same memory as one.
static void compare_memory(struct examiner *examiner, const struct image *original,
                           struct image *mutated) {
    const struct capture *capture = &examiner->capture;
    for (int inputs = 0; inputs < 2; inputs++) {
        for (size_t i = 0; i < capture->arrays.count; i++) {
            const struct capture_array *array = &capture->arrays.items[i];
            if (is_input(examiner, array) == inputs &&
                !is_same(original, mutated, array->storage)) {
                compare_array(examiner, array, original->storages[array->storage].bytes,
                              mutated->storages[array->storage].bytes);
            }
        }
    }
    for (size_t i = 0; i < original->count; i++) {
        if (!is_same(original, mutated, i) ||
            (mutated->storages[i].guards && !original->storages[i].guards)) {
            note_harm(examiner->found, TILEREF_STRAY_WRITE, "a store outside ",
                      capture->storages.items[i].name);
        }
    }
}

static void compare_runs(struct examiner *examiner, struct host *host, struct host_run *original,
                         struct host_run *mutated) {
    struct tileref_examination *found = examiner->found;
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        const char *text = mutated->outcome.hazards[hazard].text;
        if (text[0] && !original->outcome.hazards[hazard].text[0]) {
            note_harm(found, (enum tileref_harm)(TILEREF_STRAY_READ + hazard), text, "");
        }
    }
    // A GPU may let an access through that is far outside its array.
    if (mutated->outcome.finding != FINDING_ACCEPTED) {
        note_harm(found, TILEREF_UNDEFINED, mutated->outcome.evidence.text, "");
        return;
    }
    compare_memory(examiner, &original->after, &mutated->after);
    if (found->reach != TILEREF_OUTPUT_CHANGED) {
        struct bench_input input = {
            .trial = &host->trial, .after = original->after, .probes = &original->probes};
        enum survival survival =
            diagnosis_of(&input, examiner->mutant->mutant, mutated->probes, &original->after);
        found->reach = (enum tileref_reach)(TILEREF_NOT_REACHED + survival);
    }
}

// A read that leaves its array but not the allocation shows only once the allocation is cut away.
static bool find_near_reads(struct examiner *examiner, const struct image *memory,
                            struct error *error) {
    struct capture *wide = &examiner->capture;
    struct tileref_launch launch = *examiner->launch;
    struct tileref_argument *arguments =
        arena_copy(&wide->arena, launch.arguments, launch.argument_count * sizeof *arguments);
    for (size_t i = 0; i < wide->arrays.count; i++) {
        const struct capture_array *array = &wide->arrays.items[i];
        struct tileref_argument *argument = &arguments[array->argument - launch.arguments];
        argument->value = (uintptr_t)memory->storages[array->storage].bytes + array->offset;
        argument->allocation_size = 0;
    }
    launch.arguments = arguments;
    struct capture tight;
    struct host host;
    struct host_run runs[2] = {0};
    bool ok = capture_create(&tight, &launch, error);
    if (ok && tight.bytes < wide->bytes) {
        host_open(&host, examiner->kernel, &tight, capture_borrow(&tight));
        ok = host_run(&host, &examiner->kernel->original, false, &runs[0], error) &&
             host_run(&host, examiner->mutant, false, &runs[1], error);
    }
    const char *read = runs[1].outcome.hazards[HAZARD_STRAY_READ].text;
    if (read[0] && !runs[0].outcome.hazards[HAZARD_STRAY_READ].text[0]) {
        note_harm(examiner->found, TILEREF_STRAY_READ, read, "");
    }
    image_free(&runs[0].after);
    image_free(&runs[1].after);
    capture_free(&tight);
    return ok;
}

static bool interpret(struct examiner *examiner, struct image memory, struct error *error) {
    struct host host;
    struct host_run original = {0};
    struct host_run mutated = {0};
    host_open(&host, examiner->kernel, &examiner->capture, memory);
    bool ok = host_run(&host, &examiner->kernel->original, true, &original, error) &&
              host_run(&host, examiner->mutant, true, &mutated, error);
    if (ok && original.outcome.finding == FINDING_ACCEPTED) {
        compare_runs(examiner, &host, &original, &mutated);
        ok = examiner->found->harm || find_near_reads(examiner, &memory, error);
    }
    image_free(&original.after);
    image_free(&mutated.after);
    return ok;
}

static bool compare_on_gpu(struct examiner *examiner, struct gpu *gpu, struct error *error) {
    struct executable *executables[] = {&examiner->kernel->original, examiner->mutant};
    struct image after[2] = {{0}};
    struct outcome outcome = {.finding = FINDING_ACCEPTED};
    bool ok = true;
    for (int i = 0; ok && i < 2 && outcome.finding == FINDING_ACCEPTED; i++) {
        ok = gpu_run(gpu, executables[i], &outcome, error) && gpu_download(gpu, &after[i], error);
    }
    if (ok && outcome.finding == FINDING_ACCEPTED) {
        examiner->found->reach = TILEREF_SAME_OUTPUT;
        compare_memory(examiner, &after[0], &after[1]);
    }
    image_free(&after[0]);
    image_free(&after[1]);
    return ok;
}

// The GPU says what the outputs are. The interpreter, where it can, says what lies behind them.
static bool examine_on_gpu(struct examiner *examiner, struct error *error) {
    struct tileref_examination *found = examiner->found;
    struct gpu gpu;
    struct image memory = {0};
    bool ok = gpu_open(&gpu, examiner->launch->device, examiner->kernel, &examiner->capture, error);
    if (ok && examiner->capture.bytes <= MOST_INTERPRETED_BYTES) {
        ok = gpu_download(&gpu, &memory, error) && interpret(examiner, memory, error);
    }
    enum tileref_reach interpreted = found->reach;
    found->reach = TILEREF_NOT_EXAMINED;
    found->change = 0;
    ok = ok && compare_on_gpu(examiner, &gpu, error);
    if (found->reach == TILEREF_SAME_OUTPUT && interpreted != TILEREF_NOT_EXAMINED) {
        found->reach = interpreted < TILEREF_NOT_PROPAGATED ? interpreted : TILEREF_NOT_PROPAGATED;
    }
    image_free(&memory);
    gpu_close(&gpu);
    return ok;
}

bool tileref_kernel_examine(struct tileref_kernel *kernel, const char *site,
                            const struct tileref_launch *launch,
                            struct tileref_examination *examination, struct tileref_error *error) {
    struct error cause = {0};
    struct examiner examiner = {kernel, kernel_select(kernel, site, &cause), launch,
                                .found = examination};
    *examination = (struct tileref_examination){0};
    bool ok = examiner.mutant && kernel_capture(kernel, launch, &examiner.capture, &cause);
    if (ok && !examiner.mutant->mutant) {
        examination->reach = TILEREF_NOT_REACHED;
    } else if (ok && !launch->device) {
        ok = interpret(&examiner, capture_borrow(&examiner.capture), &cause);
    } else if (ok && examiner.capture.bytes <= MOST_COMPARED_BYTES) {
        ok = examine_on_gpu(&examiner, &cause);
    }
    capture_free(&examiner.capture);
    return failure_export(ok, &cause, error);
}
