#include "audit/usual.h"

#include "audit/distributions.h"
#include "audit/proposal.h"
#include "case/run/interpretation.h"
#include "case/yaml/load.h"

enum {
    HEAVIEST_INPUT = 1 << 16,
};

struct usual_run {
    const struct case_result *result;
    struct search_space space;
    struct bench bench;
    struct mutant_set set;
    bool *misses;
};

// If so, the bench is left with that one input.
static bool accepts_original(struct usual_run *run, struct proposal *proposal) {
    static const struct tolerance usual_tolerance = {.rtol = 1e-2, .atol = 1e-2, .overrides = true};
    const struct search_space *space = &run->space;
    struct error ignored = {0};
    while (run->bench.inputs.count > 0) {
        bench_drop_last_input(&run->bench);
    }
    const struct case_input *input =
        proposal_settle(space, proposal)
            ? case_read_input(space->file, space->arena, proposal_text(space, proposal, "usual"),
                              &ignored)
            : NULL;
    if (!input || !bench_add_input(&run->bench, input, usual_tolerance, &ignored)) {
        return false;
    }
    bench_run_original(&run->bench, 0);
    return run->bench.inputs.items[0].outcome.finding == FINDING_ACCEPTED;
}

// Rounds the size up to a multiple of the largest tile extent for which the case still works.
static void align(struct usual_run *run, struct proposal *proposal,
                  const struct parameter *parameter) {
    const struct search_space *space = &run->space;
    int64_t size = proposal->params.items[parameter->param].value.integer;
    int64_t best = 1;
    for (size_t i = 0; i < space->constants.extents.count; i++) {
        int64_t tile = space->constants.extents.items[i];
        struct proposal aligned = proposal_copy(space, proposal);
        aligned.params.items[parameter->param].value =
            number_of_integer((size + tile - 1) / tile * tile);
        if (tile > best && proposal_settle(space, &aligned) &&
            parameters_weigh(space->file, &aligned.params) <= HEAVIEST_INPUT &&
            accepts_original(run, &aligned)) {
            best = tile;
            *proposal = aligned;
        }
    }
}

static bool choose_input(struct usual_run *run) {
    const struct search_space *space = &run->space;
    struct proposal proposal = proposal_like(space, 0, 1);
    proposal_set_distribution(space, &proposal, DISTRIBUTION_UNIT);
    for (size_t i = 0; i < space->parameters.count; i++) {
        if (space->parameters.items[i].is_size) {
            align(run, &proposal, &space->parameters.items[i]);
        }
    }
    return accepts_original(run, &proposal);
}

// Such a test has no interpreter, so harm that only the interpreter sees gets past it. It is still
// given guard bands and poisoned outputs, which most do not have.
static void judge(void *context, size_t index) {
    struct usual_run *run = context;
    struct mutant *mutant = &run->set.mutants.items[index];
    struct error ignored = {0};
    if (!status_detects(run->result->mutants.items[index].status) ||
        !mutant_build(mutant, &run->bench.file->subject, &ignored)) {
        return;
    }
    struct verdict verdict;
    verdict_start(&verdict, &run->bench, mutant);
    interpretation_judge(&run->bench, mutant, false, &verdict);
    run->misses[index] = verdict.status == STATUS_SURVIVED || verdict.interpreter_only;
    verdict_free(&verdict);
    mutant_release(mutant);
}

bool usual_run(const struct case_file *file, const struct case_result *result,
               const struct run_options *options, struct arena *arena, struct usual_test *test,
               struct error *error) {
    struct usual_run run = {result, .misses = ARENA_NEW(arena, bool, result->mutants.count)};
    bool ok =
        proposal_open_space(&run.space, arena, file, error) && bench_open(&run.bench, file, error);
    *test = (struct usual_test){
        .was_run = ok && result->baseline == BASELINE_ACCEPTED && choose_input(&run),
        .misses = run.misses,
    };
    if (test->was_run) {
        selection_find_mutants(&options->selection, file, &run.set);
        pool_for(options->pool, result->mutants.count, judge, &run);
    }
    mutant_set_free(&run.set);
    bench_close(&run.bench);
    return ok;
}
