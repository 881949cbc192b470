#include "engine/table.h"

#include "base/heap.h"
#include "engine/interpretation.h"
#include "engine/naming.h"
#include "engine/places.h"
#include "engine/row_cache.h"
#include "engine/wrap/note.h"
#include "mutate/wording/rewrite.h"

#include <stdlib.h>

enum {
    DIFF_CONTEXT = 1,
    MOST_DIFF_LINES = 200,
};

static void merge_mutants(struct table *table, size_t index, struct map *row_of_key) {
    struct arena *arena = &table->result->arena;
    struct specialisation *own = &table->specialisations.items[index];
    if (own->is_too_large) {
        selection_find_mutants(own->selection, own->subject, &own->mutants);
    } else {
        selection_find_candidates(own->selection, own->subject, &own->mutants);
    }
    LIST_EACH (mutant, own->mutants.mutants) {
        uint64_t at = table->rows.count;
        if (!map_find(row_of_key, mutant->source_key.low, &at)) {
            struct mutant **members =
                ARENA_NEW(arena, struct mutant *, table->specialisations.count);
            LIST_PUSH(table->rows,
                      (struct row){
                          members, index, mutant->mutator, .key = hash_hex(mutant->source_key),
                          .hashes = ARENA_NEW(arena, struct hash, table->specialisations.count)});
            map_put(row_of_key, mutant->source_key.low, at);
        }
        table->rows.items[at].members[index] = mutant;
    }
    LIST_EACH (launch, own->legal->launches) {
        table->result->is_triton |= launch->is_triton;
    }
    if (own->mutants.unpinned > table->result->unpinned) {
        table->result->unpinned = own->mutants.unpinned;
    }
}

static bool is_picked(const struct table *table, const struct row *row) {
    const struct selection *selection = table->specialisations.items[row->first].selection;
    const struct mutant *mutant = row_mutant(row);
    bool is_named = selection->mutants.count == 0;
    LIST_EACH (id, selection->mutants) {
        is_named |= mutant_result_answers_to(&row->record, *id);
    }
    if (!is_named || !selection->changes) {
        return is_named;
    }
    return table->function.name && !source_id_has_line(mutant)
               ? changes_touch_place(selection->changes, table->function.start)
               : changes_touch_mutant(selection->changes, mutant);
}

static void place_waiver(struct table *table, struct waiver *waiver) {
    if (waiver_is_comment(waiver)) {
        return;
    }
    bool is_found = false;
    LIST_EACH (row, table->rows) {
        if (mutant_result_answers_to(&row->record, waiver->mutant)) {
            bool is_of_copy = list_has_name(&row->copy_ids, waiver->mutant);
            row->waiver = is_of_copy && row->waiver ? row->waiver : waiver;
            is_found = true;
        }
    }
    waiver->is_broad = !is_found && waiver_may_be_glob(waiver->mutant);
    waiver->is_missing =
        !is_found && !waiver->is_broad && table->specialisations.count &&
        selection_takes_id(table->specialisations.items[0].selection, waiver->mutant);
}

void table_find(struct table *table, struct mutant_share share) {
    struct map row_of_key = {0};
    for (size_t k = 0; k < table->specialisations.count; k++) {
        merge_mutants(table, k, &row_of_key);
    }
    map_free(&row_of_key);
    naming_name_rows(table);
    LIST_EACH (row, table->rows) {
        row->is_picked = is_picked(table, row);
        row->is_ours = row->is_picked && table->picked++ % share.count == share.index;
    }
    LIST_EACH (waiver, table->waivers) {
        place_waiver(table, waiver);
    }
    for (size_t k = 0; share.index == 0 && k < table->specialisations.count; k++) {
        wrap_add_notes(&table->result->arena, table->specialisations.items[k].legal,
                       !table->function.name, &table->notes);
    }
}

