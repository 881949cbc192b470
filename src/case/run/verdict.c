#include "case/run/verdict.h"

#include "base/heap.h"
#include "case/run/reach.h"

#include <stdio.h>
#include <stdlib.h>

void verdict_start(struct verdict *verdict, const struct bench *bench,
                   const struct mutant *mutant) {
    size_t count = bench->inputs.count;
    *verdict = (struct verdict){.status = STATUS_SURVIVED};
    verdict->order = heap_alloc(count, sizeof *verdict->order);
    verdict->cells = heap_alloc(count, sizeof *verdict->cells);
    verdict->order_count = reach_order_inputs(bench, mutant, verdict->order);
    for (size_t i = 0; i < count; i++) {
        verdict->cells[i] =
            (struct cell){FINDING_ACCEPTED, false, bench->inputs.items[i].outcome.error};
    }
    for (size_t i = 0; i < verdict->order_count; i++) {
        verdict->cells[verdict->order[i]] = (struct cell){.finding = FINDING_NOT_RUN};
    }
}

void verdict_free(struct verdict *verdict) {
    free(verdict->order);
    free(verdict->cells);
    *verdict = (struct verdict){0};
}

void verdict_add(struct verdict *verdict, size_t input, const struct outcome *outcome) {
    bool detects = finding_detects(outcome->finding);
    verdict->cells[input] = (struct cell){outcome->finding, detects, outcome->error};
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        verdict->is_undefined |= outcome->hazards[hazard].text[0] != '\0';
    }
    if (detects && verdict->status == STATUS_SURVIVED) {
        verdict->status = outcome->finding >= FINDING_FAULT ? STATUS_TRAPPED : STATUS_KILLED;
        verdict->reason = finding_name(outcome->finding);
        verdict->evidence = outcome->evidence;
    }
}

void verdict_trap(struct verdict *verdict, size_t input, enum hazard hazard,
                  const struct incident *evidence) {
    verdict->cells[input].detects = true;
    if (verdict->status == STATUS_SURVIVED) {
        verdict->status = STATUS_TRAPPED;
        verdict->reason = hazard_name(hazard);
        verdict->evidence = *evidence;
        verdict->interpreter_only = true;
    }
}

void verdict_skip(struct verdict *verdict, const char *reason, const char *detail) {
    verdict->status = STATUS_SKIPPED;
    verdict->reason = reason;
    verdict->evidence = (struct incident){0};
    snprintf(verdict->evidence.text, sizeof verdict->evidence.text, "%.199s", detail);
}

bool verdict_ran_out_of_fuel(const struct verdict *verdict) {
    return verdict->status == STATUS_TRAPPED && verdict->reason == finding_name(FINDING_TIMEOUT);
}
