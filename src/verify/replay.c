#include "verify/replay.h"

#include <stdlib.h>

enum {
    ORIGINAL_FUEL = 10 * 1000 * 1000,
    FUEL_FACTOR = 1000,
};

bool replay_original(struct replayer *replayer, struct case_claims *claims) {
    const struct case_file *file = replayer->file;
    replayer->programs =
        ARENA_NEW(&replayer->arena, struct cpu_program *, file->subject.modules.count);
    replayer->originals = ARENA_NEW(&replayer->arena, struct outcome, replayer->trials.count);
    struct error error = {0};
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        replayer->programs[i] = cpu_lower(file->subject.modules.items[i], &error);
        if (!replayer->programs[i]) {
            claims_refute(claims, "%s: %s", claims->name, error.message);
            return false;
        }
    }
    for (size_t i = 0; i < replayer->trials.count; i++) {
        const struct trial *trial = replayer->trials.items[i];
        struct cpu_request request = {NULL, (const struct cpu_program *const *)replayer->programs,
                                      &trial->sample.plan, ORIGINAL_FUEL, .find_races = true};
        cpu_run_checked(&trial->oracle, request, &replayer->originals[i]);
        if (replayer->originals[i].finding != FINDING_ACCEPTED) {
            claims_refute(claims, "%s: on replay, input '%s' rejects the original: %s",
                          claims->name, trial->sample.input->name,
                          replayer->originals[i].evidence.text);
            return false;
        }
    }
    return true;
}

// A GPU and the interpreter may detect one mutant in different ways, so any way will do.
static bool detects(const struct replayer *replayer, size_t input,
                    const struct cpu_program *const *programs, const struct plan_edit *edit) {
    const struct trial *trial = replayer->trials.items[input];
    const struct outcome *original = &replayer->originals[input];
    struct arena arena = {0};
    struct plan plan = plan_apply(&arena, &trial->sample.plan, edit);
    struct outcome outcome = {0};
    cpu_run_checked(&trial->oracle,
                    (struct cpu_request){NULL, programs, &plan, FUEL_FACTOR * (original->trips + 1),
                                         .find_races = true},
                    &outcome);
    arena_free(&arena);
    bool detected = outcome.finding != FINDING_ACCEPTED;
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        detected |= outcome.hazards[hazard].text[0] && !original->hazards[hazard].text[0];
    }
    return detected;
}

static bool names_input(const json_t *entry, const char *name) {
    const json_t *killer;
    CLAIMS_EACH (killer, entry, "killed_by") {
        if (json_is_string(killer) && strcmp(json_string_value(killer), name) == 0) {
            return true;
        }
    }
    return false;
}

void replay_kill(struct replayer *replayer, const struct mutant *mutant, const json_t *entry,
                 struct case_claims *claims) {
    const struct variant *variant = &mutant->variant;
    const struct cpu_program **programs =
        arena_copy(&replayer->arena, replayer->programs,
                   replayer->file->subject.modules.count * sizeof *programs);
    struct error error = {0};
    struct cpu_program *own = variant->module ? cpu_lower(variant->module, &error) : NULL;
    if (variant->module && !own) {
        claims_refute(claims, "%s cannot be replayed: %s", mutant->id, error.message);
        return;
    }
    programs[variant->module_index] = own ? own : programs[variant->module_index];
    for (size_t i = 0; i < replayer->trials.count; i++) {
        const char *name = replayer->trials.items[i]->sample.input->name;
        if (names_input(entry, name) && !detects(replayer, i, programs, &variant->edit)) {
            claims_refute(claims, "on replay, input '%s' accepts %s", name, mutant->id);
        }
    }
    claims->replayed++;
    cpu_program_destroy(own);
}

void replay_close(struct replayer *replayer) {
    for (size_t i = 0; replayer->programs && i < replayer->file->subject.modules.count; i++) {
        cpu_program_destroy(replayer->programs[i]);
    }
    for (size_t i = 0; i < replayer->trials.count; i++) {
        trial_destroy(replayer->trials.items[i]);
    }
    free(replayer->trials.items);
    arena_free(&replayer->arena);
}
