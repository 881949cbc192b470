// An audit runs the case as it stands, searches for inputs that show a defect or kill a survivor
// (search.c), and keeps a few of those (witness.c, cover.c). For the survivors that are left, it
// suggests a tighter tolerance (tolerance.c).
#include "audit/audit.h"

#include "audit/cover.h"
#include "audit/tolerance.h"
#include "case/run/pipeline.h"
#include "result/defect.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Waived mutants are searched for too, since an input that kills one shows its waiver to be wrong.
static bool build_survivors(const struct case_file *file, const struct run_options *options,
                            struct audit *audit, struct mutant_set *set, struct error *error) {
    selection_find_mutants(&options->selection, &file->subject, set);
    size_t kept = 0;
    LIST_EACH (mutant, audit->result.mutants) {
        if (mutant->status == STATUS_SURVIVED || mutant->status == STATUS_WAIVED) {
            set->mutants.items[kept++] = set->mutants.items[mutant->ordinal];
            struct audit_survivor survivor = {mutant, AUDIT_UNEXPLAINED, mutant->error};
            LIST_ADD(&audit->arena, audit->survivors, survivor);
        }
    }
    set->mutants.count = kept;
    bool ok = true;
    for (size_t i = 0; ok && i < kept && !stop_is_set(options->stop); i++) {
        ok = mutant_build(&set->mutants.items[i], error);
    }
    return ok;
}

static bool open_bench(struct search *search, const struct case_file *file, struct error *error) {
    bool ok = bench_open(&search->bench, &file->subject, error);
    search->bench.work = search->options->work;
    search->bench.stop = search->options->stop;
    for (size_t i = 0; ok && i < file->inputs.count; i++) {
        ok = trials_add(&search->bench, file, &file->inputs.items[i], search->tolerance, error);
        if (ok) {
            bench_run_original(&search->bench, i);
        }
    }
    return ok;
}

static bool is_taken(const struct audit *audit, const char *name) {
    bool is = LIST_FIND_NAMED(audit->file->inputs, name) || LIST_FIND_NAMED(audit->inputs, name);
    LIST_EACH (each, audit->defects) {
        is |= each->input.name && strcmp(each->input.name, name) == 0;
    }
    return is;
}

// With a name that no other input has.
static struct case_input new_input(struct audit *audit, const struct search_space *space,
                                   const struct proposal *proposal) {
    struct case_input input = proposal_input(space, proposal, &audit->arena);
    const char *stem = input.name;
    for (int number = 2; is_taken(audit, input.name); number++) {
        input.name = arena_format(&audit->arena, "%s-%d", stem, number);
    }
    return input;
}

// Those of the case's own inputs follow, unless the search has shown them too.
static void list_defects(struct audit *audit, const struct search *search) {
    defect_list found = {0};
    LIST_EACH (witness, search->witnesses) {
        struct audit_defect shown = {witness->defect,
                                     new_input(audit, &search->space, &witness->proposal)};
        LIST_ADD(&audit->arena, audit->defects, shown);
        LIST_ADD(&audit->arena, found, witness->defect);
    }
    LIST_EACH (own, audit->result.defects) {
        if (!defect_is_listed(&found, own->kind, own->place)) {
            LIST_ADD(&audit->arena, audit->defects, (struct audit_defect){.defect = *own});
        }
    }
}

static void adopt(struct audit *audit, const struct search_space *space,
                  const struct candidate *candidate) {
    struct audit_input added = {new_input(audit, space, &candidate->proposal),
                                .is_unreduced = candidate->is_unreduced};
    for (size_t i = 0; i < audit->survivors.count; i++) {
        struct audit_survivor *survivor = &audit->survivors.items[i];
        survivor->error = fmax(survivor->error, candidate->cells[i].error);
        if (candidate->cells[i].detects && survivor->remedy != AUDIT_KILLED) {
            survivor->remedy = AUDIT_KILLED;
            LIST_ADD(&audit->arena, added.kills, survivor->mutant);
        }
    }
    audit->original_error = fmax(audit->original_error, candidate->original_error);
    LIST_ADD(&audit->arena, audit->inputs, added);
}

