#include "engine/naming.h"

#include <stdlib.h>

static mutant_list copies_of(const struct table *table, const struct row *row) {
    mutant_list copies = {0};
    for (size_t k = row->first; k < table->specialisations.count; k++) {
        for (size_t i = 0; row->members[k] && i < row->members[k]->copies.count; i++) {
            LIST_PUSH(copies, row->members[k]->copies.items[i]);
        }
    }
    return copies;
}

// A copy's id goes by its offer's key and a row by its name, so rows may share an id, which release
// 0.1 gave to them all as one mutant. Each row's first copy with a key gets the ids of the one in
// `firsts`, and rows that share a key are marked as split.
static void share_ids(const struct table *table, mutant_list firsts, const struct map *index_of) {
    struct map holders = {0}; // for each of `firsts`, the mutant of the latest row with its key
    LIST_EACH (row, table->rows) {
        struct mutant *own = row_mutant(row);
        mutant_list copies = copies_of(table, row);
        LIST_EACH (copy, copies) {
            uint64_t index = 0;
            map_find(index_of, (*copy)->source_key.low, &index);
            const struct mutant *first = firsts.items[index];
            struct mutant *holder = map_pointer(&holders, first);
            if (holder == own) {
                continue;
            }
            if (holder) {
                holder->is_split = own->is_split = true;
            }
            map_put_pointer(&holders, first, own);
            (*copy)->source_id = first->source_id;
            (*copy)->source_alias = first->source_alias;
        }
        free(copies.items);
    }
    map_free(&holders);
}

// A copy's id is that of its first specialisation.
static void assign_source_ids(struct table *table) {
    mutant_list copies = {0};
    mutant_list merged = {0};
    struct map index_of = {0};
    LIST_EACH (own, table->specialisations) {
        LIST_EACH (copy, own->mutants.unmerged) {
            if (!map_find(&index_of, copy->source_key.low, NULL)) {
                map_put(&index_of, copy->source_key.low, copies.count);
                LIST_PUSH(copies, copy);
            }
        }
    }
    LIST_EACH (row, table->rows) {
        LIST_PUSH(merged, row_mutant(row));
    }
    source_id_assign(&table->result->arena, &table->function, copies, merged);
    share_ids(table, copies, &index_of);
    map_free(&index_of);
    free(copies.items);
    free(merged.items);
}

// `id` may be NULL. With a name, that takes the place of the id's own.
static void add_id(const struct table *table, name_list *ids, const char *name, const char *id) {
    struct arena *arena = &table->result->arena;
    if (id) {
        LIST_ADD(arena, *ids,
                 name ? arena_format(arena, "%s%s", name, strchr(id, '/'))
                      : arena_string(arena, id));
    }
}

static void add_all(const struct table *table, name_list *ids, name_list more) {
    LIST_EACH (id, more) {
        LIST_ADD(&table->result->arena, *ids, *id);
    }
}

static void name_row_of_case(const struct table *table, struct row *row) {
    const struct mutant *mutant = row_mutant(row);
    row->record.id = arena_string(&table->result->arena, mutant->id);
    add_id(table, &row->record.aliases, NULL, mutant->source_id);
    for (size_t i = 0; mutant->copies.count > 1 && i < mutant->copies.count; i++) {
        add_id(table, &row->copy_ids, NULL, mutant->copies.items[i]->id);
        add_id(table, &row->copy_ids, NULL, mutant->copies.items[i]->source_id);
    }
    add_all(table, &row->record.aliases, row->copy_ids);
}

// The row's only copy; or NULL if it has several, in one specialisation or among them all, or
// shares its id.
static const struct mutant *sole_copy(const struct table *table, const struct row *row) {
    const struct mutant *sole = row_mutant(row)->copies.items[0];
    for (size_t k = row->first; k < table->specialisations.count; k++) {
        const struct mutant *member = row->members[k];
        if (member &&
            (member->copies.count > 1 || (k > row->first && member->copies.items[0]->source_id))) {
            return NULL;
        }
    }
    return sole->source_id && !row_mutant(row)->is_split ? sole : NULL;
}

static void add_source_ids(const struct table *table, name_list *ids, const char *name,
                           const struct mutant *mutant) {
    add_id(table, ids, name, mutant->source_id);
    add_id(table, ids, name, mutant->source_alias);
}

static void name_merged_row(const struct table *table, struct row *row) {
    struct mutant_result *record = &row->record;
    name_list listed = {0};
    name_list unlisted = {0};
    const struct mutant *first = row_mutant(row);
    record->id = first->is_split && first->named_id ? first->named_id : first->source_id;
    for (size_t k = row->first; k < table->specialisations.count; k++) {
        const struct mutant *member = row->members[k];
        const char *name = table->specialisations.items[k].name;
        if (member && member->copies.count > 1) {
            add_id(table, &record->aliases, name, member->id);
        }
        for (size_t i = 0; member && i < member->copies.count; i++) {
            add_source_ids(table, &listed, NULL, member->copies.items[i]);
            add_id(table, &listed, name, member->copies.items[i]->id);
            if (table->other_name) {
                add_source_ids(table, &unlisted, table->other_name, member->copies.items[i]);
            }
        }
    }
    add_all(table, &record->aliases, listed);
    add_all(table, &record->unlisted_ids, unlisted);
    add_all(table, &row->copy_ids, listed);
    add_all(table, &row->copy_ids, unlisted);
}

static void name_single_row(const struct table *table, struct row *row, const struct mutant *sole) {
    struct mutant_result *record = &row->record;
    record->id = sole->source_id;
    add_id(table, &record->aliases, NULL, sole->source_alias);
    if (table->other_name) {
        add_source_ids(table, &record->unlisted_ids, table->other_name, sole);
    }
    for (size_t k = row->first; k < table->specialisations.count; k++) {
        if (row->members[k]) {
            add_id(table, &record->aliases, table->specialisations.items[k].name,
                   row->members[k]->id);
        }
    }
}

static void name_row_of_function(const struct table *table, struct row *row) {
    const struct mutant *sole = sole_copy(table, row);
    if (sole) {
        name_single_row(table, row, sole);
    } else {
        name_merged_row(table, row);
    }
    // Which of these is its id depends on the tests that ran, so it answers to both.
    const char *ids[] = {row_mutant(row)->source_id, row_mutant(row)->named_id};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        add_id(table, &row->record.unlisted_ids, NULL, ids[i] == row->record.id ? NULL : ids[i]);
        if (table->other_name) {
            add_id(table, &row->record.unlisted_ids, table->other_name, ids[i]);
        }
    }
}

void naming_name_rows(struct table *table) {
    if (table->function.name) {
        assign_source_ids(table);
    }
    LIST_EACH (row, table->rows) {
        (table->function.name ? name_row_of_function : name_row_of_case)(table, row);
    }
}