// Whether it would have to run, were it this shard's.
static bool is_standing(const struct row *row) {
    const struct facts *facts = &row->facts;
    bool never_ran = facts->seen.skip && !facts->seen.cells;
    return !facts->invalid && !never_ran &&
           (row->waiver || (!facts->proof && !facts->duplicate_of));
}

bool row_is_live(const struct row *row) {
    return row->is_ours && is_standing(row);
}

void table_release_unless_kept(const struct table *table, struct mutant *mutant) {
    if (!table->keeps_modules) {
        mutant_release(mutant);
    }
}

bool table_skip_if_stopped(const struct table *table, struct row *row) {
    const char *stop = run_options_why_stop(table->options);
    if (stop) {
        observations_skip(&row->facts.seen, stop, NULL);
    }
    return stop;
}

static void word_row(struct row *row) {
    struct arena scratch = {0};
    struct rewrite rewrite = rewrite_find(&scratch, row_mutant(row));
    if (rewrite.before) {
        row->before = heap_string(rewrite.before);
        row->after = heap_string(rewrite.after);
    }
    arena_free(&scratch);
}

void table_interpret(const struct table *table, const struct bench *bench, struct row *row,
                     struct observations *seen) {
    if (!interpretation_judge(bench, row_mutant(row), table->options->full_matrix, seen)) {
        table_skip_if_stopped(table, row);
    }
}

static void build_members(const struct table *table, struct row *row) {
    row->is_unchanged = true;
    for (size_t k = row->first; k < table->specialisations.count && is_standing(row); k++) {
        const struct specialisation *own = &table->specialisations.items[k];
        struct mutant *member = row->members[k];
        struct error error = {0};
        if (!member || table_skip_if_stopped(table, row)) {
            continue;
        }
        if (!mutant_build(member, &error)) {
            row->facts.invalid = heap_string(error.message);
        } else {
            struct hash fingerprint = prover_fingerprint(own->prover, &member->variant);
            row->is_unchanged &= hash_equal(fingerprint, own->fingerprint);
            hash_add_word(&row->fingerprint, k);
            hash_add(&row->fingerprint, fingerprint);
            struct hash hash = row->is_ours ? mutant_hash(member) : (struct hash){0};
            row->hashes[k] = own->hash;
            hash_add(&row->hashes[k], hash);
            if (k == row->first && row->is_ours) {
                row->hash = hash;
                listing_diff(own->listings, member, DIFF_CONTEXT, &row->diff);
                listing_shorten(&row->diff, MOST_DIFF_LINES);
                word_row(row);
            }
            table_release_unless_kept(table, member);
        }
    }
    if (is_standing(row)) {
        row_cache_keep_build(table, row);
    }
}

// Every mutant is built, picked or not, so that all runs and shards agree on which are duplicates.
static void build_row(void *context, size_t index) {
    const struct table *table = context;
    struct row *row = &table->rows.items[index];
    bool has_words = false;
    if (!row_cache_recall_build(table, row, &has_words)) {
        build_members(table, row);
    } else if (row->is_ours && !has_words && !run_options_why_stop(table->options)) {
        word_row(row);
        row_cache_keep_build(table, row);
    }
    if (row->is_unchanged && row_is_live(row)) {
        table_prove(table, row, false);
    }
}

static struct row *keeper_of(const struct table *table, const struct map *keepers,
                             const struct row *row) {
    uint64_t index;
    return map_find(keepers, row->fingerprint.low, &index) ? &table->rows.items[index] : NULL;
}

static bool may_be_duplicate(const struct row *row) {
    return is_standing(row) && !row->is_unchanged;
}

