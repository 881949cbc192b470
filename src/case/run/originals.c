#include "case/run/originals.h"

#include "base/heap.h"
#include "case/run/selection.h"
#include "engine/device.h"

#include <math.h>
#include <stdlib.h>

bool originals_prepare(struct case_state *state, struct error *error) {
    const struct case_file *file = state->file;
    const struct run_options *options = state->options;
    struct case_result *result = state->result;
    struct tolerance tolerance = options->tolerance ? *options->tolerance : file->tolerance;
    result->exact = tolerance.exact;
    result->rtol = tolerance.rtol;
    result->atol = tolerance.atol;
    LIST_EACH (buffer, file->subject.buffers) {
        if (subject_is_output(buffer) && format_is_float(buffer->format)) {
            double unit = ldexp(1, -format_table[buffer->format].fraction_bits);
            result->last_place = fmax(result->last_place, unit);
        }
    }
    if (!bench_open(&state->bench, &file->subject, error)) {
        return false;
    }
    state->bench.work = options->work;
    state->bench.stop = options->stop;
    for (size_t i = 0; i < file->inputs.count; i++) {
        const struct case_input *input = &file->inputs.items[i];
        if (!selection_has_input(&options->selection, input->name)) {
            continue;
        }
        if (!trials_add(&state->bench, file, input, tolerance, error)) {
            // A stop cut the input or its reference short. The case is then skipped, and has no
            // inputs.
            while (state->bench.inputs.count > 0) {
                bench_drop_last_input(&state->bench);
            }
            result->inputs.count = 0;
            return error->kind == ERROR_INTERRUPTED;
        }
        const struct trial *trial = trials_at(&state->bench, result->inputs.count);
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

// The op to blame if there is one, else the input.
static struct place place_to_blame(struct case_state *state, size_t input,
                                   const struct incident *incident) {
    struct position line = trials_at(&state->bench, input)->sample.input->place;
    return incident->location
               ? place_of(&state->result->arena, &state->file->subject, incident->location)
               : (struct place){state->result->path, line.line, line.column};
}

static struct remark rejection(struct case_state *state, size_t input,
                               const struct outcome *outcome, const char *backend) {
    const char *text =
        arena_format(&state->result->arena, "the original fails on input '%s' %s: %s: %s%s",
                     state->result->inputs.items[input].name, backend,
                     finding_name(outcome->finding), outcome->evidence.text, cpu_advice(outcome));
    return (struct remark){place_to_blame(state, input, &outcome->evidence),
                           state->result->inputs.items[input].name, text};
}

static void reject_unless_accepted(struct case_state *state, size_t input,
                                   const struct outcome *outcome, const char *backend) {
    struct case_result *result = state->result;
    if (outcome->error > result->inputs.items[input].error) {
        result->inputs.items[input].error = outcome->error;
    }
    if (finding_detects(outcome->finding) && result->original == ORIGINAL_ACCEPTED) {
        result->original = ORIGINAL_REJECTED;
        result->original_remark = rejection(state, input, outcome, backend);
    }
}

static void run_original(void *context, size_t input) {
    bench_run_original(context, input);
}

static void judge_on_interpreter(struct case_state *state) {
    struct case_result *result = state->result;
    for (size_t i = 0; i < state->bench.inputs.count; i++) {
        const struct outcome *outcome = &state->bench.inputs.items[i].outcome;
        // An original that does not end gives no measure for fuel, so it never reaches a GPU.
        if ((state->options->backend & BACKEND_CPU) || outcome->finding == FINDING_TIMEOUT) {
            reject_unless_accepted(state, i, outcome, "on the interpreter");
        } else if (finding_detects(outcome->finding)) {
            struct remark warning = rejection(state, i, outcome, "on the interpreter");
            LIST_ADD(&result->arena, result->warnings, warning);
        }
    }
    for (size_t i = 0; i < state->bench.inputs.count; i++) {
        const struct incident *hazards = state->bench.inputs.items[i].outcome.hazards;
        for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
            if (hazards[hazard].text[0]) {
                table_add_original_harm(&state->table, i, (enum harm)hazard, hazards[hazard].text,
                                        place_to_blame(state, i, &hazards[hazard]));
            }
        }
        const struct incident *write = &state->bench.inputs.items[i].outcome.stray_write;
        if (write->text[0]) {
            table_add_original_harm(&state->table, i, HARM_STRAY_WRITE, write->text,
                                    place_to_blame(state, i, write));
        }
    }
}

static void give_up(struct case_state *state, enum original_status original, const char *why) {
    struct case_result *result = state->result;
    struct position launch = state->file->subject.launches.items[0].place;
    result->original = original;
    result->original_remark = (struct remark){
        .place = {result->path, launch.line, launch.column},
        .text = arena_format(&result->arena, "the original was not run: %s", why),
    };
}

static bool judge_on_device(struct case_state *state, struct error *error) {
    size_t count = state->bench.inputs.count;
    struct cuda_job job = {.outcomes = heap_alloc(count, sizeof *job.outcomes)};
    bool ok = device_run_original(&state->bench, state->options, &job, error);
    if (ok && job.status == CUDA_DONE) {
        for (size_t i = 0; i < count; i++) {
            reject_unless_accepted(state, i, &job.outcomes[i], "on the GPU");
        }
    } else if (ok) {
        const char *stop = run_options_why_stop(state->options);
        give_up(state, job.status == CUDA_UNSUPPORTED ? ORIGINAL_UNSUPPORTED : ORIGINAL_SKIPPED,
                job.status == CUDA_PENDING && stop ? stop : job.message);
    }
    free(job.outcomes);
    return ok;
}

bool originals_judge(struct case_state *state, struct error *error) {
    // The interpreter runs the original under every backend, since fuel and diagnoses come from it.
    pool_for(state->options->pool, state->bench.inputs.count, run_original, &state->bench);
    const char *stop = run_options_why_stop(state->options);
    if (stop) {
        give_up(state, ORIGINAL_SKIPPED, stop);
        return true;
    }
    judge_on_interpreter(state);
    if (state->result->original == ORIGINAL_ACCEPTED && state->options->device &&
        !judge_on_device(state, error)) {
        return false;
    }
    state->result->checks_nothing = true;
    for (size_t i = 0; state->result->checks_nothing && i < state->bench.inputs.count; i++) {
        state->result->checks_nothing = trial_accepts_idleness(trials_at(&state->bench, i));
    }
    return true;
}
