#include "launch/examine.h"

#include "launch/arrays.h"
#include "launch/run.h"

// Of a launch whose memory is a GPU's.
enum {
    MOST_INTERPRETED_BYTES = 2 << 20,
    MOST_COMPARED_BYTES = 128 << 20,
};

struct examiner {
    struct tileref_kernel *kernel;
    struct executable *executable;
    struct capture capture;
    struct examination *found;
};

// A read that leaves its array but not the allocation shows only once the allocation is cut away.
static bool find_near_reads(struct examiner *examiner, struct error *error) {
    struct capture *wide = &examiner->capture;
    uint8_t **addresses = ARENA_NEW(&wide->arena, uint8_t *, wide->arrays.count);
    for (size_t i = 0; i < wide->arrays.count; i++) {
        const struct capture_array *array = &wide->arrays.items[i];
        addresses[i] = wide->workload.initial.storages[array->storage].bytes + array->offset;
    }
    struct capture tight;
    struct executable *executables[] = {&examiner->kernel->original, examiner->executable};
    struct harm_list *lists[] = {&examiner->found->original_harm, &examiner->found->harm};
    bool ok = capture_move(&tight, wide, &wide->arena, addresses, error);
    for (size_t i = 0;
         ok && tight.bytes < wide->bytes && i < (examiner->executable->mutant ? 2 : 1); i++) {
        struct image after = {0};
        struct launch_result result = {0};
        ok = launch_interpret(examiner->kernel, executables[i], &tight, &after, &result, error);
        if (result.outcome.hazards[HAZARD_STRAY_READ].text[0]) {
            harm_add(lists[i], HARM_STRAY_READ, "%s",
                     result.outcome.hazards[HAZARD_STRAY_READ].text);
        }
        image_free(&after);
    }
    capture_free(&tight);
    return ok;
}

// An oracle that accepts only what the original left.
static void expect_same_memory(const void *context, const struct image *after,
                               struct outcome *outcome) {
    const struct image *original = context;
    for (size_t i = 0; outcome->finding == FINDING_ACCEPTED && i < after->count; i++) {
        if (memcmp(original->storages[i].bytes, after->storages[i].bytes,
                   after->storages[i].size) != 0) {
            outcome->finding = FINDING_MISMATCH;
        }
    }
}

static void interpret_mutant(struct examiner *examiner, const struct bench_input *input) {
    struct examination *found = examiner->found;
    const struct interpreted *mutant = &examiner->executable->interpreted;
    struct image after = {0};
    if (interpreted_examine(mutant, input, found, &after).finding == FINDING_ACCEPTED) {
        arrays_find_stores(&examiner->capture, &after, &found->harm);
        found->change = arrays_measure(&examiner->capture, &input->after, &after);
    } else {
        found->survival = SURVIVAL_NOT_EXAMINED;
    }
    if (examiner->capture.launch->device && change_exceeds_rounding(&found->change)) {
        struct oracle same = {&examiner->capture.workload, expect_same_memory, &input->after};
        interpreted_blame_lanes(mutant, &same, input->outcome.trips, found->change.output, found);
    }
    image_free(&after);
}

static bool interpret(struct examiner *examiner, struct error *error) {
    struct bench *bench = &examiner->kernel->bench;
    struct examination *found = examiner->found;
    LIST_PUSH(bench->inputs, (struct bench_input){.oracle = examiner->capture.oracle});
    bench_run_original(bench, 0);
    const struct bench_input *input = &bench->inputs.items[0];
    bool has_finished = input->outcome.finding == FINDING_ACCEPTED;
    found->work += input->outcome.work;
    harm_add_hazards(&found->original_harm, &input->outcome);
    arrays_find_stores(&examiner->capture, &input->after, &found->original_harm);
    if (has_finished && examiner->executable->mutant) {
        interpret_mutant(examiner, input);
    }
    bench_drop_last_input(bench);
    return !has_finished || find_near_reads(examiner, error);
}

// The GPU says what the outputs are. The interpreter, where it can, says what lies behind them.
static bool compare_on_gpu(struct examiner *examiner, struct resident *gpu, struct error *error) {
    struct examination *found = examiner->found;
    struct image after[2] = {{0}};
    struct launch_result result = {0};
    bool ok = launch_on_gpu(examiner->kernel, examiner->executable, gpu, after, &result, error);
    found->change = (struct change){0};
    if (result.ran_mutant && !result.blames_mutant) {
        arrays_find_stores(&examiner->capture, &after[0], &found->original_harm);
        arrays_find_stores(&examiner->capture, &after[1], &found->harm);
        if (result.outcome.finding == FINDING_GUARD) {
            harm_add(&found->harm, HARM_STRAY_WRITE, "%s", result.outcome.evidence.text);
        }
        found->change = arrays_measure(&examiner->capture, &after[0], &after[1]);
        found->survival = found->survival ? found->survival : SURVIVAL_SAME_OUTPUT;
    }
    image_free(&after[0]);
    image_free(&after[1]);
    return ok;
}

static bool examine_on_gpu(struct examiner *examiner, struct error *error) {
    struct resident *gpu = &examiner->capture.launch->device->gpu;
    struct capture *capture = &examiner->capture;
    bool has_mutant = examiner->executable->mutant;
    bool is_interpreted = capture->bytes <= MOST_INTERPRETED_BYTES &&
                          kernel_lower(examiner->kernel, examiner->executable, error);
    if (!is_interpreted && (!has_mutant || capture->bytes > MOST_COMPARED_BYTES)) {
        return true;
    }
    return (!has_mutant || resident_load(gpu, &capture->oracle, error)) &&
           resident_download(gpu, &capture->workload.initial, error) &&
           (!is_interpreted || interpret(examiner, error)) &&
           (!has_mutant || compare_on_gpu(examiner, gpu, error));
}

bool launch_examine(struct tileref_kernel *kernel, const char *site,
                    const struct tileref_launch *launch, struct examination *found,
                    struct error *error) {
    struct examiner examiner = {kernel, kernel_select(kernel, site, error), .found = found};
    *found = (struct examination){0};
    bool ok =
        examiner.executable && capture_create(&examiner.capture, &kernel->subject, launch, error) &&
        (launch->device
             ? examine_on_gpu(&examiner, error)
             : kernel_lower(kernel, examiner.executable, error) && interpret(&examiner, error));
    if (ok && !examiner.executable->mutant) {
        found->survival = SURVIVAL_NOT_REACHED;
    }
    found->survival = found->change.largest > 0 ? SURVIVAL_WITHIN_TOLERANCE : found->survival;
    found->launches = found->survival || found->harm.count;
    found->work += found->launches ? examiner.capture.bytes : 0;
    capture_free(&examiner.capture);
    return ok;
}
