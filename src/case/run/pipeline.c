#include "case/run/pipeline.h"

#include "base/clock.h"
#include "case/run/originals.h"
#include "case/run/selection.h"
#include "case/run/verdict_cache.h"
#include "engine/judge.h"
#include "engine/places.h"
#include "mutate/wording/sources.h"

enum {
    MOST_MUTANT_OPS = 1 << 25, // in all the mutants of a case, which take minutes to build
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

static void add_waivers(struct case_state *state) {
    struct arena *arena = &state->result->arena;
    LIST_EACH (own, state->file->waivers) {
        struct waiver waiver = *own;
        waiver.mutant = arena_string(arena, own->mutant);
        waiver.place.file = arena_string(arena, own->place.file);
        LIST_PUSH(state->table.waivers, waiver);
    }
}

static bool is_within_limit(const struct mutant_set *set) {
    size_t ops = 0;
    LIST_EACH (mutant, set->mutants) {
        ops += mutant_ops(mutant);
    }
    return ops <= MOST_MUTANT_OPS;
}

// A case that is past the limit has no whole run to agree with, but a few of its mutants can run.
static bool is_too_large_to_pick_from(const struct selection *selection,
                                      const struct subject *subject) {
    struct mutant_set set = {0};
    if (selection_picks(selection)) {
        selection_find_candidates(selection, subject, &set);
    }
    bool is_too_large = !is_within_limit(&set);
    mutant_set_free(&set);
    return is_too_large;
}

static bool find_mutants(struct case_state *state, struct mutant_share share, struct error *error) {
    const struct subject *subject = &state->file->subject;
    const struct selection *selection = &state->options->selection;
    struct table *table = &state->table;
    bool is_too_large = is_too_large_to_pick_from(selection, subject);
    LIST_PUSH(table->specialisations,
              (struct specialisation){subject, selection, subject->name, &state->bench, subject,
                                      .is_too_large = is_too_large});
    table_find(table, share);
    return state->options->deadline > 0 ||
           is_within_limit(&table->specialisations.items[0].mutants) ||
           error_at(error, subject->path, 0, 0,
                    "its mutants together are past the limit of %d ops; narrow the run with "
                    "--mutator, or give it a --budget",
                    MOST_MUTANT_OPS);
}

static bool judge_case(struct case_state *state, struct mutant_share share, struct error *error) {
    if (!originals_judge(state, error)) {
        return false;
    }
    enum original_status original = state->result->original;
    add_waivers(state);
    if (original == ORIGINAL_REJECTED || original == ORIGINAL_UNSUPPORTED) {
        // No mutant is judged, so a comment that other cases share may yet be needed here.
        state->table.lacks_inputs = true;
        table_conclude(&state->table);
        return true;
    }
    if (!find_mutants(state, share, error)) {
        return false;
    }
    const char *stop = run_options_why_stop(state->options);
    table_build(&state->table, original != ORIGINAL_SKIPPED ? NULL : stop ? stop : "machine");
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
        selection_hash_changed(&options->selection, file, &key);
        hash_add(&key, sources_hash(&file->subject));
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
