#include "case/run/pipeline.h"

#include "base/clock.h"
#include "case/run/originals.h"
#include "case/run/verdict_cache.h"
#include "engine/judge.h"
#include "engine/places.h"

enum {
    MOST_MUTANT_OPS = 1 << 25, // in all the mutants of a case, which are held at once
};

static bool describe_case(const struct case_file *file, struct case_result *result,
                          struct error *error) {
    struct arena *arena = &result->arena;
    result->name = arena_string(arena, file->subject.name);
    result->path = arena_string(arena, file->subject.path);
    result->reference = arena_string(arena, file->reference.name);
    if (!case_check_reference(file, error)) {
        return false;
    }
    for (size_t i = 0; i < file->dependencies.count; i++) {
        struct hash hash;
        if (!case_hash_dependency(file, i, &hash, error)) {
            return false;
        }
        struct hashed_file hashed = {arena_string(arena, file->dependencies.items[i]),
                                     arena_string(arena, hash_hex(hash).text)};
        LIST_ADD(arena, result->files, hashed);
    }
    return true;
}

static bool find_mutants(struct case_state *state, struct mutant_share share, struct error *error) {
    const struct case_file *file = state->file;
    const struct selection *selection = &state->options->selection;
    struct table *table = &state->table;
    // Mutants that are named are picked out only after the search.
    size_t most_ops = selection->mutants.count ? 0 : MOST_MUTANT_OPS;
    LIST_PUSH(table->specialisations,
              (struct specialisation){&file->subject, selection, file->subject.name, &state->bench,
                                      &file->subject, .mutants.most_ops = most_ops});
    for (size_t i = 0; i < file->waivers.count; i++) {
        const struct case_waiver *own = &file->waivers.items[i];
        struct waiver waiver = {arena_string(&state->result->arena, own->mutant), own->reason,
                                .place = {state->result->path, own->place.line, own->place.column}};
        LIST_PUSH(table->waivers, waiver);
    }
    table_find(table, share);
    size_t ops = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        size_t module = row_mutant(&table->rows.items[i])->variant.module_index;
        ops += (size_t)file->subject.modules.items[module]->origin_count;
    }
    return ops <= MOST_MUTANT_OPS ||
           error_at(
               error, file->subject.path, 0, 0,
               "its mutants together are past the limit of %d ops; narrow the run with --mutator",
               MOST_MUTANT_OPS);
}

static bool judge_case(struct case_state *state, struct mutant_share share, struct error *error) {
    if (!originals_judge(state, error)) {
        return false;
    }
    enum original_status original = state->result->original;
    if (original == ORIGINAL_REJECTED || original == ORIGINAL_UNSUPPORTED) {
        return true;
    }
    if (!find_mutants(state, share, error)) {
        return false;
    }
    table_build(&state->table, original == ORIGINAL_SKIPPED ? "machine" : NULL);
    if (!judge_table(&state->table, &state->bench, error)) {
        return false;
    }
    table_conclude(&state->table);
    return true;
}

bool pipeline_run_case(const struct case_file *file, const struct run_options *options,
                       struct mutant_share share, struct hash tool, struct case_result *result,
                       struct error *error) {
    double start = clock_seconds();
    struct case_state state = {file, options, result, .table = {options, .result = result}};
    bool ok = describe_case(file, result, error) && originals_prepare(&state, error);
    if (ok) {
        struct hash key = verdict_cache_key(result, options, share, tool);
        if (!verdict_cache_recall(options, key, result)) {
            ok = judge_case(&state, share, error);
            result->seconds = clock_seconds() - start;
            if (ok) {
                verdict_cache_remember(options, key, result);
            }
        }
        places_read_sources(result, &file->subject);
    }
    table_free(&state.table);
    bench_close(&state.bench);
    return ok;
}
