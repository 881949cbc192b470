// Runs the original and the mutant on copies of one launch, and compares what they did. The
// interpreter sees harm and how far the change got. Of a large launch on a GPU it runs only the
// blocks at the edges of the grid, and the GPU says whether any output changes.
#include "launch/diagnose.h"

#include "launch/arrays.h"
#include "launch/dependence.h"
#include "launch/run.h"

#include <stdlib.h>

// Of a launch whose memory is a GPU's.
enum {
    MOST_COMPARED_BYTES = 128 << 20, // unless a mutant has no smaller launch
    MOST_SAMPLED_WORK = 1 << 28,     // in lanes
};

struct comparison {
    struct tileref_kernel *kernel;
    struct executable *executable;
    struct capture capture;
    struct diagnosis *found;
};

static bool find_near_reads(struct comparison *comparison, struct error *error) {
    struct capture *wide = &comparison->capture;
    struct capture tight;
    struct executable *executables[] = {&comparison->kernel->original, comparison->executable};
    struct harm_list *lists[] = {&comparison->found->original_harm, &comparison->found->harm};
    bool ok = capture_tighten(&tight, wide, error);
    for (size_t i = 0;
         ok && tight.bytes < wide->bytes && i < (comparison->executable->mutant ? 2 : 1); i++) {
        struct image after = {0};
        struct launch_result result = {0};
        ok = launch_interpret(comparison->kernel, executables[i], &tight, &after, &result, error);
        if (result.outcome.hazards[HAZARD_STRAY_READ].text[0]) {
            harm_add(lists[i], HARM_STRAY_READ, "%s",
                     result.outcome.hazards[HAZARD_STRAY_READ].text);
        }
        image_free(&after);
    }
    capture_free(&tight);
    return ok;
}

static void blame_lanes(struct comparison *comparison, const struct bench_input *input,
                        const struct outcome *outcome, const struct image *after) {
    const struct capture *capture = &comparison->capture;
    struct zeroed_run mutant = {&comparison->executable->interpreted, capture, outcome, after};
    struct zeroed_run original = {&comparison->kernel->original.interpreted, capture,
                                  &input->outcome, &input->after};
    struct open_lanes lanes = {.fills_new = true};
    const char *output = dependence_find(&mutant, &lanes, &original);
    if (output) {
        harm_add(&comparison->found->harm, HARM_LUCKY,
                 "an unspecified lane is used: %s depends on it", output);
    }
    free(lanes.accesses.items);
}

static void interpret_mutant(struct comparison *comparison, const struct bench_input *input) {
    struct diagnosis *found = comparison->found;
    struct image after = {0};
    struct outcome outcome =
        interpreted_diagnose(&comparison->executable->interpreted, input, found, &after);
    if (outcome.finding == FINDING_ACCEPTED) {
        arrays_find_stores(&comparison->capture, &after, &found->harm);
        found->change = arrays_measure(&comparison->capture, &input->after, &after);
        // The original may depend on such lanes in blocks that were not run.
        if (!found->is_sampled) {
            blame_lanes(comparison, input, &outcome, &after);
        }
    } else {
        found->survival = SURVIVAL_NOT_EXAMINED;
    }
    image_free(&after);
}

static bool interpret(struct comparison *comparison, struct error *error) {
    struct bench *bench = &comparison->kernel->bench;
    struct diagnosis *found = comparison->found;
    if (!kernel_lower(comparison->kernel, &comparison->kernel->original, error)) {
        return false;
    }
    LIST_PUSH(bench->inputs, (struct bench_input){.oracle = comparison->capture.oracle});
    bench_run_original(bench, 0);
    const struct bench_input *input = &bench->inputs.items[0];
    bool has_finished = input->outcome.finding == FINDING_ACCEPTED;
    found->work += input->outcome.work;
    harm_add_hazards(&found->original_harm, &input->outcome);
    arrays_find_stores(&comparison->capture, &input->after, &found->original_harm);
    if (has_finished && comparison->executable->mutant) {
        interpret_mutant(comparison, input);
    }
    bench_drop_last_input(bench);
    return !has_finished || found->is_sampled || find_near_reads(comparison, error);
}

