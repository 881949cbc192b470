// Runs the original and the mutant on copies of one launch, and compares what they did. The
// interpreter sees harm and how far the change got. Of a large launch it looks so closely only at
// the blocks at the edges of the grid, and a whole run, on the GPU if the memory is there, says
// whether any output changes.
#include "launch/diagnose.h"

#include "launch/arrays.h"
#include "launch/dependence.h"
#include "launch/run.h"

#include <stdlib.h>

enum {
    MOST_DIAGNOSED_LAUNCHES = 16,    // in one run of a test
    MOST_COMPARED_BYTES = 128 << 20, // on a GPU, unless a mutant has no smaller launch
    MOST_SAMPLED_WORK = 1 << 28,     // in lanes
};

bool examination_open(struct examination *examination, struct tileref_kernel *kernel,
                      const struct tileref_launch *launch, struct error *error) {
    *examination = (struct examination){.kernel = kernel};
    return capture_create(&examination->capture, &kernel->subject, launch, error);
}

void examination_close(struct examination *examination) {
    while (examination->bench.inputs.count) {
        bench_drop_last_input(&examination->bench);
    }
    free(examination->bench.inputs.items);
    image_free(&examination->whole.after);
    capture_free(&examination->tight);
    capture_free(&examination->capture);
}

static bool is_sampled(const struct examination *examination) {
    return examination->capture.bytes > CAPTURE_SMALL_BYTES;
}

static bool find_near_reads(struct examination *examination, struct executable *executable,
                            struct harm_list *harm, struct error *error) {
    struct capture *tight = &examination->tight;
    const struct capture *wide = &examination->capture;
    struct image after = {0};
    struct launch_result result = {0};
    bool ok = !(tight->launch && tight->bytes < wide->bytes) ||
              launch_interpret(examination->kernel, executable, tight, &after, &result, error);
    if (result.outcome.hazards[HAZARD_STRAY_READ].text[0]) {
        harm_add(harm, HARM_STRAY_READ, "%s", result.outcome.hazards[HAZARD_STRAY_READ].text);
    }
    image_free(&after);
    return ok;
}

// The examination's bench shares the programs of the kernel's.
static bool interpret_original(struct examination *examination, struct error *error) {
    struct tileref_kernel *kernel = examination->kernel;
    struct bench *bench = &examination->bench;
    struct diagnosis *found = &examination->original;
    if (!kernel_lower(kernel, &kernel->original, error)) {
        return false;
    }
    *bench = kernel->bench;
    bench->edges_only = is_sampled(examination);
    bench->work = bench->edges_only ? MOST_SAMPLED_WORK : bench->work;
    LIST_PUSH(bench->inputs, (struct bench_input){.oracle = examination->capture.oracle});
    bench_run_original(bench, 0);
    const struct bench_input *input = &bench->inputs.items[0];
    found->work = input->outcome.work;
    harm_add_hazards(&found->original_harm, &input->outcome);
    arrays_find_stores(&examination->capture, &input->after, &found->original_harm);
    return input->outcome.finding != FINDING_ACCEPTED ||
           (bench->edges_only && examination->capture.launch->device) ||
           (capture_tighten(&examination->tight, &examination->capture, error) &&
            find_near_reads(examination, &kernel->original, &found->original_harm, error));
}

// Both are runs of every block.
static void compare_outputs(const struct zeroed_run *mutant, const struct zeroed_run *original,
                            struct diagnosis *found) {
    found->change = arrays_measure(mutant->capture, original->after, mutant->after);
    struct open_lanes lanes = {.fills_new = true};
    const char *output = dependence_find(mutant, &lanes, original);
    if (output) {
        harm_add(&found->harm, HARM_LUCKY, "an unspecified lane is used: %s depends on it", output);
    }
    free(lanes.accesses.items);
}

