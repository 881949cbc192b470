// From a table's facts to its result.
#include "engine/survivor.h"
#include "engine/table.h"
#include "result/assumes.h"
#include "result/defect.h"

#include <math.h>

void table_add_original_harm(struct table *table, size_t input, enum harm kind,
                             const char *evidence, struct place place) {
    struct case_result *result = table->result;
    const char *name = result->inputs.items[input].name;
    struct arena scratch = {0};
    struct defect defect = {
        .case_name = result->name, .place = place, .input = name, .is_test = table->function.name};
    if (harm_as_defect(&scratch, kind, evidence, &defect)) {
        defect_add(&result->arena, &result->defects, defect);
    }
    arena_free(&scratch);
    if (!(table->policy.original_harm & 1U << kind)) {
        table->policy.original_harm |= 1U << kind;
        const char *text = arena_format(&result->arena, "%s in the original on input '%s': %s",
                                        harm_name(kind), name, evidence);
        LIST_ADD(&result->arena, result->warnings, (struct remark){place, name, text});
    }
}

// A launch's domain holds nothing but the bounds of its sizes, and the contract.
static void name_assumptions(const struct table *table, unsigned assumes, name_list *names) {
    bool is_case = !table->function.name;
    const char *const all[] = {
        !(assumes & ASSUME_NO_NAN) ? NULL
        : assumes & ASSUME_FINITE  ? ASSUMES_FINITE
                                   : ASSUMES_NO_NAN,
        assumes & ASSUME_ANY_ZERO ? ASSUMES_ANY_ZERO : NULL,
        is_case && assumes & (ASSUME_DOMAIN | ASSUME_REQUIRED) ? "the case's domain" : NULL,
        !is_case && assumes & ASSUME_DOMAIN ? "sizes from 1 to 2^24" : NULL,
        !is_case && assumes & ASSUME_REQUIRED ? "the contract" : NULL,
        assumes & ASSUME_APART ? "arrays that do not overlap" : NULL,
        assumes & ASSUME_SATURATION ? "casts to 8-bit floats that saturate" : NULL,
        assumes & ASSUME_BOUNDED ? "sin, cos and tanh within [-1, 1]" : NULL,
        !(assumes & ASSUME_CONSTANTS) ? NULL
        : table->result->is_triton    ? "the tests' tl.constexpr values"
                                      : "the tests' ct.Constant values",
    };
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]) {
            LIST_ADD(&table->result->arena, *names, all[i]);
        }
    }
}

static struct mutant_result record_verdict(struct table *table, const struct row *row,
                                           const struct verdict *verdict) {
    struct case_result *result = table->result;
    struct mutant_result record = row->record;
    record.status = verdict->status;
    record.reason = arena_string(&result->arena, verdict->reason);
    record.evidence = arena_string(&result->arena, verdict->evidence);
    record.interpreter_only = verdict->interpreter_only;
    record.off_device = arena_string(&result->arena, verdict->off_device);
    record.cpu_status = verdict->cpu_status;
    record.cuda_status = verdict->cuda_status;
    record.disagrees = verdict->disagrees;
    if (record.status == STATUS_EQUIVALENT) {
        name_assumptions(table, row->assumes, &record.assumes);
    }
    for (size_t i = 0; verdict->basis && i < result->inputs.count; i++) {
        struct cell cell = verdict_cell(verdict->basis, i, table->policy.original_harm);
        LIST_ADD(&result->arena, record.cells, cell);
        record.error = fmax(record.error, cell.error);
    }
    if (verdict->basis && (record.status == STATUS_SURVIVED || record.status == STATUS_WAIVED)) {
        survivor_explain(result, row->mutator, verdict->basis, &record);
        if (record.status == STATUS_SURVIVED) {
            needs_settle(result, &row->guess, verdict->basis, &record);
        } else {
            record.advice = NULL;
        }
    }
    return record;
}

static void remark_on_waiver(struct case_result *result, const struct waiver *waiver,
                             enum waiver_state state, const char *why) {
    remark_list *list = state == WAIVER_STALE ? &result->stale_waivers : &result->notes;
    const char *text = arena_format(&result->arena, "the waiver of %s is %s: %s", waiver->mutant,
                                    state == WAIVER_STALE ? "stale" : "not needed", why);
    LIST_ADD(&result->arena, *list, (struct remark){waiver->place, waiver->mutant, text});
}

static void credit_poison(struct case_result *result, struct mutant_result *record) {
    record->evidence = arena_format(&result->arena, "only with poison in `empty` arrays: %s",
                                    record->evidence ? record->evidence : record->reason);
    const char *text = arena_format(
        &result->arena,
        "%s is %s only by the poison (NaN, or 91 in integers) that the plugin puts in `empty` "
        "arrays: the tests pass with it where those hold zeros, so fill the outputs in a test",
        record->id, status_name(record->status));
    LIST_ADD(&result->arena, result->notes, (struct remark){record->place, record->id, text});
}

