// What an audit of a caller's own tests needs: which mutants survive, what a varied test's launches
// show of them, and a way to give the findings its remedies.
#include "api/objects.h"
#include "base/die.h"
#include "base/heap.h"
#include "ir/walk.h"
#include "mutate/access.h"
#include "mutate/parameter.h"
#include "report/repository.h"
#include "result/defect.h"

#include <math.h>
#include <stdlib.h>

bool tileref_study_survives(const struct tileref_study *study, size_t site) {
    REQUIRE(site < study->table.rows.count);
    const struct row *row = &study->table.rows.items[site];
    return row->is_ours && table_verdict(&study->table, row).status == STATUS_SURVIVED;
}

bool tileref_study_leans_on_constants(const struct tileref_study *study, size_t site) {
    REQUIRE(site < study->table.rows.count);
    const struct row *row = &study->table.rows.items[site];
    return row->is_ours && row->assumes & ASSUME_CONSTANTS &&
           table_verdict(&study->table, row).status == STATUS_EQUIVALENT;
}

// By its proof, it passes every test.
void tileref_study_revive(struct tileref_study *study, size_t site) {
    REQUIRE(tileref_study_leans_on_constants(study, site));
    struct facts *facts = &study->table.rows.items[site].facts;
    facts->proof = facts->duplicate_of = NULL;
    observations_start(&facts->seen, study->result.inputs.count);
    for (size_t test = 0; test < study->result.inputs.count; test++) {
        observations_add_finding(&facts->seen, test, FINDING_ACCEPTED, NULL);
    }
    observations_finish(&facts->seen);
    facts->seen.diagnosis.survival = SURVIVAL_SAME_OUTPUT;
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

void tileref_kernel_spare_device(struct tileref_kernel *kernel, bool spares) {
    kernel->spares_device = spares;
}

bool tileref_inspector_vet(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_effort *effort, struct tileref_error *error) {
    struct error cause = {0};
    struct inspection inspection = {inspector, source, .kernel = kernel};
    uint64_t spent = kernel->inspected_work;
    kernel->inspected_work = 0;
    bool ok = inspection_try(&inspection, launch, &cause);
    kernel->inspected_work = spent;
    *effort = inspection.effort;
    free(inspection.lanes.accesses.items);
    return export_error(ok, &cause, error);
}

char *tileref_kernel_vet(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                         struct tileref_error *error) {
    struct tileref_inspector *inspector = tileref_inspector_create(NULL, false);
    struct tileref_source source = {.function = "", .file = ""};
    bool ok = tileref_inspector_vet(inspector, kernel, launch, &source, &(struct tileref_effort){0},
                                    error);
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

double tileref_kernel_product_precision(const struct tileref_kernel *kernel) {
    double precision = 0;
    MlirOperation entry = parameter_entry(&kernel->subject, kernel->subject.launches.items);
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_is(op, IR_MMAF) || ir_is(op, IR_MMAF_SCALED)) {
            enum format format = ir_type_of(ir_operand(op, IR_LHS))->format;
            precision = fmax(precision, ldexp(1, -format_table[format].fraction_bits));
        }
    }
    return precision;
}

bool tileref_kernel_quantises(const struct tileref_kernel *kernel) {
    bool does = false;
    MlirOperation entry = parameter_entry(&kernel->subject, kernel->subject.launches.items);
    IR_EACH_NESTED_OP (op, entry) {
        does |= ir_is(op, IR_FTOI) || ir_is(op, IR_FLOOR) || ir_is(op, IR_CEIL) ||
                (ir_is(op, IR_FTOF) && format_bits(ir_type_of(ir_result(op, 0))->format) <= 8);
    }
    return does;
}

char *tileref_kernel_find_store(const struct tileref_kernel *kernel, const char *array, int *line,
                                int *column) {
    const struct subject *subject = &kernel->subject;
    const struct ir_location *location = NULL;
    IR_EACH_NESTED_OP (op, parameter_entry(subject, subject->launches.items)) {
        MlirValue target = access_is_load(op) ? (MlirValue){0} : access_target(op);
        const struct subject_buffer *buffer =
            target.ptr ? access_buffer(subject, subject->launches.items, target) : NULL;
        location = buffer && strcmp(buffer->name, array) == 0 ? ir_location_of(op) : location;
    }
    if (!location) {
        return NULL;
    }
    struct arena arena = {0};
    struct place place = place_of(&arena, subject, location);
    *line = place.line;
    *column = place.column;
    char *file = heap_string(place.file);
    arena_free(&arena);
    return file;
}

char *tileref_repository_root(const char *folder) {
    struct arena arena = {0};
    struct repository repository =
        repository_of(&arena, &(struct run_result){0}, &(struct case_result){.root = folder});
    char *root = heap_string(repository.root);
    arena_free(&arena);
    return root;
}
