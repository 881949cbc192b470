#include "audit/audit.h"

#include "audit/cover.h"
#include "audit/tolerance.h"
#include "case/run/pipeline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Waived mutants are searched for too, since an input that kills one shows its waiver to be wrong.
static bool build_survivors(const struct case_file *file, const struct run_options *options,
                            struct audit *audit, struct mutant_set *set, struct error *error) {
    selection_find_mutants(&options->selection, file, set);
    size_t kept = 0;
    for (size_t i = 0; i < audit->result.mutants.count; i++) {
        const struct mutant_result *mutant = &audit->result.mutants.items[i];
        if (mutant->status == STATUS_SURVIVED || mutant->status == STATUS_WAIVED) {
            set->mutants.items[kept++] = set->mutants.items[mutant->ordinal];
            struct audit_survivor survivor = {mutant, AUDIT_UNEXPLAINED, mutant->error};
            LIST_ADD(&audit->arena, audit->survivors, survivor);
        }
    }
    set->mutants.count = kept;
    bool ok = true;
    for (size_t i = 0; ok && i < kept; i++) {
        ok = mutant_build(&set->mutants.items[i], &file->subject, error);
    }
    return ok;
}

static bool open_search(struct search *search, const struct case_file *file, struct arena *arena,
                        struct error *error) {
    if (!proposal_open_space(&search->space, arena, file, error)) {
        return false;
    }
    bool ok = bench_open(&search->bench, file, error);
    for (size_t i = 0; ok && i < file->inputs.count; i++) {
        ok = bench_add_input(&search->bench, &file->inputs.items[i], search->tolerance, error);
        if (ok) {
            bench_run_original(&search->bench, i);
        }
    }
    return ok;
}

static bool name_is_taken(const struct case_file *file, const struct audit *audit,
                          const char *name) {
    bool taken = false;
    for (size_t i = 0; i < file->inputs.count; i++) {
        taken |= strcmp(file->inputs.items[i].name, name) == 0;
    }
    for (size_t i = 0; i < audit->inputs.count; i++) {
        taken |= strcmp(audit->inputs.items[i].name, name) == 0;
    }
    return taken;
}

static void adopt(struct audit *audit, const struct search_space *space,
                  const struct candidate *candidate) {
    const char *traits = proposal_traits(space, &candidate->proposal);
    struct audit_input input = {.name = traits};
    for (int number = 2; name_is_taken(space->file, audit, input.name); number++) {
        input.name = arena_format(&audit->arena, "%s-%d", traits, number);
    }
    input.text = proposal_text(space, &candidate->proposal, input.name);
    for (size_t i = 0; i < audit->survivors.count; i++) {
        struct audit_survivor *survivor = &audit->survivors.items[i];
        survivor->error = fmax(survivor->error, candidate->cells[i].error);
        if (candidate->cells[i].detects && survivor->fate != AUDIT_KILLED) {
            survivor->fate = AUDIT_KILLED;
            LIST_ADD(&audit->arena, input.kills, survivor->mutant);
        }
    }
    audit->original_error = fmax(audit->original_error, candidate->original_error);
    LIST_ADD(&audit->arena, audit->inputs, input);
}

static bool find_inputs(const struct case_file *file, struct search *search, size_t tries,
                        struct audit *audit, struct error *error) {
    if (!open_search(search, file, &audit->arena, error)) {
        return false;
    }
    search_explore(search, tries);
    double *errors = ARENA_NEW(&audit->arena, double, audit->survivors.count);
    for (size_t i = 0; i < audit->survivors.count; i++) {
        const struct audit_survivor *survivor = &audit->survivors.items[i];
        errors[i] = survivor->mutant->status == STATUS_WAIVED ? INFINITY : survivor->error;
    }
    candidate_list chosen = cover_choose(
        search, errors, tolerance_floor(file, search->tolerance, audit->original_error));
    for (size_t i = 0; i < chosen.count; i++) {
        adopt(audit, &search->space, &chosen.items[i]);
    }
    audit->tried = search->tried;
    audit->rejected = search->rejected;
    audit->first_rejection = search->first_rejection;
    return true;
}