static void find_inputs(struct search *search, size_t tries, struct audit *audit) {
    search->space = proposal_space(&audit->arena, audit->file);
    search_explore(search, tries);
    double *errors = ARENA_NEW(&audit->arena, double, audit->survivors.count);
    for (size_t i = 0; i < audit->survivors.count; i++) {
        const struct audit_survivor *survivor = &audit->survivors.items[i];
        // No tolerance is sought for a waived mutant, so its error counts as large enough already.
        errors[i] = survivor->mutant->status == STATUS_WAIVED ? INFINITY : survivor->error;
    }
    double floor = tolerance_floor(&audit->result, search->tolerance, audit->original_error);
    candidate_list chosen = cover_choose(search, errors, floor);
    LIST_EACH (candidate, chosen) {
        adopt(audit, &search->space, candidate);
    }
    search_reduce_witnesses(search);
    audit->counts = search->counts;
}

static double two_digits(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.2g", value);
    return strtod(text, NULL);
}

static void suggest_tolerance(struct tolerance tolerance, struct audit *audit) {
    audit->floor = tolerance_floor(&audit->result, tolerance, audit->original_error);
    LIST_EACH (survivor, audit->survivors) {
        if (audit->floor > 0 && survivor->remedy == AUDIT_UNEXPLAINED &&
            survivor->mutant->status == STATUS_SURVIVED &&
            survivor->error > tolerance_threshold(audit->floor)) {
            survivor->remedy = AUDIT_TOLERANCE;
            audit->smallest_error = audit->smallest_error > 0
                                        ? fmin(audit->smallest_error, survivor->error)
                                        : survivor->error;
        }
    }
    if (audit->smallest_error > 0) {
        // Rounding to two digits may add 5%, which must not let the nearest survivor pass.
        double scale = tolerance_pick(audit->floor, audit->smallest_error / 1.06);
        audit->suggested = (struct tolerance){.rtol = two_digits(scale * tolerance.rtol),
                                              .atol = two_digits(scale * tolerance.atol),
                                              .backward = two_digits(scale * tolerance.backward)};
        audit->least_atol_factor = tolerance.least_atol ? scale : 0;
    }
}

static const char *remedy_of(struct audit *audit, const struct audit_survivor *survivor) {
    LIST_EACH (added, audit->inputs) {
        LIST_EACH (killed, added->kills) {
            if (*killed == survivor->mutant) {
                return arena_format(&audit->arena, "add the input '%s'", added->input.name);
            }
        }
    }
    if (survivor->remedy == AUDIT_TOLERANCE) {
        return arena_format(&audit->arena, "%sset rtol to %g and atol to %g",
                            audit->inputs.count ? "add the new inputs, and " : "",
                            audit->suggested.rtol, audit->suggested.atol);
    }
    return audit->counts.tried ? "no input that was tried helps: give more --tries, or a waiver"
                               : NULL;
}

// The findings then group survivors by what kills them. Each new input was run, but the tolerance
// is only worked out from errors.
static void record_remedies(struct audit *audit) {
    struct mutant_result *mutants = audit->result.mutants.items;
    LIST_EACH (survivor, audit->survivors) {
        struct need *need = &mutants[survivor->mutant - mutants].need;
        need->remedy = remedy_of(audit, survivor);
        need->is_verified = survivor->remedy == AUDIT_KILLED;
    }
}

static bool is_only_killer(const struct case_result *result, const bool *is_idle, size_t input) {
    LIST_EACH (mutant, result->mutants) {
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

// Goes from the last input to the first, so that of two that kill the same mutants the first stays.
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
    audit->file = file;
    struct run_options whole = *options;
    whole.full_matrix = true;
    whole.cache = NULL;
    if (!pipeline_run_case(file, &whole, (struct mutant_share){0, 1}, (struct hash){0},
                           &audit->result, error)) {
        return false;
    }
    audit->stopped = run_options_why_stop(options);
    if (audit->result.original != ORIGINAL_ACCEPTED || audit->stopped) {
        list_defects(audit, &(struct search){0});
        return true;
    }
    audit->original_error = case_result_original_error(&audit->result);
    struct mutant_set set = {0};
    struct search search = {
        .options = options,
        .tolerance = options->tolerance ? *options->tolerance : file->tolerance,
    };
    bool ok = build_survivors(file, options, audit, &set, error);
    if (ok && file->reference.kind != CASE_NO_REFERENCE) {
        search.survivors = set.mutants.items;
        search.survivor_count = set.mutants.count;
        ok = open_bench(&search, file, error);
        if (ok) {
            find_inputs(&search, tries, audit);
        }
        ok = ok || error->kind == ERROR_INTERRUPTED;
    }
    list_defects(audit, &search);
    suggest_tolerance(search.tolerance, audit);
    record_remedies(audit);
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
