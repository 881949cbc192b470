// What an audit of a caller's own tests needs: which mutants survive, what a varied test's launches
// show of them, and a way to give the findings its remedies.
#include "api/objects.h"
#include "base/die.h"
#include "base/heap.h"
#include "report/repository.h"
#include "result/defect.h"

#include <stdlib.h>

bool tileref_study_survives(const struct tileref_study *study, size_t site) {
    REQUIRE(site < study->table.rows.count);
    const struct row *row = &study->table.rows.items[site];
    return row->is_ours && table_verdict(&study->table, row).status == STATUS_SURVIVED;
}

void tileref_study_remedy(struct tileref_study *study, size_t site,
                          const struct tileref_remedy *remedy) {
    REQUIRE(site < study->table.rows.count && remedy->text);
    struct arena *arena = &study->result.arena;
    struct need *need = &study->table.rows.items[site].record.need;
    need->remedy = arena_string(arena, remedy->text);
    need->is_verified = remedy->is_verified;
    if (remedy->is_requirement) {
        need->kind = need_table[NEED_CONTRACT].name;
    }
    if (remedy->file) {
        const char *file = place_shorten(remedy->file, study->result.root);
        need->place = (struct place){arena_string(arena, file), remedy->line, remedy->column};
    }
}

void tileref_log_open(struct tileref_log *log, const char *site) {
    struct launch_log own = {.spares_device = true};
    snprintf(own.site.text, sizeof own.site.text, "%s", site);
    *log = (struct tileref_log){0};
    memcpy(log->opaque, &own, sizeof own);
}

struct tileref_sighting tileref_log_read(const struct tileref_log *log) {
    struct launch_log own;
    memcpy(&own, log->opaque, sizeof own);
    const struct diagnosis *found = &own.diagnosis;
    const struct harm_instance *harm =
        harm_find(&found->harm, verdict_trapping_harm(found->original_harm.kinds));
    return (struct tileref_sighting){
        .launches = own.launches,
        .may_fail = found->is_unfinished || (own.examined && !found->launches) ||
                    change_exceeds_rounding(&found->change) ||
                    (found->harm.kinds & (1U << HARM_INPUT_CHANGED | 1U << HARM_STRAY_WRITE)),
        .trap = harm ? harm_name(harm->kind) : NULL,
        .original_harms = harm_find(&found->original_harm, verdict_trapping_harm(0)),
    };
}

char *tileref_kernel_vet(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                         struct tileref_error *error) {
    struct tileref_inspector *inspector = tileref_inspector_create(NULL, false);
    uint64_t spent = kernel->inspected_work;
    kernel->inspected_work = 0;
    bool ok = tileref_inspector_try(inspector, kernel, launch,
                                    &(struct tileref_source){.function = "", .file = ""}, error);
    kernel->inspected_work = spent;
    struct buffer lines = {0};
    LIST_EACH (defect, inspector->defects) {
        buffer_format(&lines, "%s %s:%d\n", defect_table[defect->kind].name,
                      defect->place.file ? defect->place.file : "", defect->place.line);
    }
    char *text = ok ? heap_string(buffer_string(&lines)) : NULL;
    buffer_free(&lines);
    tileref_inspector_destroy(inspector);
    return text;
}

char *tileref_repository_root(const char *folder) {
    struct arena arena = {0};
    struct repository repository =
        repository_of(&arena, &(struct run_result){0}, &(struct case_result){.root = folder});
    char *root = heap_string(repository.root);
    arena_free(&arena);
    return root;
}
