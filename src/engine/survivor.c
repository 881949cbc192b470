// The diagnosis follows the classic conditions for a test to reveal a fault: the changed code must
// be reached, it must infect some value, and that value must propagate to an output. The
// interpreter keeps a digest of the operands of each op, so comparing two runs shows how far a
// change got.
#include "engine/survivor.h"

#include <math.h>

enum {
    // A tolerance between two errors this far apart kills the mutant, and leaves the original room.
    TOLERANCE_ROOM = 16,
    LAST_PLACES = 8, // of an output: an original that is exact here need not be on another machine
};

static const struct {
    const char *name;
    const char *sentence;
} survivals[] = {
    [SURVIVAL_NOT_EXAMINED] = {"not-examined", "every test passes with it"},
    [SURVIVAL_NOT_REACHED] = {"not-reached", "no input runs this code"},
    [SURVIVAL_NOT_INFECTED] = {"not-infected",
                               "the code runs, but on these inputs its value never changes"},
    [SURVIVAL_NOT_PROPAGATED] = {"not-propagated",
                                 "its value changes, but the change never reaches an output"},
    [SURVIVAL_SAME_OUTPUT] = {"same-output", "on these inputs no output changes"},
    [SURVIVAL_WITHIN_TOLERANCE] = {"within-tolerance", NULL},
};

static bool outputs_differ(const struct image *original, const struct image *mutated) {
    for (size_t i = 0; i < original->count; i++) {
        const struct image_storage *before = &original->storages[i];
        if (before->is_output && before->size > 0 &&
            memcmp(before->bytes, mutated->storages[i].bytes, before->size) != 0) {
            return true;
        }
    }
    return false;
}

// The site's own operands may differ by construction, as when it loses its mask. So a change counts
// once another op receives it, or once it is written.
static bool is_infected(const struct ir_module *module, const struct mutant *mutant,
                        const struct cpu_probe *before, const struct cpu_probe *after) {
    for (int origin = 1; origin < module->origin_count; origin++) {
        if (before[origin].effects != after[origin].effects) {
            return true;
        }
    }
    IR_EACH_NESTED_OP (op, module->op) {
        int origin = ir_origin(op);
        if (origin != 0 && before[origin].operands != after[origin].operands &&
            !mutant_is_at(mutant, origin)) {
            return true;
        }
    }
    return false;
}

static bool is_reached(const struct ir_module *module, const struct mutant *mutant,
                       const struct cpu_probe *probes) {
    MlirOperation op = ir_module_find_origin(module, mutant->blamed);
    if (!op.ptr || ir_is(op, IR_GLOBAL) || ir_is(op, IR_ENTRY)) {
        return true;
    }
    bool is_visited = false;
    LIST_EACH (copy, mutant->copies) {
        is_visited |= probes[(*copy)->blamed].visits > 0;
    }
    return is_visited;
}

enum survival survivor_progress(const struct bench_input *original, const struct mutant *mutant,
                                const struct cpu_probe *probes, const struct image *after) {
    size_t index = mutant->variant.module_index;
    const struct ir_module *module = original->oracle.workload->subject->modules.items[index];
    const struct ir_module *mutated = mutant->variant.module ? mutant->variant.module : module;
    if (outputs_differ(&original->after, after)) {
        return SURVIVAL_WITHIN_TOLERANCE;
    }
    if (is_infected(mutated, mutant, original->probes[index], probes)) {
        return SURVIVAL_NOT_PROPAGATED;
    }
    return is_reached(module, mutant, original->probes[index]) ? SURVIVAL_NOT_INFECTED
                                                               : SURVIVAL_NOT_REACHED;
}

// A changed input says more than outputs that hardly change.
static const struct harm_instance *changed_input(const struct diagnosis *found) {
    return change_exceeds_rounding(&found->change)
               ? NULL
               : harm_find(&found->harm, 1U << HARM_INPUT_CHANGED);
}

bool survivor_changes_input(const struct diagnosis *found) {
    return changed_input(found);
}

const char *survivor_reason(const struct diagnosis *found) {
    return changed_input(found) ? harm_name(HARM_INPUT_CHANGED) : survivals[found->survival].name;
}

static void explain_change(struct arena *arena, const struct change *change,
                           struct mutant_result *survivor) {
    const char *output = change->output;
    if (!change_exceeds_rounding(change)) {
        survivor->diagnosis = arena_format(arena, "%s changes by at most %.2g, as rounding might",
                                           output, change->largest);
    } else if (isinf(change->largest)) {
        survivor->diagnosis = arena_format(
            arena, "%s gains or loses a NaN or an infinity, and the tests accept that", output);
        survivor->advice =
            arena_format(arena, "compare every element of %s with a reference", output);
    } else {
        survivor->diagnosis = arena_format(
            arena,
            "%s changes by up to %.2g where its largest value is %.2g, and the tests accept that",
            output, change->largest, change->magnitude);
        survivor->advice =
            arena_format(arena, "compare every element of %s, with a tolerance well below %.2g",
                         output, change->largest);
    }
}

bool survivor_exceeds_original(const struct case_result *result,
                               const struct mutant_result *survivor) {
    double allowed = result->rtol > 0 ? result->rtol : result->atol;
    return survivor->error > TOLERANCE_ROOM * case_result_original_error(result) &&
           survivor->error * allowed > LAST_PLACES * result->last_place;
}

static void explain_error(struct case_result *result, struct mutant_result *survivor) {
    survivor->diagnosis =
        arena_format(&result->arena, "the outputs change, but use only %.2g%% of the tolerance",
                     100 * survivor->error);
    if (survivor_exceeds_original(result, survivor)) {
        survivor->advice = "tighten the tolerance: the original's error is far smaller";
    }
}

void survivor_explain(struct case_result *result, const struct mutator *mutator,
                      const struct observations *seen, struct mutant_result *survivor) {
    const struct diagnosis *found = &seen->diagnosis;
    survivor->diagnosis = survivals[found->survival].sentence;
    survivor->advice = mutator->advice;
    if (changed_input(found)) {
        survivor->diagnosis =
            arena_format(&result->arena, "it changes an input, and no test minds: %s",
                         changed_input(found)->evidence.text);
        survivor->advice = "copy the inputs before the launch, and compare them after it";
    } else if (found->survival == SURVIVAL_NOT_REACHED) {
        survivor->advice = "add an input that takes this branch, or enters this loop";
    } else if (found->change.output[0]) {
        explain_change(&result->arena, &found->change, survivor);
    } else if (found->survival == SURVIVAL_WITHIN_TOLERANCE) {
        explain_error(result, survivor);
    }
    if (found->is_sampled && found->survival < SURVIVAL_SAME_OUTPUT) {
        survivor->diagnosis = arena_format(
            &result->arena, "%s (of a large launch, only the first and last blocks were traced)",
            survivor->diagnosis);
    }
    if (found->launches && found->launches < seen->launches) {
        survivor->diagnosis =
            arena_format(&result->arena, "%s; %zu of its %zu launches were examined",
                         survivor->diagnosis, found->launches, seen->launches);
    }
}
