#include "case/run/interpretation.h"

#include "case/run/diagnosis.h"

#include <stdio.h>

// A mutant, ready to run.
struct contender {
    const struct bench *bench;
    const struct mutant *mutant;
    bool full_matrix;
    struct arena arena;
    struct cpu_program *own; // NULL for a launch mutant
    const struct cpu_program **programs;
};

typedef void contender_pass(struct contender *contender, struct verdict *verdict);

static struct cpu_request request_for(struct contender *contender, size_t index) {
    const struct bench_input *input = &contender->bench->inputs.items[index];
    struct plan *plan = ARENA_NEW(&contender->arena, struct plan, 1);
    *plan =
        plan_apply(&contender->arena, &input->trial->sample.plan, &contender->mutant->variant.edit);
    return (struct cpu_request){
        .programs = contender->programs,
        .plan = plan,
        .fuel = BENCH_FUEL_FACTOR * (input->outcome.trips + 1),
    };
}

static bool goes_on(const struct contender *contender, const struct verdict *verdict, size_t done) {
    return done < verdict->order_count &&
           (verdict->status == STATUS_SURVIVED || contender->full_matrix);
}

static void count_hazards(const struct bench *bench, size_t input, const struct outcome *outcome,
                          struct verdict *verdict) {
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        if (outcome->hazards[hazard].text[0]) {
            verdict->is_undefined = true;
            if (!bench_has_hazard(bench, hazard)) {
                verdict_trap(verdict, input, hazard, &outcome->hazards[hazard]);
            }
        }
    }
    // A GPU may let an access through that is far outside its buffer.
    if (outcome->finding == FINDING_FAULT &&
        bench->inputs.items[input].outcome.finding == FINDING_ACCEPTED) {
        verdict->is_undefined = true;
        verdict_trap(verdict, input, HAZARD_UNDEFINED, &outcome->evidence);
    }
}

// For a run that the interpreter rejects and a GPU accepted. If the interpreter accepts it too once
// unspecified lanes are zero, the outputs depend on those lanes.
static void blame_unspecified_lanes(struct contender *contender, size_t input,
                                    const struct outcome *rejected, struct verdict *verdict) {
    struct cpu_request request = request_for(contender, input);
    request.zero_unspecified = true;
    struct outcome outcome = {0};
    cpu_run_checked(&contender->bench->inputs.items[input].trial->oracle, request, &outcome);
    if (outcome.finding == FINDING_ACCEPTED) {
        struct incident evidence = {0};
        snprintf(evidence.text, sizeof evidence.text, "an unspecified lane is used: %.160s",
                 rejected->evidence.text);
        verdict->is_undefined = true;
        verdict_trap(verdict, input, HAZARD_UNDEFINED, &evidence);
    }
}

static void examine(struct contender *contender, struct verdict *verdict) {
    const struct bench *bench = contender->bench;
    size_t module = contender->mutant->variant.module_index;
    size_t origins = (size_t)bench->file->subject.modules.items[module]->origin_count;
    for (size_t i = 0; goes_on(contender, verdict, i); i++) {
        size_t input = verdict->order[i];
        struct image after = {0};
        struct outcome outcome = {0};
        struct cpu_request request = request_for(contender, input);
        request.find_races = true;
        request.probes = ARENA_NEW(&contender->arena, struct cpu_probe, origins);
        request.probed_module = module;
        request.after = &after;
        cpu_run_checked(&bench->inputs.items[input].trial->oracle, request, &outcome);
        count_hazards(bench, input, &outcome, verdict);
        if (finding_detects(outcome.finding) &&
            bench->inputs.items[input].outcome.finding == FINDING_ACCEPTED) {
            blame_unspecified_lanes(contender, input, &outcome, verdict);
        }
        enum survival survival =
            diagnosis_of(&bench->inputs.items[input], contender->mutant, request.probes, &after);
        verdict->survival = survival > verdict->survival ? survival : verdict->survival;
        image_free(&after);
    }
    if (verdict->status == STATUS_SURVIVED) {
        verdict->reason = diagnosis_name(verdict->survival);
    }
}

static void judge(struct contender *contender, struct verdict *verdict) {
    for (size_t i = 0; goes_on(contender, verdict, i); i++) {
        struct outcome outcome = {0};
        struct cpu_request request = request_for(contender, verdict->order[i]);
        cpu_run_checked(&contender->bench->inputs.items[verdict->order[i]].trial->oracle, request,
                        &outcome);
        verdict_add(verdict, verdict->order[i], &outcome);
    }
    if (verdict->status == STATUS_SURVIVED) {
        examine(contender, verdict);
    }
}

static void with_contender(struct contender contender, contender_pass *pass,
                           struct verdict *verdict) {
    const struct variant *variant = &contender.mutant->variant;
    size_t module_count = contender.bench->file->subject.modules.count;
    contender.programs = arena_copy(&contender.arena, contender.bench->programs,
                                    module_count * sizeof *contender.programs);
    struct error error = {0};
    if (variant->module) {
        contender.own = cpu_lower(variant->module, &error);
        contender.programs[variant->module_index] = contender.own;
    }
    if (variant->module && !contender.own) {
        verdict_skip(verdict, "limit", error.message);
    } else {
        pass(&contender, verdict);
    }
    if (contender.own) {
        cpu_program_destroy(contender.own);
    }
    arena_free(&contender.arena);
}

void interpretation_judge(const struct bench *bench, const struct mutant *mutant, bool full_matrix,
                          struct verdict *verdict) {
    with_contender((struct contender){bench, mutant, full_matrix, .own = NULL}, judge, verdict);
}

void interpretation_examine(const struct bench *bench, const struct mutant *mutant,
                            bool full_matrix, struct verdict *verdict) {
    with_contender((struct contender){bench, mutant, full_matrix, .own = NULL}, examine, verdict);
}
