// The plain method does the least that judging one mutant in a process of its own takes: one
// compile and one CUDA context, with no proof, diagnosis or report.
#include "case/run/selection.h"
#include "case/run/trials.h"
#include "case/yaml/load.h"
#include "exec/gpu/backend.h"
#include "result/result.h"
#include "tests/benchmark/probe/probe.h"

#include <stdio.h>

static bool launch(const struct bench *bench, const char *cache, const struct mutant *mutant,
                   struct arena *arena, struct error *error) {
    size_t count = bench->inputs.count;
    struct oracle *oracles = ARENA_NEW(arena, struct oracle, count);
    uint64_t *trips = ARENA_NEW(arena, uint64_t, count);
    size_t *order = ARENA_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        oracles[i] = bench->inputs.items[i].oracle;
        trips[i] = bench->inputs.items[i].outcome.trips;
        order[i] = i;
    }
    // With `may_trap`, a fault is not tried again on a second worker.
    struct cuda_job job = {mutant->variant, order, count, .may_trap = true,
                           .outcomes = ARENA_NEW(arena, struct outcome, count)};
    struct cuda_batch batch = {bench->subject, oracles, trips, count, &job, 1, .alone = true};
    struct cuda_backend *backend =
        cuda_open(&(struct cuda_options){cache, .jobs = 1, .workers = 1}, error);
    bool ok = backend && cuda_judge(backend, &batch, error);
    cuda_close(backend);
    if (!ok || job.status == CUDA_FAILED) {
        return ok && error_set(error, ERROR_MACHINE, "%s: %s", mutant->id, job.message);
    }
    size_t last = 0;
    while (last + 1 < count && !finding_detects(job.outcomes[last].finding)) {
        last++;
    }
    puts(job.status == CUDA_DONE ? finding_name(job.outcomes[last].finding) : "refused");
    return true;
}

// Fuel comes from the original's trips on the interpreter.
static bool open_bench(struct bench *bench, const struct case_file *file, struct error *error) {
    bool ok = bench_open(bench, &file->subject, error);
    for (size_t i = 0; ok && i < file->inputs.count; i++) {
        ok = trials_add(bench, file, &file->inputs.items[i], file->tolerance, error);
        if (ok) {
            bench_run_original(bench, i);
        }
    }
    return ok;
}

bool probe_plain(int count, char **words, struct error *error) {
    (void)count;
    struct case_file *file = case_load(words[1], error);
    if (!file) {
        return false;
    }
    struct arena arena = {0};
    struct selection selection = {0};
    struct mutant_set set = {0};
    struct bench bench = {0};
    LIST_ADD(&arena, selection.mutants, words[2]);
    selection_find_mutants(&selection, &file->subject, &set);
    bool ok = set.mutants.count == 1 || error_set(error, ERROR_INPUT, "no mutant %s", words[2]);
    ok = ok && mutant_build(set.mutants.items, error) && open_bench(&bench, file, error) &&
         launch(&bench, words[0], set.mutants.items, &arena, error);
    bench_close(&bench);
    mutant_set_free(&set);
    arena_free(&arena);
    case_destroy(file);
    return ok;
}