// Of the rows that have one canonical form, the first with the most specific mutator is kept.
static void find_duplicates(struct table *table) {
    struct map keepers = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct row *row = &table->rows.items[i];
        const struct row *keeper = keeper_of(table, &keepers, row);
        if (may_be_duplicate(row) && (!keeper || row->mutator->rank > keeper->mutator->rank)) {
            map_put(&keepers, row->fingerprint.low, i);
        }
    }
    LIST_EACH (row, table->rows) {
        const struct row *keeper = keeper_of(table, &keepers, row);
        if (may_be_duplicate(row) && keeper != row &&
            hash_equal(keeper->fingerprint, row->fingerprint) &&
            row->mutator->rank != MUTATOR_NEVER_DUPLICATE) {
            row->keeper = keeper;
        }
    }
    map_free(&keepers);
}

static void confirm_duplicate(void *context, size_t index) {
    const struct table *table = context;
    struct row *row = &table->rows.items[index];
    if (row->keeper && row->is_ours) {
        table_confirm_duplicate(table, row);
    }
}

static void describe_row(struct table *table, struct row *row) {
    struct arena *arena = &table->result->arena;
    const struct mutant *mutant = row_mutant(row);
    struct mutant_result *record = &row->record;
    record->mutator = row->mutator->name;
    record->class_name = row->mutator->class_name;
    record->description = arena_string(arena, mutant->description);
    record->before = arena_string(arena, row->before);
    record->after = arena_string(arena, row->after);
    record->hash = arena_string(arena, hash_hex(row->hash).text);
    record->diff = arena_string(arena, row->diff.data);
    record->place = table->function.start;
    if (!table->function.name || source_id_has_line(mutant)) {
        const struct listing *listings = table->specialisations.items[row->first].listings;
        places_locate_mutant(table->result, mutant->subject, listing_locate(listings, mutant),
                             record);
    }
    buffer_free(&row->diff);
}

static int by_place(const void *first, const void *second) {
    const struct mutant_result *a = &((const struct row *)first)->record;
    const struct mutant_result *b = &((const struct row *)second)->record;
    int order = place_compare(a->place, b->place);
    return order ? order : a->ordinal < b->ordinal ? -1 : 1;
}

void table_build(struct table *table, const char *skip) {
    LIST_EACH (own, table->specialisations) {
        own->listings = listing_create(own->subject);
        own->hash = ir_module_hash(own->subject->modules.items[0]);
        own->prover = prover_create_without(own->legal, own->contradicted);
        prover_heed(own->prover, table->options->stop);
        own->fingerprint = prover_fingerprint(own->prover, &(struct variant){0});
    }
    size_t ops = 0;
    LIST_EACH (row, table->rows) {
        ops += mutant_ops(row_mutant(row));
    }
    table->keeps_modules = !table->function.name && !table->cache && ops <= TABLE_HELD_OPS;
    row_cache_open(table);
    for (size_t i = 0; skip && i < table->rows.count; i++) {
        observations_skip(&table->rows.items[i].facts.seen, skip, NULL);
    }
    pool_for(table->options->pool, table->rows.count, build_row, table);
    find_duplicates(table);
    pool_for(table->options->pool, table->rows.count, confirm_duplicate, table);
    for (size_t i = 0; i < table->rows.count; i++) {
        describe_row(table, &table->rows.items[i]);
        table->rows.items[i].record.ordinal = i;
    }
    if (table->function.name) {
        LIST_SORT(table->rows, by_place);
    }
}

void table_release_mutants(struct table *table) {
    LIST_EACH (own, table->specialisations) {
        listing_destroy(own->listings, own->subject);
        if (own->prover) {
            prover_destroy(own->prover);
        }
        mutant_set_free(&own->mutants);
        *own = (struct specialisation){0};
    }
}

void table_free(struct table *table) {
    table_release_mutants(table);
    LIST_EACH (row, table->rows) {
        free((char *)row->facts.invalid);
        free(row->before);
        free(row->after);
        free(row->proof);
        free(row->refutation);
        observations_free(&row->facts.seen);
        observations_free(&row->facts.second);
    }
    free(table->rows.items);
    free(table->specialisations.items);
    free(table->waivers.items);
}
