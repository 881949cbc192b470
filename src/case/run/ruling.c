#include "case/run/ruling.h"

#include "case/run/diagnosis.h"
#include "case/run/places.h"

static bool backends_disagree(const struct verdict *cpu, const struct verdict *cuda) {
    return cpu->status != STATUS_SKIPPED && cuda->status != STATUS_SKIPPED &&
           status_detects(cpu->status) != status_detects(cuda->status) && !cpu->is_undefined &&
           !cuda->is_undefined;
}

// Where the two differ, the one that did not detect the mutant stands.
static const struct verdict *deciding_verdict(enum backend backend, const struct entrant *entrant) {
    if (backend == BACKEND_BOTH && status_detects(entrant->cuda.status) &&
        !status_detects(entrant->cpu.status)) {
        return &entrant->cpu;
    }
    return backend & BACKEND_CUDA ? &entrant->cuda : &entrant->cpu;
}

static void explain_survivor(struct case_result *result, const struct mutant *mutant,
                             enum survival survival, struct mutant_result *record) {
    double original_error = 0;
    for (size_t i = 0; i < result->inputs.count; i++) {
        double error = result->inputs.items[i].error;
        original_error = error > original_error ? error : original_error;
    }
    record->diagnosis = diagnosis_sentence(&result->arena, survival, record->error);
    record->advice = diagnosis_advice(mutant->mutator, survival, record->error, original_error);
}

static void record_verdict(struct docket *docket, const struct entrant *entrant,
                           struct mutant_result *record) {
    struct case_result *result = docket->result;
    enum backend backend = docket->options->backend;
    const struct verdict *verdict = deciding_verdict(backend, entrant);
    record->status = verdict->status;
    record->reason = verdict->reason;
    record->interpreter_only = verdict->interpreter_only;
    record->off_device = arena_string(&result->arena, entrant->off_device);
    if (verdict->evidence.text[0]) {
        record->evidence = arena_string(&result->arena, verdict->evidence.text);
    }
    for (size_t i = 0; i < result->inputs.count; i++) {
        LIST_ADD(&result->arena, record->cells, verdict->cells[i]);
        if (verdict->cells[i].error > record->error) {
            record->error = verdict->cells[i].error;
        }
    }
    if (verdict->status == STATUS_SURVIVED) {
        explain_survivor(result, entrant->mutant, verdict->survival, record);
    }
    record->cpu_status = backend == BACKEND_BOTH ? entrant->cpu.status : verdict->status;
    record->cuda_status = backend == BACKEND_BOTH ? entrant->cuda.status : verdict->status;
    record->disagrees = backend == BACKEND_BOTH && backends_disagree(&entrant->cpu, &entrant->cuda);
}

static void add_stale_waiver(struct case_result *result, const struct case_waiver *waiver,
                             const char *why) {
    struct remark remark = {
        places_in_case(result, waiver->place),
        arena_string(&result->arena, waiver->mutant),
        arena_format(&result->arena, "the waiver of %s is stale: %s", waiver->mutant, why),
    };
    LIST_ADD(&result->arena, result->stale_waivers, remark);
}

static void waive(enum status *status) {
    *status = *status == STATUS_SURVIVED ? STATUS_WAIVED : *status;
}

static void apply_waiver(struct case_result *result, const struct case_waiver *waiver,
                         struct mutant_result *record) {
    if (status_detects(record->status)) {
        add_stale_waiver(result, waiver,
                         arena_format(&result->arena, "the mutant is %s (%s)",
                                      status_name(record->status), record->reason));
    }
    waive(&record->status);
    waive(&record->cpu_status);
    waive(&record->cuda_status);
    if (record->status == STATUS_WAIVED) {
        record->reason = arena_string(&result->arena, waiver->reason);
        record->advice = NULL;
    }
}

static struct mutant_result record_mutant(struct docket *docket, size_t ordinal) {
    struct arena *arena = &docket->result->arena;
    const struct entrant *entrant = &docket->entrants[ordinal];
    const struct mutant *mutant = entrant->mutant;
    struct mutant_result record = {
        .ordinal = ordinal,
        .id = arena_string(arena, mutant->id),
        .mutator = mutant->mutator->name,
        .class_name = mutant->mutator->class_name,
        .description = arena_string(arena, mutant->description),
        .hash = arena_string(arena, hash_hex(entrant->hash).text),
        .diff = arena_string(arena, entrant->diff.data),
    };
    places_locate_mutant(docket->result, docket->file,
                         listing_locate(docket->listings, docket->file, mutant), &record);
    if (entrant->is_set_aside) {
        record.status = record.cpu_status = record.cuda_status = entrant->aside_status;
        record.reason = arena_string(arena, entrant->aside_reason);
    } else {
        record_verdict(docket, entrant, &record);
    }
    if (entrant->waiver) {
        apply_waiver(docket->result, entrant->waiver, &record);
    }
    return record;
}

static bool has_mutant(const struct docket *docket, const struct case_waiver *waiver) {
    for (size_t i = 0; i < docket->mutants.mutants.count; i++) {
        if (docket->entrants[i].waiver == waiver) {
            return true;
        }
    }
    return false;
}

void ruling_record(struct docket *docket) {
    struct case_result *result = docket->result;
    result->unpinned = docket->mutants.unpinned;
    result->mutant_total = docket->mutants.mutants.count;
    for (size_t i = 0; i < docket->mutants.mutants.count; i++) {
        if (docket->entrants[i].is_ours) {
            struct mutant_result record = record_mutant(docket, i);
            LIST_ADD(&result->arena, result->mutants, record);
        }
    }
    for (size_t i = 0; i < docket->file->waivers.count; i++) {
        const struct case_waiver *waiver = &docket->file->waivers.items[i];
        if (!has_mutant(docket, waiver) &&
            selection_has_mutant(&docket->options->selection, waiver->mutant)) {
            add_stale_waiver(result, waiver, "there is no such mutant");
        }
    }
    case_result_sort_waivers(result);
}
