// Studies, and what a caller that runs its own tests says of each site.
#include "api/objects.h"
#include "base/die.h"
#include "base/heap.h"

#include <stdlib.h>

struct tileref_study *tileref_study_create(const struct tileref_study_options *options) {
    struct tileref_study *study = heap_alloc(1, sizeof *study);
    function_open_table(study, options, NULL, NULL, &(struct error){0});
    return study;
}

struct tileref_study *tileref_study_open(const struct tileref_study_options *options,
                                         const struct tileref_settings *settings,
                                         const char *other_name, struct tileref_error *error) {
    struct tileref_study *study = heap_alloc(1, sizeof *study);
    struct error cause = {0};
    if (!export_error(function_open_table(study, options, settings, other_name, &cause), &cause,
                      error)) {
        tileref_study_destroy(study);
        return NULL;
    }
    return study;
}

void tileref_study_destroy(struct tileref_study *study) {
    if (study) {
        table_free(&study->table);
        case_result_free(&study->result);
        free(study);
    }
}

bool tileref_study_save_aliases(const struct tileref_study_options *options,
                                struct tileref_error *error) {
    struct error cause = {0};
    return export_error(function_save_aliases(options, &cause), &cause, error);
}

void tileref_study_narrow(struct tileref_study *study) {
    study->table.lacks_inputs = true;
}

void tileref_study_add_tolerance(struct tileref_study *study, size_t test,
                                 const struct tileref_tolerance *tolerance) {
    struct case_result *result = &study->result;
    REQUIRE(test < result->inputs.count && tolerance->text && tolerance->file);
    const char *file = place_shorten(tolerance->file, result->root);
    struct stated_tolerance stated = {
        {arena_string(&result->arena, file), tolerance->line, tolerance->column},
        arena_string(&result->arena, tolerance->text),
        tolerance->rtol,
        tolerance->atol,
    };
    LIST_ADD(&result->arena, result->inputs.items[test].tolerances, stated);
}

size_t tileref_study_site_count(const struct tileref_study *study) {
    return study->table.rows.count;
}

static struct row *row_at(const struct tileref_study *study, size_t site) {
    REQUIRE(site < study->table.rows.count);
    return &study->table.rows.items[site];
}

struct tileref_site tileref_study_site(const struct tileref_study *study, size_t site) {
    const struct row *row = row_at(study, site);
    return (struct tileref_site){row->record.id, row->key.text, row_is_live(row),
                                 (int)row->mutator->rank};
}

bool tileref_study_has_mutant(const struct tileref_study *study, size_t site, size_t kernel) {
    REQUIRE(kernel < study->table.specialisations.count);
    return row_at(study, site)->members[kernel];
}

// The last word on a site stands, so this takes back any earlier one.
static struct observations *reopen(struct tileref_study *study, size_t site) {
    struct observations *seen = &row_at(study, site)->facts.seen;
    REQUIRE(row_is_live(row_at(study, site)));
    if (!seen->cells) {
        observations_start(seen, study->result.inputs.count);
    }
    observations_skip(seen, NULL, NULL);
    seen->finding = FINDING_NOT_RUN;
    return seen;
}

void tileref_study_pass(struct tileref_study *study, size_t site, size_t test) {
    struct observations *seen = &row_at(study, site)->facts.seen;
    REQUIRE(test < study->result.inputs.count);
    observations_add_finding(seen->cells ? seen : reopen(study, site), test, FINDING_ACCEPTED,
                             NULL);
}

void tileref_study_kill(struct tileref_study *study, size_t site, size_t test,
                        enum tileref_ending ending, const char *evidence) {
    static const enum finding findings[] = {FINDING_MISMATCH, FINDING_FAULT, FINDING_ASSERT,
                                            FINDING_TIMEOUT};
    REQUIRE(test < study->result.inputs.count && (size_t)ending < COUNT_OF(findings));
    observations_add_finding(reopen(study, site), test, findings[ending], evidence);
}

void tileref_study_skip(struct tileref_study *study, size_t site, const char *reason,
                        const char *evidence) {
    observations_skip(reopen(study, site), reason, evidence);
}

// The caller does not say which test each launch is from, so harm is put down to the first that
// passed.
void tileref_study_survive(struct tileref_study *study, size_t site,
                           const struct tileref_examination *launches, size_t launch_count) {
    struct observations *seen = reopen(study, site);
    size_t test = 0;
    while (test < study->result.inputs.count && seen->cells[test].finding != FINDING_ACCEPTED) {
        test++;
    }
    observations_finish(seen);
    seen->launches = launch_count;
    seen->diagnosis = (struct diagnosis){0};
    for (const struct tileref_examination *each = launches; each < launches + launch_count;
         each++) {
        REQUIRE((size_t)each->harm <= TILEREF_STRAY_WRITE &&
                (size_t)each->reach <= TILEREF_OUTPUT_CHANGED);
        struct diagnosis found = {(enum survival)each->reach,
                                  .launches = each->reach || each->harm};
        if (each->reach == TILEREF_OUTPUT_CHANGED) {
            found.change =
                (struct change){each->change, each->magnitude, .precision = each->precision};
            snprintf(found.change.output, sizeof found.change.output, "%s", each->output);
        }
        if (each->harm) {
            harm_add(&found.harm, (enum harm)(each->harm - 1), "%s", each->evidence);
        }
        observations_add_diagnosis(seen, test, &found);
    }
    seen->changed_on = SIZE_MAX;
}
