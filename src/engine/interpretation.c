#include "engine/interpretation.h"

#include "base/heap.h"
#include "engine/input_order.h"
#include "engine/survivor.h"
#include "engine/verdict.h"

#include <stdlib.h>

bool interpreted_open(struct interpreted *variant, const struct bench *bench,
                      const struct mutant *mutant, struct error *error) {
    size_t count = bench->subject->modules.count;
    *variant =
        (struct interpreted){bench, mutant, NULL, heap_alloc(count, sizeof *variant->programs)};
    memcpy(variant->programs, bench->programs, count * sizeof *variant->programs);
    if (!mutant || !mutant->variant.module) {
        return true;
    }
    variant->own = cpu_lower(mutant->variant.module, error);
    variant->programs[mutant->variant.module_index] = variant->own;
    return variant->own;
}

void interpreted_close(struct interpreted *variant) {
    cpu_program_destroy(variant->own);
    free(variant->programs);
    *variant = (struct interpreted){0};
}

struct outcome interpreted_run(const struct interpreted *variant, const struct oracle *oracle,
                               struct cpu_request request) {
    struct arena arena = {0};
    struct plan plan = oracle->workload->plan;
    plan = variant->mutant ? plan_apply(&arena, &plan, &variant->mutant->variant.edit) : plan;
    request.programs = variant->programs;
    request.plan = &plan;
    request.stop = variant->bench->stop;
    request.edges_only = variant->bench->edges_only;
    request.zero_unspecified |= variant->bench->zero_unspecified;
    struct outcome outcome;
    cpu_run_checked(oracle, request, &outcome);
    arena_free(&arena);
    return outcome;
}

struct outcome interpreted_diagnose(const struct interpreted *variant,
                                    const struct bench_input *input, struct diagnosis *found,
                                    struct image *after) {
    size_t module = variant->mutant->variant.module_index;
    size_t origins = (size_t)variant->bench->subject->modules.items[module]->origin_count;
    struct cpu_request request = cpu_request_for_mutant(&input->outcome);
    request.find_races = true;
    request.probes = heap_alloc(origins, sizeof *request.probes);
    request.probed_module = module;
    request.after = after;
    struct outcome outcome = interpreted_run(variant, &input->oracle, request);
    harm_add_hazards(&found->harm, &outcome);
    // A GPU may let an access through that is far outside its buffer.
    if (outcome.finding == FINDING_FAULT && input->outcome.finding == FINDING_ACCEPTED) {
        harm_add(&found->harm, HARM_LUCKY, "%s", outcome.evidence.text);
    }
    found->survival = survivor_progress(input, variant->mutant, request.probes, after);
    found->work += outcome.work;
    free(request.probes);
    return outcome;
}

// For a mutant that a GPU accepted, and whose run on the interpreter came out wrong: adds harm if
// it comes out right once unspecified lanes are zero, since its outputs then rest on those lanes.
static void blame_lanes(const struct interpreted *variant, const struct bench_input *input,
                        const char *evidence, struct diagnosis *found) {
    struct cpu_request request = cpu_request_for_mutant(&input->outcome);
    request.zero_unspecified = true;
    if (interpreted_run(variant, &input->oracle, request).finding == FINDING_ACCEPTED) {
        harm_add(&found->harm, HARM_LUCKY, "an unspecified lane is used: %s", evidence);
    }
}

void interpretation_start(struct observations *seen, const struct bench *bench,
                          const struct mutant *mutant) {
    observations_start(seen, bench->inputs.count);
    seen->order_count = input_order(bench, mutant, seen->order);
    seen->diagnosis.survival = SURVIVAL_NOT_REACHED;
    for (size_t i = 0; i < bench->inputs.count; i++) {
        seen->cells[i] =
            (struct cell){FINDING_ACCEPTED, false, bench->inputs.items[i].outcome.error};
    }
    for (size_t i = 0; i < seen->order_count; i++) {
        seen->cells[seen->order[i]] = (struct cell){.finding = FINDING_NOT_RUN};
    }
}

static void run_inputs(const struct interpreted *variant, bool full_matrix,
                       struct observations *seen) {
    for (size_t i = 0; i < seen->order_count && (full_matrix || !finding_detects(seen->finding));
         i++) {
        const struct bench_input *input = &variant->bench->inputs.items[seen->order[i]];
        struct cpu_request request = cpu_request_for_mutant(&input->outcome);
        struct outcome outcome = interpreted_run(variant, &input->oracle, request);
        observations_add(seen, seen->order[i], &outcome);
    }
    observations_finish(seen);
}

static void diagnose_inputs(const struct interpreted *variant, bool full_matrix,
                            struct observations *seen) {
    unsigned stops_at = full_matrix ? 0 : verdict_trapping_harm(bench_hazards(variant->bench));
    for (size_t i = 0; i < seen->order_count && !(seen->diagnosis.harm.kinds & stops_at); i++) {
        const struct bench_input *input = &variant->bench->inputs.items[seen->order[i]];
        struct diagnosis found = {0};
        struct image after = {0};
        struct outcome outcome = interpreted_diagnose(variant, input, &found, &after);
        if (finding_detects(outcome.finding) && input->outcome.finding == FINDING_ACCEPTED) {
            blame_lanes(variant, input, outcome.evidence.text, &found);
        }
        observations_add_diagnosis(seen, seen->order[i], &found);
        image_free(&after);
    }
}

bool interpretation_judge(const struct bench *bench, const struct mutant *mutant, bool full_matrix,
                          struct observations *seen) {
    struct interpreted variant;
    struct error error = {0};
    if (!interpreted_open(&variant, bench, mutant, &error)) {
        observations_skip(seen, "limit", error.message);
    } else if (seen->finding == FINDING_NOT_RUN) {
        run_inputs(&variant, full_matrix, seen);
    }
    if (!seen->skip && seen->finding == FINDING_ACCEPTED) {
        diagnose_inputs(&variant, full_matrix, seen);
    }
    interpreted_close(&variant);
    if (stop_is_set(bench->stop)) {
        observations_free(seen);
        return false;
    }
    return true;
}
