// Studies as a run, for the usual reports.
#include "api/objects.h"
#include "base/heap.h"
#include "report/assumptions.h"
#include "report/defects.h"
#include "report/findings.h"
#include "report/folder.h"
#include "result/baseline.h"
#include "result/waivers.h"

#include <tileref/version.h>

static const struct tileref_settings no_settings;

static struct run_result gather(struct tileref_study *const *studies, size_t count,
                                const struct tileref_settings *settings,
                                const struct tileref_report_options *options) {
    struct run_result run = {
        .backend = options->device ? BACKEND_CUDA : BACKEND_CPU,
        .tool_version = TILEREF_VERSION,
        .tool_hash = "",
        .working_folder = settings->working_folder,
        .command = settings->command,
        .narrowed = options->is_partial || selection_picks(&settings->selection),
        .never_launched = settings->never_launched,
        .interrupted = options->is_interrupted,
        .shard = settings->shard.index,
        .shard_count = settings->shard.count,
        .seconds = options->seconds,
    };
    if (options->device) {
        const struct cuda_description *device = &options->device->gpu.description;
        run.machine = (struct machine){device->gpu, device->arch, device->driver, device->compiler};
    }
    if (settings->selection.changes && count) {
        run.since = changes_commit(settings->selection.changes);
    }
    struct hash work = settings->work;
    hash_add_word(&work, run.narrowed);
    for (size_t i = 0; i < count; i++) {
        struct tileref_study *study = studies[i];
        hash_add(&work, study->work);
        if (study->why_unpicked) {
            LIST_ADD(&run.arena, run.left_out,
                     (struct omission){study->result.name, study->why_unpicked, .is_case = true});
        } else {
            table_conclude(&study->table);
            study->result.ordinal = run.case_total++;
            LIST_ADD(&run.arena, run.cases, study->result);
        }
    }
    run.work_hash = arena_string(&run.arena, hash_hex(work).text);
    return run;
}

// A study's name may say more than its function's, to tell it from a namesake.
static void add_defects(struct run_result *run, const struct tileref_inspector *inspector,
                        struct tileref_study *const *studies, size_t count) {
    run->is_strict = inspector->is_strict;
    run->scrutiny = inspector->scrutiny;
    for (size_t i = 0; i < inspector->defects.count; i++) {
        struct defect defect = inspector->defects.items[i];
        for (size_t s = 0; s < count; s++) {
            if (place_compare(studies[s]->table.function.start, inspector->functions.items[i]) ==
                0) {
                defect.case_name = studies[s]->result.name;
            }
        }
        LIST_ADD(&run->arena, run->defects, defect);
    }
}

// Only a run of all the tests knows that none of them launches a waiver's kernel.
static void add_waivers_of_no_kernel(struct run_result *run, struct tileref_study *const *studies,
                                     size_t count, const struct tileref_settings *settings) {
    LIST_EACH (waiver, settings->waivers) {
        bool is_stale = count && !run->narrowed && !run->interrupted;
        for (size_t i = 0; i < count; i++) {
            const struct table *table = &studies[i]->table;
            is_stale &= !table->lacks_inputs && !LIST_FIND_NAMED(table->waivers, waiver->mutant);
        }
        if (is_stale) {
            const char *file = place_shorten(waiver->place.file, studies[0]->result.root);
            const char *cause = arena_format(
                &run->arena, "its waiver at %s%s%.0d is stale: no test launches such a kernel",
                file, waiver->place.line ? ":" : "", waiver->place.line);
            LIST_ADD(&run->arena, run->left_out,
                     (struct omission){waiver->mutant, cause, .fails = true});
        }
    }
}

bool tileref_report_clear(const char *folder, const struct tileref_settings *settings,
                          struct tileref_error *error) {
    struct error cause = {0};
    settings = settings ? settings : &no_settings;
    return export_error(report_clear_folder(folder, settings->inputs, &cause), &cause, error);
}

bool tileref_report(struct tileref_study *const *studies, size_t count,
                    const struct tileref_report_options *options, struct tileref_summary *summary,
                    struct tileref_error *error) {
    return tileref_report_omitting(studies, count, NULL, 0, NULL, NULL, options, summary, error);
}

bool tileref_report_omitting(struct tileref_study *const *studies, size_t count,
                             const struct tileref_omission *omissions, size_t omission_count,
                             const struct tileref_settings *settings,
                             const struct tileref_inspector *inspector,
                             const struct tileref_report_options *options,
                             struct tileref_summary *summary, struct tileref_error *error) {
    settings = settings ? settings : &no_settings;
    struct run_result run = gather(studies, count, settings, options);
    if (inspector) {
        add_defects(&run, inspector, studies, count);
    }
    for (size_t i = 0; i < omission_count; i++) {
        LIST_ADD(
            &run.arena, run.left_out,
            (struct omission){omissions[i].name, omissions[i].cause, .fails = omissions[i].fails});
    }
    add_waivers_of_no_kernel(&run, studies, count, settings);
    waivers_settle(&run);
    baseline_apply(settings->baseline, &run);
    struct page page = {.colour = options->colour, .is_verbose = settings->is_verbose};
    defects_show(&page, &run);
    for (size_t i = 0; i < run.cases.count; i++) {
        findings_of_case(&page, &run, &run.cases.items[i]);
    }
    for (size_t i = 0; i < run.cases.count; i++) {
        struct tally tally = tally_case(&run.cases.items[i]);
        page_write(&page, INK_BOLD, "%s", run.cases.items[i].name);
        page_write(&page, INK_PLAIN, ", ");
        findings_counts(&page, &tally);
        page_end_line(&page);
    }
    assumptions_note(&page, &run, "--tileref-pin=");
    findings_summary(&page, &run);
    summary->findings = heap_string(buffer_string(&page.text));
    summary->is_clean = tally_passes(&run, settings->min_score);
    buffer_free(&page.text);

    struct error cause = {0};
    bool ok = report_write_folder(&run, options->folder, settings->inputs, NULL, &cause);
    // The cases are still the studies'.
    arena_free(&run.arena);
    return export_error(ok, &cause, error);
}
