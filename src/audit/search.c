// Generate and test. The search first varies one thing at a time, each distribution, each
// layout, each buffer and each param, and spends the rest of its tries on random mixtures. The
// reference and the original run on every proposal, and the survivors only on one that the original
// passes.
#include "audit/search.h"

#include "audit/distributions.h"
#include "audit/tolerance.h"
#include "case/yaml/writer.h"
#include "engine/interpretation.h"
#include "engine/verdict.h"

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

// An output whose elements share memory has no right answer.
static bool has_an_answer(const struct sample *sample) {
    for (size_t i = 0; i < sample->subject->buffers.count; i++) {
        if (sample->buffers[i].declared->role != ROLE_IN &&
            sample_overlaps_itself(&sample->buffers[i])) {
            return false;
        }
    }
    return true;
}

static bool original_passes(struct search *search, const struct proposal *proposal) {
    struct bench *bench = &search->bench;
    size_t last = bench->inputs.count - 1;
    if (!has_an_answer(&trials_at(bench, last)->sample)) {
        return false;
    }
    bench_run_original(bench, last);
    const struct outcome *outcome = &bench->inputs.items[last].outcome;
    search->counts.rejected += witness_note(&search->witnesses, &search->space, bench, proposal);
    search->counts.unfinished += outcome->finding == FINDING_TIMEOUT;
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
    bool passes = is_legal && original_passes(search, &proposal);
    if (passes && candidate) {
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
    bool passes = search_try(search, proposal, &candidate);
    if (passes) {
        LIST_ADD(search->space.arena, search->candidates, candidate);
    }
    return passes;
}

// Where the distributions suit no buffer, it would only be the model again.
static void keep_if_its_data_is_new(struct search *search, struct proposal proposal, size_t tries) {
    if (search->counts.tried < tries &&
        proposal_kind(&search->space, &proposal) != PROPOSAL_AS_MODEL) {
        keep_if_it_passes(search, proposal);
    }
}

// Each buffer in turn has the distribution. The others have the model's data, and then zeros and
// ones, so that some of it meets a zero weight.
static void vary_each_buffer(struct search *search, size_t distribution, size_t tries,
                             unsigned *seed) {
    const struct search_space *space = &search->space;
    for (size_t i = 0; i < 2 * space->subject->buffers.count; i++) {
        struct proposal others =
            proposal_from_first(space, i % 2 ? DISTRIBUTION_SPARSE : PROPOSAL_AS_MODEL, (*seed)++);
        struct proposal proposal = proposal_with_data(space, &others, i / 2, distribution);
        if (proposal_distribution(space, &proposal, i / 2) == distribution) {
            keep_if_its_data_is_new(search, proposal, tries);
        }
    }
}

// Each size in turn spans two and a half of the largest tile that the domain has room for.
static void lengthen_each_size(struct search *search, size_t distribution, size_t tries,
                               unsigned *seed) {
    const struct search_space *space = &search->space;
    LIST_EACH (parameter, space->parameters) {
        struct proposal first = proposal_from_first(space, distribution, (*seed)++);
        struct proposal longest = first;
        LIST_EACH (tile, space->constants.extents) {
            struct proposal longer =
                proposal_with(space, &first, parameter, number_of_integer(*tile * 5 / 2));
            if (parameter->is_size && proposal_complete(space, &longer) &&
                *tile * 5 / 2 > longest.params.items[parameter->index].value.integer) {
                longest = longer;
            }
        }
        if (longest.params.items != first.params.items) {
            keep_if_its_data_is_new(search, longest, tries);
        }
    }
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
    size_t distributions = distribution_count(&space->constants);
    unsigned seed = 1;
    const size_t *tried = &search->counts.tried;
    for (size_t i = 0; i < distributions; i++) {
        keep_if_its_data_is_new(search, proposal_from_first(space, i, seed++), tries);
    }
    for (size_t i = 0; i < space->layouts.count && *tried < tries; i++) {
        struct proposal proposal = proposal_from_first(space, PROPOSAL_AS_MODEL, seed++);
        proposal.layout = space->layouts.items[i];
        keep_if_it_passes(search, proposal);
    }
    for (size_t rank = 0; *tried < tries / 2 && vary_each_parameter(search, rank, &seed);) {
        rank++;
    }
    for (size_t i = 0; i < distributions; i++) {
        if (distribution_traits(i) & DISTRIBUTION_LONG) {
            lengthen_each_size(search, i, tries * 3 / 4, &seed);
        }
        if (distribution_traits(i) & DISTRIBUTION_ALONE) {
            vary_each_buffer(search, i, tries * 3 / 4, &seed);
        }
    }
    for (size_t i = 0; i < tries && *tried < tries; i++) {
        keep_if_it_passes(search, proposal_at_random(space, seed++));
    }
}

static void try_original(void *search, struct proposal proposal) {
    search_try(search, proposal, NULL);
}

void search_reduce_witnesses(struct search *search) {
    struct search_counts before = search->counts;
    witness_reduce(&search->witnesses, &search->space, try_original, search);
    search->counts.tried = before.tried;
    search->counts.rejected = before.rejected;
    search->counts.unfinished = before.unfinished;
}
