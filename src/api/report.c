// Studies as a run, for the usual reports.
#include "api/objects.h"
#include "base/heap.h"
#include "report/assumptions.h"
#include "report/findings.h"
#include "report/folder.h"

#include <tileref/version.h>

static struct run_result gather(struct tileref_study *const *studies, size_t count,
                                const struct tileref_report_options *options) {
    struct run_result run = {
        .backend = options->device ? BACKEND_CUDA : BACKEND_CPU,
        .tool_version = TILEREF_VERSION,
        .tool_hash = "",
        .work_hash = "",
        .narrowed = options->is_partial,
        .interrupted = options->is_interrupted,
        .case_total = count,
        .seconds = options->seconds,
    };
    if (options->device) {
        const struct cuda_description *device = &options->device->gpu.description;
        run.machine = (struct machine){device->gpu, device->arch, device->driver, device->compiler};
    }
    for (size_t i = 0; i < count; i++) {
        table_conclude(&studies[i]->table);
        studies[i]->result.ordinal = i;
        LIST_ADD(&run.arena, run.cases, studies[i]->result);
    }
    return run;
}

bool tileref_report_clear(const char *folder, struct tileref_error *error) {
    struct error cause = {0};
    return export_error(report_clear_folder(folder, (name_list){0}, &cause), &cause, error);
}

bool tileref_report(struct tileref_study *const *studies, size_t count,
                    const struct tileref_report_options *options, struct tileref_summary *summary,
                    struct tileref_error *error) {
    return tileref_report_omitting(studies, count, NULL, 0, options, summary, error);
}

bool tileref_report_omitting(struct tileref_study *const *studies, size_t count,
                             const struct tileref_omission *omissions, size_t omission_count,
                             const struct tileref_report_options *options,
                             struct tileref_summary *summary, struct tileref_error *error) {
    struct run_result run = gather(studies, count, options);
    for (size_t i = 0; i < omission_count; i++) {
        LIST_ADD(
            &run.arena, run.left_out,
            (struct omission){omissions[i].name, omissions[i].cause, .fails = omissions[i].fails});
    }
    struct page page = {.colour = options->colour};
    for (size_t i = 0; i < count; i++) {
        findings_of_case(&page, &run, &run.cases.items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        struct tally tally = tally_case(&run.cases.items[i]);
        page_write(&page, INK_BOLD, "%s", run.cases.items[i].name);
        page_write(&page, INK_PLAIN, ", ");
        findings_counts(&page, &tally);
        page_end_line(&page);
    }
    assumptions_note(&page, &run, "--tileref-pin=");
    findings_summary(&page, &run);
    summary->findings = heap_string(buffer_string(&page.text));
    summary->is_clean = tally_passes(&run, NULL);
    buffer_free(&page.text);

    struct error cause = {0};
    bool ok = report_write_folder(&run, options->folder, (name_list){0}, NULL, &cause);
    // The cases are still the studies'.
    arena_free(&run.arena);
    return export_error(ok, &cause, error);
}
