#include "engine/observations.h"

#include "base/heap.h"

#include <stdlib.h>

void observations_start(struct observations *seen, size_t input_count) {
    observations_free(seen);
    seen->cells = heap_alloc(input_count, sizeof *seen->cells);
    seen->order = heap_alloc(input_count, sizeof *seen->order);
    seen->harm = heap_alloc(input_count + 1, sizeof *seen->harm);
}

void observations_free(struct observations *seen) {
    free(seen->cells);
    free(seen->order);
    free(seen->harm);
    free(seen->evidence);
    free(seen->skip);
    free(seen->refusal);
    *seen = (struct observations){0};
}

static void set_text(char **field, const char *text) {
    free(*field);
    *field = text && *text ? heap_string(text) : NULL;
}

void observations_add_finding(struct observations *seen, size_t input, enum finding finding,
                              const char *evidence) {
    seen->cells[input] = (struct cell){.finding = finding, .detects = finding_detects(finding)};
    if (finding_detects(finding) && !finding_detects(seen->finding)) {
        seen->finding = finding;
        set_text(&seen->evidence, evidence);
    }
}

void observations_add(struct observations *seen, size_t input, const struct outcome *outcome) {
    observations_add_finding(seen, input, outcome->finding, outcome->evidence.text);
    seen->cells[input].error = outcome->error;
    seen->had_hazard |= outcome_hazards(outcome) != 0;
}

void observations_finish(struct observations *seen) {
    seen->finding = finding_detects(seen->finding) ? seen->finding : FINDING_ACCEPTED;
}

void observations_add_diagnosis(struct observations *seen, size_t input,
                                const struct diagnosis *found) {
    seen->harm[input] |= found->harm.kinds;
    seen->had_hazard |= found->harm.kinds != 0;
    seen->changed_on = diagnosis_merge(&seen->diagnosis, found) ? input : seen->changed_on;
}

void observations_forget_diagnosis(struct observations *seen, size_t input) {
    seen->diagnosis = (struct diagnosis){0};
    seen->harm[input] = 0;
    seen->had_hazard = false;
    seen->changed_on = 0;
}

void observations_skip(struct observations *seen, const char *reason, const char *evidence) {
    set_text(&seen->skip, reason);
    set_text(&seen->evidence, evidence);
}