static bool interpret_edges(struct comparison *comparison, struct error *error) {
    struct bench *bench = &comparison->kernel->bench;
    struct diagnosis *found = comparison->found;
    uint64_t work = bench->work;
    bench->work = MOST_SAMPLED_WORK;
    found->is_sampled = bench->edges_only = true;
    bool ok = interpret(comparison, error);
    bench->work = work;
    bench->edges_only = false;
    // Other blocks may write what these left unwritten.
    found->survival =
        found->survival == SURVIVAL_WITHIN_TOLERANCE ? SURVIVAL_NOT_PROPAGATED : found->survival;
    found->is_sampled = found->survival;
    return ok;
}

// The GPU says what the outputs are. The interpreter, where it can, says what lies behind them.
static bool compare_on_gpu(struct comparison *comparison, struct resident *gpu,
                           struct error *error) {
    struct diagnosis *found = comparison->found;
    struct image after[2] = {{0}};
    struct launch_result result = {0};
    bool ok = launch_on_gpu(comparison->kernel, comparison->executable, gpu, after, &result, error);
    found->change = (struct change){0};
    if (result.ran_mutant && !result.blames_mutant) {
        arrays_find_stores(&comparison->capture, &after[0], &found->original_harm);
        arrays_find_stores(&comparison->capture, &after[1], &found->harm);
        if (result.outcome.finding == FINDING_GUARD) {
            harm_add(&found->harm, HARM_STRAY_WRITE, "%s", result.outcome.evidence.text);
        }
        found->change = arrays_measure(&comparison->capture, &after[0], &after[1]);
        found->survival = found->survival ? found->survival : SURVIVAL_SAME_OUTPUT;
    }
    image_free(&after[0]);
    image_free(&after[1]);
    return ok;
}

static bool diagnose_on_gpu(struct comparison *comparison, bool any_size, struct error *error) {
    struct resident *gpu = &comparison->capture.launch->device->gpu;
    struct capture *capture = &comparison->capture;
    bool has_mutant = comparison->executable->mutant;
    bool is_small = capture->bytes <= CAPTURE_SMALL_BYTES;
    if (!is_small && (!has_mutant || (capture->bytes > MOST_COMPARED_BYTES && !any_size))) {
        return true;
    }
    bool is_lowered = kernel_lower(comparison->kernel, comparison->executable, error);
    return (!has_mutant || resident_load(gpu, &capture->oracle, error)) &&
           resident_download(gpu, &capture->workload.initial, error) &&
           (!is_lowered || (is_small ? interpret : interpret_edges)(comparison, error)) &&
           (!has_mutant || compare_on_gpu(comparison, gpu, error));
}

bool launch_diagnose(struct tileref_kernel *kernel, const char *site,
                     const struct tileref_launch *launch, bool any_size, struct diagnosis *found,
                     struct error *error) {
    struct comparison comparison = {kernel, kernel_select(kernel, site, error), .found = found};
    *found = (struct diagnosis){0};
    bool ok = comparison.executable &&
              capture_create(&comparison.capture, &kernel->subject, launch, error) &&
              (launch->device ? diagnose_on_gpu(&comparison, any_size, error)
                              : kernel_lower(kernel, comparison.executable, error) &&
                                    interpret(&comparison, error));
    if (ok && !kernel_check_running(kernel, error)) {
        *found = (struct diagnosis){0};
        ok = false;
    }
    if (ok && !comparison.executable->mutant) {
        found->survival = SURVIVAL_NOT_REACHED;
    }
    found->survival = found->change.largest > 0 ? SURVIVAL_WITHIN_TOLERANCE : found->survival;
    found->launches = found->survival || found->harm.count;
    found->work += found->launches ? comparison.capture.bytes : 0;
    capture_free(&comparison.capture);
    return ok;
}
