// Generate and test. The search first varies one thing at a time, each distribution and then each
// param, and spends the rest of its tries on random mixtures. The reference and the original run on
// every proposal, and the survivors only on one that the original passes.
#include "audit/search.h"

#include "audit/distributions.h"
#include "audit/tolerance.h"
#include "case/yaml/writer.h"
#include "engine/interpretation.h"
#include "engine/verdict.h"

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
    struct observations seen = {0};
    interpretation_start(&seen, bench, &attempt->search->survivors[index]);
    seen.order[0] = newest;
    seen.order_count = seen.cells[newest].finding == FINDING_NOT_RUN;
    if (interpretation_judge(bench, &attempt->search->survivors[index], false, &seen)) {
        attempt->cells[index] = verdict_cell(&seen, newest, bench_hazards(bench));
    }
    observations_free(&seen);
}

// Whether the original shows a hazard on the newest input that it shows on no other. Adopting that
// input would excuse the same hazard in every mutant.
static bool brings_a_hazard(const struct bench *bench) {
    struct bench before = *bench;
    before.inputs.count--;
    return bench_hazards(bench) != bench_hazards(&before);
}

static const char *describe(const struct search *search, const struct case_input *input,
                            const char *what) {
    struct buffer text = {0};
    writer_inline(search->space.subject, input, WRITER_YAML, &text);
    const char *description = arena_format(search->space.arena, "%s: %s", text.data, what);
    buffer_free(&text);
    return description;
}

static bool original_passes(struct search *search, const struct case_input *input) {
    struct bench *bench = &search->bench;
    bench_run_original(bench, bench->inputs.count - 1);
    const struct outcome *outcome = &bench->inputs.items[bench->inputs.count - 1].outcome;
    if (finding_detects(outcome->finding) && search->counts.rejected++ == 0) {
        search->counts.first_rejection = describe(search, input, outcome->evidence.text);
    }
    return outcome->finding == FINDING_ACCEPTED && TOLERANCE_MARGIN * outcome->error <= 1 &&
           !brings_a_hazard(bench);
}

// Returns whether the input is now the bench's last.
static bool add_input(struct search *search, const struct case_input *input) {
    struct search_counts *counts = &search->counts;
    struct error error = {0};
    enum reference_ending ending;
    if (trials_attempt(&search->bench, search->space.file, input, search->tolerance, &ending,
                       &error)) {
        return true;
    }
    if (ending == REFERENCE_REFUSED || error.kind == ERROR_INTERRUPTED) {
        return false;
    }
    counts->is_reference_lost = ending == REFERENCE_LOST;
    if (counts->unanswered++ == 0 || counts->is_reference_lost) {
        counts->unanswered_example = describe(search, input, error.message);
    }
    return false;
}

bool search_try(struct search *search, struct proposal proposal, struct candidate *candidate) {
    const struct search_space *space = &search->space;
    if (run_options_why_stop(search->options) || search->counts.is_reference_lost ||
        !proposal_complete(space, &proposal)) {
        return false;
    }
    search->counts.tried++;
    struct arena arena = {0};
    struct case_input input = proposal_input(space, &proposal, &arena);
    input.name = "candidate";
    bool is_legal = add_input(search, &input);
    bool passes = is_legal && original_passes(search, &input);
    if (passes) {
        *candidate = (struct candidate){
            .proposal = proposal,
            .weight = parameters_weigh(space->subject, &proposal.params),
            .original_error =
                search->bench.inputs.items[search->bench.inputs.count - 1].outcome.error,
            .cells = ARENA_NEW(space->arena, struct cell, search->survivor_count),
        };
        pool_for(search->options->pool, search->survivor_count, judge_survivor,
                 &(struct attempt){search, candidate->cells});
        passes = !stop_is_set(search->bench.stop);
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
    return !memchr(search->is_killed, false, search->survivor_count);
}

// Tries the first input with each param in turn set to its value number `rank`. Returns false if no
// param has that many values.
static bool vary_each_parameter(struct search *search, size_t rank, unsigned *seed) {
    bool any = false;
    LIST_EACH (parameter, search->space.parameters) {
        if (rank >= parameter->values.count || parameter_is_stuck(parameter)) {
            continue;
        }
        any = true;
        struct proposal proposal =
            proposal_from_first(&search->space, PROPOSAL_AS_MODEL, (*seed)++);
        struct number *value = &proposal.params.items[parameter->index].value;
        bool is_other = number_real(*value) != number_real(parameter->values.items[rank]);
        *value = parameter->values.items[rank];
        size_t rejected = search->counts.rejected;
        parameter->accepted += is_other && keep_if_it_passes(search, proposal);
        parameter->rejected += search->counts.rejected > rejected;
    }
    return any;
}

void search_explore(struct search *search, size_t tries) {
    const struct search_space *space = &search->space;
    search->is_killed = ARENA_NEW(space->arena, bool, search->survivor_count);
    unsigned seed = 1;
    const size_t *tried = &search->counts.tried;
    for (size_t i = 0; i < distribution_count(&space->constants) && *tried < tries; i++) {
        keep_if_it_passes(search, proposal_from_first(space, i, seed++));
    }
    for (size_t rank = 0; *tried < tries / 2 && !all_are_killed(search) &&
                          vary_each_parameter(search, rank, &seed);) {
        rank++;
    }
    for (size_t i = 0; i < tries && *tried < tries; i++) {
        if (i >= FEWEST_MIXTURES && all_are_killed(search)) {
            break;
        }
        keep_if_it_passes(search, proposal_at_random(space, seed++));
    }
}
