#include "audit/search.h"

#include "audit/distributions.h"
#include "audit/tolerance.h"
#include "case/run/interpretation.h"
#include "case/yaml/load.h"

enum {
    FEWEST_MIXTURES = 60,
};

struct attempt {
    const struct search *search;
    struct cell *cells;
};

static void judge_survivor(void *context, size_t index) {
    const struct attempt *attempt = context;
    const struct bench *bench = &attempt->search->bench;
    size_t newest = bench->inputs.count - 1;
    struct verdict verdict;
    verdict_start(&verdict, bench, &attempt->search->survivors[index]);
    verdict.order[0] = newest;
    verdict.order_count = verdict.cells[newest].finding == FINDING_NOT_RUN;
    interpretation_judge(bench, &attempt->search->survivors[index], false, &verdict);
    attempt->cells[index] = verdict.cells[newest];
    verdict_free(&verdict);
}

// A hazard that the original only has here would stop counting against every mutant.
static bool brings_a_hazard(const struct bench *bench) {
    struct bench before = *bench;
    before.inputs.count--;
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        if (bench_has_hazard(bench, hazard) && !bench_has_hazard(&before, hazard)) {
            return true;
        }
    }
    return false;
}

static bool original_passes(struct search *search, const char *text) {
    struct bench *bench = &search->bench;
    bench_run_original(bench, bench->inputs.count - 1);
    const struct outcome *outcome = &bench->inputs.items[bench->inputs.count - 1].outcome;
    if (outcome->finding != FINDING_ACCEPTED && search->rejected++ == 0) {
        search->first_rejection =
            arena_format(search->space.arena, "%s: %s", text, outcome->evidence.text);
    }
    return outcome->finding == FINDING_ACCEPTED && TOLERANCE_MARGIN * outcome->error <= 1 &&
           !brings_a_hazard(bench);
}

bool search_try(struct search *search, struct proposal proposal, struct candidate *candidate) {
    const struct search_space *space = &search->space;
    if (run_options_why_stop(search->options) || !proposal_settle(space, &proposal)) {
        return false;
    }
    search->tried++;
    struct arena arena = {0};
    struct error ignored = {0};
    const char *text = proposal_text(space, &proposal, "candidate");
    const struct case_input *input = case_read_input(space->file, &arena, text, &ignored);
    bool is_legal = input && bench_add_input(&search->bench, input, search->tolerance, &ignored);
    bool passes = is_legal && original_passes(search, text);
    if (passes) {
        *candidate = (struct candidate){
            .proposal = proposal,
            .weight = parameters_weigh(space->file, &proposal.params),
            .original_error =
                search->bench.inputs.items[search->bench.inputs.count - 1].outcome.error,
            .cells = ARENA_NEW(space->arena, struct cell, search->survivor_count),
        };
        pool_for(search->options->pool, search->survivor_count, judge_survivor,
                 &(struct attempt){search, candidate->cells});
    }
    if (is_legal) {
        bench_drop_last_input(&search->bench);
    }
    arena_free(&arena);
    return passes;
}

static bool keep_if_it_passes(struct search *search, struct proposal proposal) {
    struct candidate candidate;
    if (!search_try(search, proposal, &candidate)) {
        return false;
    }
    LIST_ADD(search->space.arena, search->candidates, candidate);
    for (size_t i = 0; i < search->survivor_count; i++) {
        search->is_killed[i] |= candidate.cells[i].detects;
    }
    return true;
}

static bool all_are_killed(const struct search *search) {
    size_t killed = 0;
    while (killed < search->survivor_count && search->is_killed[killed]) {
        killed++;
    }
    return killed == search->survivor_count;
}

// Returns whether any parameter has a value of that rank.
static bool vary_each_parameter(struct search *search, size_t rank, unsigned *seed) {
    struct search_space *space = &search->space;
    bool any = false;
    for (size_t i = 0; i < space->parameters.count; i++) {
        struct parameter *parameter = &space->parameters.items[i];
        if (rank >= parameter->values.count || parameter_is_stuck(parameter)) {
            continue;
        }
        any = true;
        struct proposal proposal = proposal_like(space, 0, (*seed)++);
        struct number *value = &proposal.params.items[parameter->param].value;
        bool is_other = number_real(*value) != number_real(parameter->values.items[rank]);
        *value = parameter->values.items[rank];
        size_t rejected = search->rejected;
        parameter->accepted += is_other && keep_if_it_passes(search, proposal);
        parameter->rejected += search->rejected > rejected;
    }
    return any;
}

void search_explore(struct search *search, size_t tries) {
    const struct search_space *space = &search->space;
    search->is_killed = ARENA_NEW(space->arena, bool, search->survivor_count);
    unsigned seed = 1;
    for (size_t distribution = 0;
         distribution < distribution_count(&space->constants) && search->tried < tries;
         distribution++) {
        struct proposal proposal = proposal_like(space, 0, seed++);
        proposal_set_distribution(space, &proposal, distribution);
        keep_if_it_passes(search, proposal);
    }
    for (size_t rank = 0; search->tried < tries / 2 && !all_are_killed(search) &&
                          vary_each_parameter(search, rank, &seed);) {
        rank++;
    }
    for (size_t i = 0; i < tries && search->tried < tries; i++) {
        if (i >= FEWEST_MIXTURES && all_are_killed(search)) {
            break;
        }
        keep_if_it_passes(search, proposal_at_random(space, seed++));
    }
}
