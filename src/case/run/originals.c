#include "case/run/originals.h"

#include "base/heap.h"
#include "case/run/device.h"
#include "case/run/places.h"

#include <stdlib.h>

bool baseline_prepare(struct docket *docket, struct error *error) {
    const struct case_file *file = docket->file;
    const struct run_options *options = docket->options;
    struct case_result *result = docket->result;
    struct tolerance tolerance = options->tolerance ? *options->tolerance : file->tolerance;
    result->exact = tolerance.exact;
    result->rtol = tolerance.rtol;
    result->atol = tolerance.atol;
    if (!bench_open(&docket->bench, file, error)) {
        return false;
    }
    for (size_t i = 0; i < file->inputs.count; i++) {
        const struct case_input *input = &file->inputs.items[i];
        if (!selection_has_input(&options->selection, input->name)) {
            continue;
        }
        if (!bench_add_input(&docket->bench, input, tolerance, error)) {
            return false;
        }
        const struct trial *trial = docket->bench.inputs.items[result->inputs.count].trial;
        struct input_result record = {
            .name = arena_string(&result->arena, input->name),
            .hash = arena_string(&result->arena, hash_hex(trial_input_hash(trial)).text),
            .expected_hash =
                arena_string(&result->arena, hash_hex(trial_expected_hash(trial)).text),
        };
        LIST_ADD(&result->arena, result->inputs, record);
    }
    return true;
}

// At the op to blame if there is one, else at the input.
static struct remark remark_on(struct docket *docket, size_t input, const struct incident *incident,
                               const char *text) {
    struct case_result *result = docket->result;
    struct position line = docket->bench.inputs.items[input].trial->sample.input->place;
    struct place place = incident->location ? places_find(result, docket->file, incident->location)
                                            : places_in_case(result, line);
    return (struct remark){place, result->inputs.items[input].name, text};
}

static struct remark rejection(struct docket *docket, size_t input, const struct outcome *outcome,
                               const char *backend) {
    const char *text =
        arena_format(&docket->result->arena, "the original fails on input '%s' %s: %s: %s",
                     docket->result->inputs.items[input].name, backend,
                     finding_name(outcome->finding), outcome->evidence.text);
    return remark_on(docket, input, &outcome->evidence, text);
}

static void reject_unless_accepted(struct docket *docket, size_t input,
                                   const struct outcome *outcome, const char *backend) {
    struct case_result *result = docket->result;
    if (outcome->error > result->inputs.items[input].error) {
        result->inputs.items[input].error = outcome->error;
    }
    if (finding_detects(outcome->finding) && result->baseline == BASELINE_ACCEPTED) {
        result->baseline = BASELINE_REJECTED;
        result->baseline_remark = rejection(docket, input, outcome, backend);
    }
}

static void warn_of_hazard(struct docket *docket, enum hazard hazard) {
    struct case_result *result = docket->result;
    for (size_t i = 0; i < docket->bench.inputs.count; i++) {
        const struct incident *incident = &docket->bench.inputs.items[i].outcome.hazards[hazard];
        if (incident->text[0]) {
            const char *text =
                arena_format(&result->arena, "%s in the original on input '%s': %s",
                             hazard_name(hazard), result->inputs.items[i].name, incident->text);
            struct remark warning = remark_on(docket, i, incident, text);
            LIST_ADD(&result->arena, result->warnings, warning);
            return;
        }
    }
}

static void run_original(void *context, size_t input) {
    bench_run_original(context, input);
}

// The interpreter runs the original under every backend, since fuel and diagnoses come from it.
static void judge_on_interpreter(struct docket *docket) {
    struct case_result *result = docket->result;
    pool_for(docket->options->pool, docket->bench.inputs.count, run_original, &docket->bench);
    for (size_t i = 0; i < docket->bench.inputs.count; i++) {
        const struct outcome *outcome = &docket->bench.inputs.items[i].outcome;
        // An original that does not end gives no measure for fuel, so it never reaches a GPU.
        if ((docket->options->backend & BACKEND_CPU) || outcome->finding == FINDING_TIMEOUT) {
            reject_unless_accepted(docket, i, outcome, "on the interpreter");
        } else if (finding_detects(outcome->finding)) {
            struct remark warning = rejection(docket, i, outcome, "on the interpreter");
            LIST_ADD(&result->arena, result->warnings, warning);
        }
    }
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        warn_of_hazard(docket, hazard);
    }
}

static void give_up(struct docket *docket, enum baseline baseline, const char *why) {
    struct case_result *result = docket->result;
    result->baseline = baseline;
    result->baseline_remark = (struct remark){
        .place = places_in_case(result, docket->file->subject.launches.items[0].place),
        .text = arena_format(&result->arena, "the original was not run: %s", why),
    };
}

static bool judge_on_device(struct docket *docket, struct error *error) {
    size_t count = docket->bench.inputs.count;
    struct cuda_job job = {.outcomes = heap_alloc(count, sizeof *job.outcomes)};
    bool ok = device_run_original(&docket->bench, docket->options, &job, error);
    if (ok && job.status == CUDA_DONE) {
        for (size_t i = 0; i < count; i++) {
            reject_unless_accepted(docket, i, &job.outcomes[i], "on the GPU");
        }
    } else if (ok) {
        const char *stop = run_options_why_stop(docket->options);
        give_up(docket, job.status == CUDA_UNSUPPORTED ? BASELINE_UNSUPPORTED : BASELINE_SKIPPED,
                job.status == CUDA_PENDING && stop ? stop : job.message);
    }
    free(job.outcomes);
    return ok;
}

bool baseline_judge(struct docket *docket, struct error *error) {
    const char *stop = run_options_why_stop(docket->options);
    if (stop) {
        give_up(docket, BASELINE_SKIPPED, stop);
        return true;
    }
    judge_on_interpreter(docket);
    if (docket->result->baseline == BASELINE_ACCEPTED && docket->options->device &&
        !judge_on_device(docket, error)) {
        return false;
    }
    docket->result->checks_nothing = bench_accepts_idleness(&docket->bench);
    return true;
}