static double two_digits(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.2g", value);
    return strtod(text, NULL);
}

static void suggest_tolerance(const struct case_file *file, struct tolerance tolerance,
                              struct audit *audit) {
    audit->floor = tolerance_floor(file, tolerance, audit->original_error);
    for (size_t i = 0; audit->floor > 0 && i < audit->survivors.count; i++) {
        struct audit_survivor *survivor = &audit->survivors.items[i];
        if (survivor->fate == AUDIT_UNEXPLAINED && survivor->mutant->status == STATUS_SURVIVED &&
            survivor->error > tolerance_threshold(audit->floor)) {
            survivor->fate = AUDIT_TOLERANCE;
            audit->smallest_error = audit->smallest_error > 0
                                        ? fmin(audit->smallest_error, survivor->error)
                                        : survivor->error;
        }
    }
    if (audit->smallest_error > 0) {
        // The margin covers the rounding to two digits.
        double scale = tolerance_pick(audit->floor, audit->smallest_error / 1.06);
        audit->suggested = (struct tolerance){.rtol = two_digits(scale * tolerance.rtol),
                                              .atol = two_digits(scale * tolerance.atol)};
    }
}

static bool is_only_killer(const struct case_result *result, const bool *is_idle, size_t input) {
    for (size_t m = 0; m < result->mutants.count; m++) {
        const struct mutant_result *mutant = &result->mutants.items[m];
        size_t killers = 0;
        for (size_t i = 0; i < mutant->cells.count; i++) {
            killers += mutant->cells.items[i].detects && !is_idle[i];
        }
        if (killers == 1 && mutant->cells.items[input].detects) {
            return true;
        }
    }
    return false;
}

// From the last input back, so that of two alike the first stays.
static void find_idle_inputs(struct audit *audit) {
    const struct case_result *result = &audit->result;
    bool *is_idle = ARENA_NEW(&audit->arena, bool, result->inputs.count);
    for (size_t i = result->inputs.count; i-- > 0;) {
        is_idle[i] = !is_only_killer(result, is_idle, i);
    }
    for (size_t i = 0; i < result->inputs.count; i++) {
        if (is_idle[i]) {
            LIST_ADD(&audit->arena, audit->idle_inputs, result->inputs.items[i].name);
        }
    }
}

bool audit_case(const struct case_file *file, const struct run_options *options, size_t tries,
                struct audit *audit, struct error *error) {
    struct run_options whole = *options;
    whole.full_matrix = true;
    whole.cache = NULL;
    if (!pipeline_run_case(file, &whole, (struct mutant_share){0, 1}, (struct hash){0},
                           &audit->result, error)) {
        return false;
    }
    audit->stopped = run_options_why_stop(options);
    if (audit->result.baseline != BASELINE_ACCEPTED || audit->stopped) {
        return true;
    }
    for (size_t i = 0; i < audit->result.inputs.count; i++) {
        audit->original_error = fmax(audit->original_error, audit->result.inputs.items[i].error);
    }
    struct mutant_set set = {0};
    struct search search = {
        .options = options,
        .tolerance = options->tolerance ? *options->tolerance : file->tolerance,
    };
    bool ok = build_survivors(file, options, audit, &set, error);
    if (ok && set.mutants.count > 0 && file->reference.kind != CASE_NO_REFERENCE) {
        search.survivors = set.mutants.items;
        search.survivor_count = set.mutants.count;
        ok = find_inputs(file, &search, tries, audit, error);
    }
    suggest_tolerance(file, search.tolerance, audit);
    // A mutant that was left out may need any of the inputs.
    if (!selection_is_narrow(&options->selection)) {
        find_idle_inputs(audit);
    }
    audit->stopped = run_options_why_stop(options);
    bench_close(&search.bench);
    mutant_set_free(&set);
    return ok;
}

void audit_free(struct audit *audit) {
    case_result_free(&audit->result);
    arena_free(&audit->arena);
    *audit = (struct audit){0};
}