static bool covers(const struct waiver *waiver, const struct mutant_result *record) {
    bool found = waiver->is_broad && waiver_covers(waiver, record->id, record->place);
    const name_list *lists[] = {&record->aliases, &record->unlisted_ids};
    for (size_t i = 0; waiver->is_broad && i < COUNT_OF(lists); i++) {
        LIST_EACH (id, *lists[i]) {
            found = found || waiver_covers(waiver, *id, record->place);
        }
    }
    return found;
}

// A mutant that was skipped might have survived. Which run may call the waiver stale is for
// waivers_settle to say, once every case and shard has had its word.
static void weigh_broad_waiver(struct table *table, const struct waiver *waiver) {
    struct case_result *result = table->result;
    bool is_needed = table->lacks_inputs || waiver_is_of_opt_in(waiver);
    bool is_home = selection_id_is_of(waiver->mutant, result->name);
    LIST_EACH (record, result->mutants) {
        bool may_survive = record->status == STATUS_WAIVED || record->status == STATUS_SKIPPED;
        is_needed = is_needed || (may_survive && covers(waiver, record));
    }
    LIST_EACH (row, table->rows) {
        is_home = is_home || covers(waiver, &row->record);
    }
    struct hash identity = waiver_identity(waiver, table->function.name ? "" : result->name);
    const char *text = arena_format(
        &result->arena, "the waiver of %s is stale: it matches no survivor", waiver->mutant);
    struct broad_waiver weighed = {{waiver->place, waiver->mutant, text},
                                   arena_string(&result->arena, hash_hex(identity).text),
                                   is_needed,
                                   is_home};
    LIST_ADD(&result->arena, result->broad_waivers, weighed);
}

struct verdict table_verdict(const struct table *table, const struct row *row) {
    struct verdict verdict = row_verdict(table, row);
    LIST_EACH (waiver, table->waivers) {
        verdict = covers(waiver, &row->record) ? verdict_cover(verdict, waiver->reason) : verdict;
    }
    return verdict;
}

// Rows that were once one mutant share its waiver. One that is not judged here may need it.
static bool is_needed_by_another(const struct table *table, const struct row *row) {
    bool is_needed = false;
    LIST_EACH (other, table->rows) {
        is_needed |= other->waiver == row->waiver && !other->is_ours;
        if (other->waiver == row->waiver && other->is_ours) {
            struct verdict verdict = table_verdict(table, other);
            is_needed |= verdict.status == STATUS_WAIVED && verdict.waiver == WAIVER_HOLDS;
        }
    }
    return is_needed;
}

static void conclude_row(struct table *table, const struct row *row, size_t ordinal) {
    struct case_result *result = table->result;
    struct verdict verdict = table_verdict(table, row);
    struct mutant_result record = record_verdict(table, row, &verdict);
    record.ordinal = ordinal;
    bool is_detected = status_detects(record.status);
    if (is_detected && row->facts.seen.needed_poison) {
        credit_poison(result, &record);
    }
    LIST_ADD(&result->arena, result->mutants, record);
    if (row->refutation) {
        const char *text = arena_string(&result->arena, row->refutation);
        LIST_ADD(&result->arena, result->notes, (struct remark){record.place, record.id, text});
    }
    // The tests may well be blind to the one copy that the waiver spoke of.
    if (verdict.waiver == WAIVER_STALE && list_has_name(&row->copy_ids, row->waiver->mutant)) {
        verdict.waiver = WAIVER_UNNEEDED;
    }
    if (verdict.waiver != WAIVER_HOLDS && (is_detected || !table->lacks_inputs) &&
        !is_needed_by_another(table, row)) {
        remark_on_waiver(result, row->waiver, verdict.waiver,
                         arena_format(&result->arena, "the mutant is %s (%s)",
                                      status_name(is_detected ? record.status : STATUS_EQUIVALENT),
                                      is_detected ? record.reason : row->facts.proof));
    }
}

void table_conclude(struct table *table) {
    struct case_result *result = table->result;
    needs_guess(table);
    result->mutant_total = result->broad_waivers.count = 0;
    result->mutants.count = result->stale_waivers.count = result->notes.count = 0;
    LIST_EACH (note, table->notes) {
        LIST_ADD(&result->arena, result->notes, *note);
    }
    LIST_EACH (row, table->rows) {
        if (row->is_ours) {
            conclude_row(table, row, result->mutant_total);
        }
        result->mutant_total += row->is_picked;
    }
    LIST_EACH (waiver, table->waivers) {
        if (waiver->is_missing && !table->lacks_inputs) {
            remark_on_waiver(result, waiver, WAIVER_STALE, "there is no such mutant");
        } else if (waiver->is_broad) {
            weigh_broad_waiver(table, waiver);
        }
    }
    case_result_sort_waivers(result);
}
