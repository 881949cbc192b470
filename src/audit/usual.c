#include "audit/usual.h"

#include "audit/distributions.h"
#include "audit/proposal.h"
#include "case/run/trials.h"
#include "engine/interpretation.h"

enum {
    HEAVIEST_INPUT = 1 << 16,
};

struct usual_run {
    const struct case_result *result;
    struct search_space space;
    struct bench bench;
    struct mutant_set set;
    bool *misses;
    bool has_failed; // the reference, on a legal input
    struct error *error;
};

// Returns whether the original passes the proposal. If so, that is left as the bench's only input.
static bool accepts_original(struct usual_run *run, struct proposal *proposal) {
    static const struct tolerance usual_tolerance = {.rtol = 1e-2, .atol = 1e-2, .overrides = true};
    const struct search_space *space = &run->space;
    while (run->bench.inputs.count > 0) {
        bench_drop_last_input(&run->bench);
    }
    if (run->has_failed || !proposal_complete(space, proposal)) {
        return false;
    }
    struct case_input *input = ARENA_NEW(space->arena, struct case_input, 1);
    *input = proposal_input(space, proposal, space->arena);
    enum reference_ending ending;
    if (!trials_attempt(&run->bench, space->file, input, usual_tolerance, &ending, run->error)) {
        run->has_failed = ending != REFERENCE_REFUSED;
        return false;
    }
    bench_run_original(&run->bench, 0);
    return run->bench.inputs.items[0].outcome.finding == FINDING_ACCEPTED;
}

// Rounds the size up to a multiple of the largest tile extent for which the case still works.
static void align(struct usual_run *run, struct proposal *proposal,
                  const struct parameter *parameter) {
    const struct search_space *space = &run->space;
    int64_t size = proposal->params.items[parameter->index].value.integer;
    int64_t best = 1;
    LIST_EACH (tile, space->constants.extents) {
        struct number rounded = number_of_integer((size + *tile - 1) / *tile * *tile);
        struct proposal aligned = proposal_with(space, proposal, parameter, rounded);
        if (*tile > best && proposal_complete(space, &aligned) &&
            parameters_weigh(space->subject, &aligned.params) <= HEAVIEST_INPUT &&
            accepts_original(run, &aligned)) {
            best = *tile;
            *proposal = aligned;
        }
    }
}

static bool choose_input(struct usual_run *run) {
    struct proposal proposal = proposal_from_first(&run->space, DISTRIBUTION_UNIT, 1);
    LIST_EACH (parameter, run->space.parameters) {
        if (parameter->is_size) {
            align(run, &proposal, parameter);
        }
    }
    return accepts_original(run, &proposal);
}

// The usual test does not run on an interpreter, so it misses harm that only the interpreter sees.
// It is still credited with guard bands and poisoned outputs, which most such tests lack.
static void judge(void *context, size_t index) {
    struct usual_run *run = context;
    struct mutant *mutant = &run->set.mutants.items[index];
    struct error ignored = {0};
    if (stop_is_set(run->bench.stop) || !status_detects(run->result->mutants.items[index].status) ||
        !mutant_build(mutant, &ignored)) {
        return;
    }
    struct observations seen = {0};
    interpretation_start(&seen, &run->bench, mutant);
    interpretation_judge(&run->bench, mutant, false, &seen);
    run->misses[index] = seen.finding == FINDING_ACCEPTED;
    observations_free(&seen);
    mutant_release(mutant);
}

bool usual_run(const struct case_file *file, const struct case_result *result,
               const struct run_options *options, struct arena *arena, struct usual_test *test,
               struct error *error) {
    struct usual_run run = {result, proposal_space(arena, file),
                            .misses = ARENA_NEW(arena, bool, result->mutants.count),
                            .error = error};
    bool ok = bench_open(&run.bench, &file->subject, error);
    run.bench.stop = options->stop;
    *test = (struct usual_test){
        .was_run = ok && file->reference.kind != CASE_NO_REFERENCE &&
                   result->original == ORIGINAL_ACCEPTED && choose_input(&run),
        .misses = run.misses,
    };
    if (test->was_run) {
        selection_find_mutants(&options->selection, &file->subject, &run.set);
        pool_for(options->pool, result->mutants.count, judge, &run);
    }
    mutant_set_free(&run.set);
    bench_close(&run.bench);
    return ok && !run.has_failed;
}