static void interpret_mutant(const struct examination *examination,
                             const struct executable *executable, struct diagnosis *found) {
    const struct capture *capture = &examination->capture;
    const struct bench_input *input = &examination->bench.inputs.items[0];
    struct interpreted mutant = executable->interpreted;
    mutant.bench = &examination->bench;
    struct image after = {0};
    struct outcome outcome = interpreted_diagnose(&mutant, input, found, &after);
    if (outcome.finding == FINDING_ACCEPTED) {
        arrays_find_stores(capture, &after, &found->harm);
    } else {
        found->survival = SURVIVAL_NOT_EXAMINED;
        found->is_unfinished = true;
    }
    // Other blocks may write what these left unwritten, and the original may depend on
    // undetermined lanes there.
    if (outcome.finding == FINDING_ACCEPTED && !is_sampled(examination)) {
        compare_outputs(&(struct zeroed_run){&mutant, capture, &outcome, &after},
                        &(struct zeroed_run){&examination->kernel->original.interpreted, capture,
                                             &input->outcome, &input->after},
                        found);
    } else if (found->survival == SURVIVAL_WITHIN_TOLERANCE) {
        found->survival = SURVIVAL_NOT_PROPAGATED;
    }
    found->is_sampled = is_sampled(examination) && found->survival;
    image_free(&after);
}

static bool interpret(struct examination *examination, struct executable *executable,
                      struct diagnosis *found, struct error *error) {
    if (!examination->bench.inputs.count && !interpret_original(examination, error)) {
        return false;
    }
    *found = examination->original;
    if (!executable->mutant ||
        examination->bench.inputs.items[0].outcome.finding != FINDING_ACCEPTED) {
        return true;
    }
    interpret_mutant(examination, executable, found);
    return find_near_reads(examination, executable, &found->harm, error);
}

// Runs every block, but looks neither for races nor at the values within.
static struct outcome run_whole(const struct examination *examination,
                                const struct executable *executable, struct cpu_request request,
                                struct image *after, struct harm_list *harm) {
    request.after = after;
    struct outcome outcome =
        interpreted_run(&executable->interpreted, &examination->capture.oracle, request);
    harm_add_hazards(harm, &outcome);
    if (outcome.finding == FINDING_ACCEPTED) {
        arrays_find_stores(&examination->capture, after, harm);
    }
    return outcome;
}

static void compare_on_host(struct examination *examination, const struct executable *executable,
                            struct diagnosis *found) {
    const struct capture *capture = &examination->capture;
    const struct executable *original = &examination->kernel->original;
    struct whole_run *whole = &examination->whole;
    if (!whole->is_made) {
        whole->is_made = true;
        whole->outcome = run_whole(examination, original, launch_request(examination->kernel),
                                   &whole->after, &whole->harm);
    }
    harm_merge(&found->original_harm, &whole->harm);
    if (!executable->mutant || whole->outcome.finding != FINDING_ACCEPTED) {
        return;
    }
    struct image after = {0};
    struct outcome outcome = run_whole(
        examination, executable, cpu_request_for_mutant(&whole->outcome), &after, &found->harm);
    found->work += whole->outcome.work + outcome.work;
    if (outcome.finding == FINDING_ACCEPTED) {
        found->survival = found->survival ? found->survival : SURVIVAL_SAME_OUTPUT;
        compare_outputs(
            &(struct zeroed_run){&executable->interpreted, capture, &outcome, &after},
            &(struct zeroed_run){&original->interpreted, capture, &whole->outcome, &whole->after},
            found);
    }
    image_free(&after);
}

