// A study is a mutant table, and the result that it fills.
#include "api/objects.h"
#include "base/clock.h"
#include "base/die.h"
#include "base/heap.h"
#include "engine/places.h"
#include "launch/kernel.h"

#include <stdlib.h>

static void shorten(const char **path, const char *root) {
    size_t length = root && *path ? strlen(root) : 0;
    *path += length && strncmp(*path, root, length) == 0 && (*path)[length] == '/' ? length + 1 : 0;
}

static void shorten_paths(struct table *table, const char *root) {
    shorten(&table->result->path, root);
    shorten(&table->function.start.file, root);
    for (size_t i = 0; i < table->result->sources.count; i++) {
        shorten(&table->result->sources.items[i].path, root);
    }
    for (size_t i = 0; i < table->waivers.count; i++) {
        shorten(&table->waivers.items[i].place.file, root);
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        struct mutant_result *record = &table->rows.items[i].record;
        shorten(&record->place.file, root);
        for (size_t k = 0; k < record->callers.count; k++) {
            shorten(&record->callers.items[k].file, root);
        }
    }
}

// A kernel that was never saved gets the name that the plugin would save it under.
static void add_kernels(struct table *table, const struct tileref_study_options *options) {
    for (size_t k = 0; k < options->kernel_count; k++) {
        const struct tileref_kernel *kernel = options->kernels[k];
        const char *name =
            k ? arena_format(&table->result->arena, "%s-%zu", options->name, k + 1) : options->name;
        LIST_PUSH(table->specialisations,
                  (struct specialisation){&kernel->subject, &kernel->selection,
                                          .name = kernel->case_name ? kernel->case_name : name});
    }
}

static void add_waivers(struct table *table, const struct tileref_study_options *options) {
    struct arena *arena = &table->result->arena;
    for (size_t i = 0; i < options->waiver_count; i++) {
        const struct tileref_waiver *waiver = &options->waivers[i];
        bool is_ours = selection_id_is_of(waiver->mutant, options->name);
        for (size_t k = 0; k < table->specialisations.count; k++) {
            is_ours |= selection_id_is_of(waiver->mutant, table->specialisations.items[k].name);
        }
        if (is_ours) {
            struct waiver own = {arena_string(arena, waiver->mutant),
                                 arena_string(arena, waiver->reason),
                                 .place.file = arena_string(arena, options->waiver_file)};
            LIST_PUSH(table->waivers, own);
        }
    }
}

static void prove_row(void *context, size_t index) {
    struct table *table = context;
    struct row *row = &table->rows.items[index];
    if (row_is_live(row) && !run_options_why_stop(table->options)) {
        table_prove(table, row);
    }
}

struct tileref_study *tileref_study_create(const struct tileref_study_options *options) {
    struct tileref_study *study = heap_alloc(1, sizeof *study);
    struct case_result *result = &study->result;
    struct table *table = &study->table;
    double deadline = options->proof_seconds > 0 ? clock_seconds() + options->proof_seconds : 0;
    result->name = arena_string(&result->arena, options->name);
    result->path = arena_string(&result->arena, options->file);
    result->reference = "the tests' assertions";
    for (size_t i = 0; i < options->test_count; i++) {
        struct input_result input = {arena_string(&result->arena, options->tests[i]), "", "", 0};
        LIST_ADD(&result->arena, result->inputs, input);
    }
    study->options.pool = pool_create(options->threads > 1 ? options->threads : 1);
    *table = (struct table){&study->options, result,
                            .function = {result->name, {result->path, options->line, 1}}};
    add_kernels(table, options);
    add_waivers(table, options);
    table_find(table, (struct mutant_share){0, 1});
    table_build(table, NULL);
    study->options.deadline = deadline;
    pool_for(study->options.pool, table->rows.count, prove_row, table);
    pool_destroy(study->options.pool);
    table_conclude(table);
    if (options->kernel_count) {
        places_read_sources(result, &options->kernels[0]->subject);
    }
    table_release_mutants(table);
    shorten_paths(table, options->root);
    return study;
}

void tileref_study_destroy(struct tileref_study *study) {
    if (study) {
        table_free(&study->table);
        case_result_free(&study->result);
        free(study);
    }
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
    seen->examination = (struct examination){0};
    for (const struct tileref_examination *each = launches; each < launches + launch_count;
         each++) {
        REQUIRE((size_t)each->harm <= TILEREF_STRAY_WRITE &&
                (size_t)each->reach <= TILEREF_OUTPUT_CHANGED);
        struct examination found = {(enum survival)each->reach,
                                    .launches = each->reach || each->harm};
        if (each->reach == TILEREF_OUTPUT_CHANGED) {
            found.change =
                (struct change){each->change, each->magnitude, .precision = each->precision};
            snprintf(found.change.output, sizeof found.change.output, "%s", each->output);
        }
        if (each->harm) {
            harm_add(&found.harm, (enum harm)(each->harm - 1), "%s", each->evidence);
        }
        observations_add_examination(seen, test, &found);
    }
}
