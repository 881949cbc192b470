#include "verify/replay.h"

#include "exec/memory/fuel.h"

static struct outcome run(const struct replayer *replayer, const struct trial *trial,
                          const struct plan_edit *edit, struct cpu_request request) {
    struct arena arena = {0};
    struct plan plan = plan_apply(&arena, &trial->sample.plan, edit);
    request.programs = (const struct cpu_program *const *)replayer->programs;
    request.stop = replayer->stop;
    request.plan = &plan;
    request.find_races = true;
    struct outcome outcome = {0};
    cpu_run_checked(&trial->oracle, request, &outcome);
    arena_free(&arena);
    return outcome;
}

bool replay_original(struct replayer *replayer, struct case_claims *claims) {
    const struct subject *subject = replayer->subject;
    replayer->programs = ARENA_NEW(&claims->arena, struct cpu_program *, subject->modules.count);
    replayer->originals = ARENA_NEW(&claims->arena, struct outcome, replayer->trials.count);
    struct error error = {0};
    for (size_t i = 0; i < subject->modules.count; i++) {
        replayer->programs[i] = cpu_lower(subject->modules.items[i], &error);
        if (!replayer->programs[i]) {
            claims_doubt(claims, DOUBT_KILLS, "%s: %s", claims->name, error.message);
            return false;
        }
    }
    for (size_t i = 0; i < replayer->trials.count; i++) {
        const struct trial *trial = replayer->trials.items[i];
        struct outcome *original = &replayer->originals[i];
        *original = run(replayer, trial, &(struct plan_edit){0},
                        (struct cpu_request){.fuel = FUEL_ORIGINAL, .work = replayer->work});
        if (original->finding != FINDING_ACCEPTED) {
            claims_doubt(claims, DOUBT_KILLS,
                         "%s: on replay, input '%s' rejects the original: %s%s", claims->name,
                         trial->sample.input->name, original->evidence.text, cpu_advice(original));
            return false;
        }
    }
    return true;
}

// A GPU and the interpreter may detect one mutant in different ways, so any way will do.
static bool detects(const struct replayer *replayer, size_t input, const struct plan_edit *edit) {
    const struct outcome *original = &replayer->originals[input];
    struct outcome outcome =
        run(replayer, replayer->trials.items[input], edit, cpu_request_for_mutant(original));
    bool detected = outcome.finding != FINDING_ACCEPTED;
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        detected |= outcome.hazards[hazard].text[0] && !original->hazards[hazard].text[0];
    }
    return detected;
}

void replay_kill(struct replayer *replayer, const struct mutant *mutant, const json_t *entry,
                 enum doubt doubt, struct case_claims *claims) {
    const struct variant *variant = &mutant->variant;
    struct cpu_program *original = replayer->programs[variant->module_index];
    struct error error = {0};
    struct cpu_program *own = variant->module ? cpu_lower(variant->module, &error) : NULL;
    if (variant->module && !own) {
        claims_doubt(claims, DOUBT_KILLS, "%s cannot be replayed: %s", mutant->id, error.message);
        return;
    }
    replayer->programs[variant->module_index] = own ? own : original;
    for (size_t i = 0; i < replayer->trials.count; i++) {
        const char *name = replayer->trials.items[i]->sample.input->name;
        if (claims_find(entry, "killed_by", NULL, name) && !detects(replayer, i, &variant->edit)) {
            claims_doubt(claims, doubt, "on replay, input '%s' accepts %s", name, mutant->id);
        }
    }
    replayer->programs[variant->module_index] = original;
    claims->replayed++;
    cpu_program_destroy(own);
}

void replay_close(struct replayer *replayer) {
    for (size_t i = 0; replayer->programs && i < replayer->subject->modules.count; i++) {
        cpu_program_destroy(replayer->programs[i]);
    }
    for (size_t i = 0; i < replayer->trials.count; i++) {
        trial_destroy(replayer->trials.items[i]);
    }
}
