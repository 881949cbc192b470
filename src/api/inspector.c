// Launches that are searched for defects.
#include "api/objects.h"
#include "base/die.h"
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
        map_free(&inspector->samples);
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

size_t tileref_inspector_count(const struct tileref_inspector *inspector) {
    return inspector->defects.count;
}

struct tileref_defect tileref_inspector_defect(const struct tileref_inspector *inspector,
                                               size_t index) {
    REQUIRE(index < inspector->defects.count);
    const struct defect *own = &inspector->defects.items[index];
    return (struct tileref_defect){defect_table[own->kind].name,
                                   own->place.file,
                                   own->place.line,
                                   own->place.column,
                                   own->message,
                                   own->detail,
                                   own->variant,
                                   own->is_doubted,
                                   own->is_sampled};
}

bool tileref_inspector_add(struct tileref_inspector *inspector, const struct tileref_source *source,
                           const struct tileref_defect *defect, struct tileref_error *error) {
    const struct defect_info *info = ARRAY_FIND_NAMED(defect_table, defect->kind);
    if (!info) {
        struct error cause = {0};
        error_set(&cause, ERROR_INPUT, "'%s' is no kind of defect", defect->kind);
        return export_error(false, &cause, error);
    }
    struct place place = defect->file ? (struct place){defect->file, defect->line, defect->column}
                                      : (struct place){source->file, source->line, 1};
    place.file = place_shorten(place.file, inspector->root);
    inspector_add(inspector, source,
                  (struct defect){
                      .kind = (enum defect_kind)(info - defect_table),
                      .place = place,
                      .message = defect->message,
                      .detail = defect->detail,
                      .variant = defect->variant,
                      .is_doubted = defect->is_doubted,
                      .is_sampled = defect->is_sampled,
                  });
    return true;
}

struct tileref_summary tileref_inspector_summary(const struct tileref_inspector *inspector,
                                                 bool colour) {
    struct run_result run = {.defects = inspector->defects,
                             .scrutiny = inspector->scrutiny,
                             .is_strict = inspector->is_strict};
    struct page page = {.colour = colour};
    defects_show(&page, &run);
    const char *scrutiny = defects_scrutiny(&run.arena, &run);
    if (scrutiny) {
        page_write(&page, INK_FAINT, "%s\n", scrutiny);
        page_end_line(&page);
    }
    arena_free(&run.arena);
    struct tileref_summary summary = {heap_string(buffer_string(&page.text)),
                                      !defect_fails_run(&run)};
    buffer_free(&page.text);
    return summary;
}
