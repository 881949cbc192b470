#include "case/run/pipeline.h"

#include "base/clock.h"
#include "base/heap.h"
#include "case/run/device.h"
#include "case/run/duplicates.h"
#include "case/run/interpretation.h"
#include "case/run/originals.h"
#include "case/run/places.h"
#include "case/run/ruling.h"
#include "case/run/verdict_cache.h"

enum {
    DIFF_CONTEXT = 1,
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

static void find_mutants(struct docket *docket, struct mutant_share share) {
    const struct case_file *file = docket->file;
    // Mutants that are named are picked out only after the search.
    docket->mutants.most_ops = docket->options->selection.mutants.count ? 0 : MOST_MUTANT_OPS;
    selection_find_mutants(&docket->options->selection, file, &docket->mutants);
    docket->entrants = heap_alloc(docket->mutants.mutants.count, sizeof *docket->entrants);
    for (size_t i = 0; i < docket->mutants.mutants.count; i++) {
        struct entrant *entrant = &docket->entrants[i];
        entrant->mutant = &docket->mutants.mutants.items[i];
        entrant->is_ours = i % share.count == share.index;
        for (size_t w = 0; w < file->waivers.count; w++) {
            if (strcmp(file->waivers.items[w].mutant, entrant->mutant->id) == 0) {
                entrant->waiver = &file->waivers.items[w];
            }
        }
    }
}

static bool check_size(const struct docket *docket, struct error *error) {
    size_t ops = 0;
    for (size_t i = 0; i < docket->mutants.mutants.count; i++) {
        size_t module = docket->mutants.mutants.items[i].variant.module_index;
        ops += (size_t)docket->file->subject.modules.items[module]->origin_count;
    }
    return ops <= MOST_MUTANT_OPS ||
           error_at(error, docket->file->subject.path, 0, 0,
                    "its mutants together are past the limit of %d ops; narrow the run with "
                    "--mutator",
                    MOST_MUTANT_OPS);
}

// Returns whether it had to be.
static bool skip_if_stopped(const struct docket *docket, struct entrant *entrant) {
    const char *stop = run_options_why_stop(docket->options);
    if (stop) {
        entrant_set_aside(entrant, STATUS_SKIPPED, stop);
    }
    return stop;
}

// A waived mutant always runs.
static void set_aside_if_proved(const struct docket *docket, struct entrant *entrant) {
    const char *proof =
        entrant->waiver ? NULL : prover_equivalent(docket->prover, &entrant->mutant->variant);
    if (proof) {
        entrant_set_aside(entrant, STATUS_EQUIVALENT, proof);
    }
}

// Every shard builds every mutant, so that all of them agree on which are duplicates.
static void build_mutant(void *context, size_t index) {
    struct docket *docket = context;
    struct entrant *entrant = &docket->entrants[index];
    struct error error = {0};
    if (skip_if_stopped(docket, entrant)) {
        return;
    }
    if (docket->result->baseline == BASELINE_SKIPPED) {
        entrant_set_aside(entrant, STATUS_SKIPPED, "machine");
        return;
    }
    if (!mutant_build(entrant->mutant, &docket->file->subject, &error)) {
        entrant_set_aside(entrant, STATUS_INVALID, error.message);
        return;
    }
    entrant->fingerprint = prover_fingerprint(docket->prover, &entrant->mutant->variant);
    if (hash_equal(entrant->fingerprint, docket->fingerprint)) {
        set_aside_if_proved(docket, entrant);
    }
    if (entrant->is_ours) {
        entrant->hash = mutant_hash(entrant->mutant);
        listing_diff(docket->listings, entrant->mutant, DIFF_CONTEXT, &entrant->diff);
    }
}

// A proof is only sought for a mutant that the interpreter did not detect, which saves most of
// them. One that ran out of fuel may only be slow.
static void interpret_and_prove(void *context, size_t index) {
    struct docket *docket = context;
    struct entrant *entrant = &docket->entrants[index];
    if (!entrant_is_live(entrant) || skip_if_stopped(docket, entrant)) {
        return;
    }
    if (docket->options->mutant_progress) {
        docket->options->mutant_progress(docket->options->progress_context,
                                         docket->file->subject.name, index,
                                         docket->mutants.mutants.count);
    }
    if (docket->options->backend & BACKEND_CPU) {
        verdict_start(&entrant->cpu, &docket->bench, entrant->mutant);
        interpretation_judge(&docket->bench, entrant->mutant, docket->options->full_matrix,
                             &entrant->cpu);
        if (status_detects(entrant->cpu.status) && !verdict_ran_out_of_fuel(&entrant->cpu)) {
            return;
        }
    }
    set_aside_if_proved(docket, entrant);
}

static bool judge_case(struct docket *docket, struct mutant_share share, struct error *error) {
    const struct run_options *options = docket->options;
    if (!baseline_judge(docket, error)) {
        return false;
    }
    enum baseline baseline = docket->result->baseline;
    if (baseline == BASELINE_REJECTED || baseline == BASELINE_UNSUPPORTED) {
        return true;
    }
    find_mutants(docket, share);
    if (!check_size(docket, error)) {
        return false;
    }
    size_t count = docket->mutants.mutants.count;
    docket->listings = listing_create(docket->file);
    docket->prover = prover_create(&docket->file->subject);
    docket->fingerprint = prover_fingerprint(docket->prover, &(struct variant){0});
    pool_for(options->pool, count, build_mutant, docket);
    duplicates_set_aside(docket);
    pool_for(options->pool, count, interpret_and_prove, docket);
    if (options->device && !device_judge(docket, error)) {
        return false;
    }
    ruling_record(docket);
    return true;
}

bool pipeline_run_case(const struct case_file *file, const struct run_options *options,
                       struct mutant_share share, struct hash tool, struct case_result *result,
                       struct error *error) {
    double start = clock_seconds();
    struct docket docket = {.file = file, .options = options, .result = result};
    bool ok = describe_case(file, result, error) && baseline_prepare(&docket, error);
    if (ok) {
        struct hash key = verdict_cache_key(result, options, share, tool);
        if (!verdict_cache_recall(options, key, result)) {
            ok = judge_case(&docket, share, error);
            result->seconds = clock_seconds() - start;
            if (ok) {
                verdict_cache_remember(options, key, result);
            }
        }
        places_read_sources(result, file);
    }
    docket_free(&docket);
    return ok;
}
