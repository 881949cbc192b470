// Launches that are searched for defects.
#include "api/objects.h"
#include "base/heap.h"
#include "report/defects.h"
#include "result/defect.h"

#include <stdlib.h>

struct tileref_inspector *tileref_inspector_create(const char *root, bool is_strict) {
    struct tileref_inspector *inspector = heap_alloc(1, sizeof *inspector);
    inspector->root = arena_string(&inspector->arena, root);
    inspector->is_strict = is_strict;
    return inspector;
}

void tileref_inspector_destroy(struct tileref_inspector *inspector) {
    if (inspector) {
        arena_free(&inspector->arena);
        free(inspector);
    }
}

bool tileref_inspector_run(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_outcome *outcome, struct tileref_error *error) {
    struct error cause = {0};
    struct launch_result result = {0};
    struct inspection inspection = {inspector, source, .kernel = kernel};
    bool ok = launch->device
                  ? error_set(&cause, ERROR_INPUT, "an inspector runs no launch on a device")
                  : launch_run(kernel, launch, (struct launch_options){.inspection = &inspection},
                               &result, &cause);
    free(inspection.lanes.accesses.items);
    return export_error(export_outcome(kernel, ok, &result, outcome), &cause, error);
}

bool tileref_inspector_try(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_error *error) {
    struct error cause = {0};
    struct inspection inspection = {inspector, source, .kernel = kernel};
    bool ok = inspection_try(&inspection, launch, &cause);
    free(inspection.lanes.accesses.items);
    return export_error(ok, &cause, error);
}

struct tileref_summary tileref_inspector_summary(const struct tileref_inspector *inspector,
                                                 bool colour) {
    struct run_result run = {.defects = inspector->defects, .is_strict = inspector->is_strict};
    struct page page = {.colour = colour};
    defects_show(&page, &run);
    struct tileref_summary summary = {heap_string(buffer_string(&page.text)),
                                      !defect_fails_run(&run)};
    buffer_free(&page.text);
    return summary;
}
