#include "audit/search.h"

#include "audit/themes.h"
#include "audit/window.h"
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
            arena_format(search->repertoire.arena, "%s: %s", text, outcome->evidence.text);
    }
    return outcome->finding == FINDING_ACCEPTED && WINDOW_ROOM * outcome->error <= 1 &&
           !brings_a_hazard(bench);
}

bool search_try(struct search *search, struct proposal proposal, struct candidate *candidate) {
    const struct repertoire *repertoire = &search->repertoire;
    if (run_options_why_stop(search->options) || !proposal_settle(repertoire, &proposal)) {
        return false;
    }
    search->tried++;
    struct arena arena = {0};
    struct error ignored = {0};
    const char *text = proposal_text(repertoire, &proposal, "candidate");
    const struct case_input *input = case_read_input(repertoire->file, &arena, text, &ignored);
    bool is_legal = input && bench_add_input(&search->bench, input, search->tolerance, &ignored);
    bool passes = is_legal && original_passes(search, text);
    if (passes) {
        *candidate = (struct candidate){
            .proposal = proposal,
            .weight = dials_weigh(repertoire->file, &proposal.params),
            .original_error =
                search->bench.inputs.items[search->bench.inputs.count - 1].outcome.error,
            .cells = ARENA_NEW(repertoire->arena, struct cell, search->survivor_count),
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
    LIST_ADD(search->repertoire.arena, search->candidates, candidate);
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

// Returns whether any dial has a value of that rank.
static bool turn_each_dial(struct search *search, size_t rank, unsigned *seed) {
    struct repertoire *repertoire = &search->repertoire;
    bool any = false;
    for (size_t i = 0; i < repertoire->dials.count; i++) {
        struct dial *dial = &repertoire->dials.items[i];
        if (rank >= dial->values.count || dial_is_stuck(dial)) {
            continue;
        }
        any = true;
        struct proposal proposal = proposal_like(repertoire, 0, (*seed)++);
        struct number *value = &proposal.params.items[dial->param].value;
        bool is_other = number_real(*value) != number_real(dial->values.items[rank]);
        *value = dial->values.items[rank];
        size_t rejected = search->rejected;
        dial->accepted += is_other && keep_if_it_passes(search, proposal);
        dial->rejected += search->rejected > rejected;
    }
    return any;
}

void search_explore(struct search *search, size_t tries) {
    const struct repertoire *repertoire = &search->repertoire;
    search->is_killed = ARENA_NEW(repertoire->arena, bool, search->survivor_count);
    unsigned seed = 1;
    for (size_t theme = 0; theme < theme_count(&repertoire->landmarks) && search->tried < tries;
         theme++) {
        struct proposal proposal = proposal_like(repertoire, 0, seed++);
        proposal_set_theme(repertoire, &proposal, theme);
        keep_if_it_passes(search, proposal);
    }
    for (size_t rank = 0; search->tried < tries / 2 && !all_are_killed(search) &&
                          turn_each_dial(search, rank, &seed);) {
        rank++;
    }
    for (size_t i = 0; i < tries && search->tried < tries; i++) {
        if (i >= FEWEST_MIXTURES && all_are_killed(search)) {
            break;
        }
        keep_if_it_passes(search, proposal_at_random(repertoire, seed++));
    }
}