// The GPU says what the outputs are. The interpreter, where it can, says what lies behind them.
static bool compare_on_gpu(struct examination *examination, struct executable *executable,
                           struct diagnosis *found, struct error *error) {
    const struct capture *capture = &examination->capture;
    struct image *expected = &examination->whole.after;
    struct outcome outcome;
    found->change = (struct change){0};
    bool ok = device_keep_original(&examination->device, expected, &outcome, error);
    if (!ok || outcome.finding != FINDING_ACCEPTED) {
        return ok;
    }
    if (!examination->whole.is_made) {
        examination->whole.is_made = true;
        arrays_find_stores(capture, expected, &examination->whole.harm);
    }
    struct image after = {0};
    struct image_difference difference;
    ok = device_compare(&examination->device, executable, &difference, &after, &outcome, error);
    if (ok && !finding_ends_launch(outcome.finding)) {
        harm_merge(&found->original_harm, &examination->whole.harm);
        found->survival = found->survival ? found->survival : SURVIVAL_SAME_OUTPUT;
    }
    if (after.count) {
        arrays_find_stores(capture, &after, &found->harm);
        if (outcome.finding == FINDING_GUARD) {
            harm_add(&found->harm, HARM_STRAY_WRITE, "%s", outcome.evidence.text);
        }
        found->change = arrays_measure(capture, expected, &after);
    }
    image_free(&after);
    return ok;
}

static bool diagnose_on_gpu(struct examination *examination, struct executable *executable,
                            struct schema_place schema, bool spares_device, struct diagnosis *found,
                            struct error *error) {
    struct capture *capture = &examination->capture;
    struct device_launch *device = &examination->device;
    bool is_lowered = kernel_lower(examination->kernel, executable, error);
    bool compares =
        executable->mutant && !(spares_device && is_lowered && !is_sampled(examination));
    bool ok =
        !compares || device->capture || device_load(device, examination->kernel, capture, error);
    device->schema = schema;
    return ok &&
           resident_download(&capture->launch->device->gpu, &capture->workload.initial, error) &&
           (!is_lowered || interpret(examination, executable, found, error)) &&
           (!compares || compare_on_gpu(examination, executable, found, error));
}

// Whether the interpreter does all of it, although the arrays are on a GPU.
static bool stands_in(const struct examination *examination, struct executable *executable) {
    struct tileref_kernel *kernel = examination->kernel;
    return kernel->spares_device && examination->capture.bytes <= CAPTURE_SPARING_BYTES &&
           kernel_lower(kernel, executable, &(struct error){0});
}

static bool diagnose(struct examination *examination, const char *site, struct schema_place schema,
                     const struct launch_log *log, struct diagnosis *found, struct error *error) {
    bool any_size = log->examines_any_size && !log->diagnosis.launches;
    struct tileref_kernel *kernel = examination->kernel;
    struct executable *executable = kernel_select(kernel, site, error);
    size_t bytes = examination->capture.bytes;
    *found = (struct diagnosis){0};
    struct tileref_device *device = examination->capture.launch->device;
    bool ok = executable;
    if (ok && (!device || stands_in(examination, executable))) {
        ok = kernel_lower(kernel, executable, error) &&
             (!device ||
              resident_download(&device->gpu, &examination->capture.workload.initial, error)) &&
             interpret(examination, executable, found, error);
        if (ok && is_sampled(examination)) {
            compare_on_host(examination, executable, found);
        }
    } else if (ok && (!is_sampled(examination) ||
                      (executable->mutant && (bytes <= MOST_COMPARED_BYTES || any_size)))) {
        ok = diagnose_on_gpu(examination, executable, schema, log->spares_device, found, error);
    }
    if (ok && !kernel_check_running(kernel, error)) {
        *found = (struct diagnosis){0};
        ok = false;
    }
    if (ok && !executable->mutant) {
        found->survival = SURVIVAL_NOT_REACHED;
    }
    found->survival = found->change.largest > 0 ? SURVIVAL_WITHIN_TOLERANCE : found->survival;
    found->launches = found->survival || found->harm.count;
    found->work += found->launches ? bytes : 0;
    return ok;
}

bool examination_add(struct examination *examination, const char *site, struct launch_log *log,
                     struct error *error) {
    if (log->examined++ >= MOST_DIAGNOSED_LAUNCHES) {
        return true;
    }
    struct schema_place schema =
        kernel_find_schema(examination->kernel, examination->capture.launch, log);
    struct diagnosis found;
    bool ok = diagnose(examination, site, schema, log, &found, error);
    diagnosis_merge(&log->diagnosis, &found);
    return ok;
}
