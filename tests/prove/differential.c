#include "tests/prove/differential.h"

#include "audit/distributions.h"
#include "audit/proposal.h"
#include "base/map.h"
#include "case/yaml/load.h"
#include "case/yaml/writer.h"
#include "exec/cpu/interpreter.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "prove/prove.h"
#include "tests/support/observation.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
    FUEL = 20000,
    HEAVIEST_INPUT = 30000, // elements and blocks
};

struct lowered {
    const char *id;
    struct variant variant;
    struct cpu_program *program; // of a changed module
};

struct proved_pair {
    struct lowered twin;
    struct lowered mutant;
    bool is_duplicate;
};

struct comparison {
    struct arena arena;
    struct case_file file; // with no reference, since only the twins are compared
    const struct cpu_program **programs;
    LIST(struct proved_pair) pairs;
};

unsigned differential_effort(void) {
    const char *text = getenv("TILEREF_PROOF_EFFORT");
    unsigned long effort = text ? strtoul(text, NULL, 10) : 1;
    return effort ? (unsigned)effort : 1;
}

static struct cpu_program *lower(const struct ir_module *module) {
    struct error error = {0};
    struct cpu_program *program = module ? cpu_lower(module, &error) : NULL;
    assert_ok(program || !module, &error);
    return program;
}

static struct lowered lower_mutant(const struct mutant *mutant) {
    if (!mutant) {
        return (struct lowered){.id = "the original"};
    }
    return (struct lowered){mutant->id, mutant->variant, lower(mutant->variant.module)};
}

static void find_pairs(struct comparison *comparison, struct mutant_set *set,
                       const struct case_file *file) {
    const struct mutator **mutators =
        ARENA_NEW(&comparison->arena, const struct mutator *, catalogue_size);
    for (size_t i = 0; i < catalogue_size; i++) {
        mutators[i] = &catalogue[i];
    }
    mutant_find_all(set, &file->subject, mutators, catalogue_size);
    struct prover *prover = prover_create(&file->subject);
    struct hash original = prover_fingerprint(prover, &(struct variant){0});
    struct map firsts = {0};
    for (size_t i = 0; i < set->mutants.count; i++) {
        struct mutant *mutant = &set->mutants.items[i];
        struct error error = {0};
        assert_ok(mutant_build(mutant, &error), &error);
        struct hash fingerprint = prover_fingerprint(prover, &mutant->variant);
        uint64_t first;
        struct proved_pair pair = {0};
        if (hash_equal(fingerprint, original) || prover_equivalent(prover, &mutant->variant)) {
            pair.twin = lower_mutant(NULL);
        } else if (map_find(&firsts, fingerprint.low, &first)) {
            pair = (struct proved_pair){lower_mutant(&set->mutants.items[first]),
                                        .is_duplicate = true};
        } else {
            map_put(&firsts, fingerprint.low, i);
            continue;
        }
        pair.mutant = lower_mutant(mutant);
        LIST_ADD(&comparison->arena, comparison->pairs, pair);
    }
    map_free(&firsts);
    prover_destroy(prover);
}

static void observe(struct comparison *comparison, const struct trial *trial,
                    const struct lowered *lowered, struct observation *observation) {
    struct arena arena = {0};
    const struct cpu_program **programs = arena_copy(
        &arena, comparison->programs, comparison->file.subject.modules.count * sizeof *programs);
    if (lowered->program) {
        programs[lowered->variant.module_index] = lowered->program;
    }
    struct plan plan = plan_apply(&arena, &trial->sample.plan, &lowered->variant.edit);
    *observation = (struct observation){0};
    cpu_run_checked(&trial->oracle,
                    (struct cpu_request){NULL, programs, &plan, FUEL, .find_races = true,
                                         .after = &observation->after},
                    &observation->outcome);
    arena_free(&arena);
}

static size_t compare_on(struct comparison *comparison, const struct case_input *input,
                         const char *text) {
    struct case_input unjudged = *input;
    unjudged.expects_assert = false;
    unjudged.expected = NULL;
    struct error error = {0};
    struct trial *trial =
        trial_create(&comparison->file, &unjudged, comparison->file.tolerance, &error);
    if (!trial) {
        return 0; // it is outside the domain
    }
    struct observation original;
    observe(comparison, trial, &(struct lowered){0}, &original);
    size_t count = original.outcome.finding == FINDING_TIMEOUT ? 0 : comparison->pairs.count;
    for (size_t i = 0; i < count; i++) {
        const struct proved_pair *pair = &comparison->pairs.items[i];
        struct observation twin = {0};
        struct observation mutant;
        if (pair->is_duplicate) {
            observe(comparison, trial, &pair->twin, &twin);
        }
        observe(comparison, trial, &pair->mutant, &mutant);
        const char *what = observation_difference(&comparison->file, &original.outcome,
                                                  pair->is_duplicate ? &twin : &original, &mutant);
        if (what) {
            fail_msg("%s: %s differs from %s in %s, on %s", comparison->file.subject.path,
                     pair->mutant.id, pair->twin.id, what, text);
        }
        observation_free(&twin);
        observation_free(&mutant);
    }
    observation_free(&original);
    trial_destroy(trial);
    return count;
}

static size_t compare_on_proposals(struct comparison *comparison, const struct case_file *file,
                                   unsigned tries) {
    struct search_space space = proposal_space(&comparison->arena, file);
    size_t count = 0;
    for (unsigned seed = 1; seed <= tries; seed++) {
        struct proposal proposal = proposal_at_random(&space, seed);
        if (seed % 2) {
            size_t distribution = seed / 2 % distribution_count(&space.constants);
            for (size_t i = 0; i < file->subject.buffers.count; i++) {
                proposal.distributions[i] = distribution;
            }
        }
        if (!proposal_complete(&space, &proposal) ||
            parameters_weigh(&file->subject, &proposal.params) > HEAVIEST_INPUT) {
            continue;
        }
        struct case_input input = proposal_input(&space, &proposal, &comparison->arena);
        struct buffer text = {0};
        writer_inline(&file->subject, &input, WRITER_YAML, &text);
        count += compare_on(comparison, &input, text.data);
        buffer_free(&text);
    }
    return count;
}

void differential_test(const char *path, unsigned tries, struct differential_totals *totals) {
    struct error error = {0};
    struct case_file *file = case_load(path, &error);
    assert_ok(file, &error);
    struct comparison comparison = {.file = *file};
    comparison.file.reference.kind = CASE_NO_REFERENCE;
    comparison.programs =
        ARENA_NEW(&comparison.arena, const struct cpu_program *, file->subject.modules.count);
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        comparison.programs[i] = lower(file->subject.modules.items[i]);
    }
    struct mutant_set set = {0};
    find_pairs(&comparison, &set, file);
    for (size_t i = 0; i < file->inputs.count && comparison.pairs.count > 0; i++) {
        totals->comparisons +=
            compare_on(&comparison, &file->inputs.items[i], file->inputs.items[i].name);
    }
    totals->comparisons +=
        comparison.pairs.count > 0 ? compare_on_proposals(&comparison, file, tries) : 0;
    for (size_t i = 0; i < comparison.pairs.count; i++) {
        struct proved_pair *pair = &comparison.pairs.items[i];
        totals->equivalent += !pair->is_duplicate;
        totals->duplicates += pair->is_duplicate;
        cpu_program_destroy(pair->twin.program);
        cpu_program_destroy(pair->mutant.program);
    }
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        cpu_program_destroy((struct cpu_program *)comparison.programs[i]);
    }
    mutant_set_free(&set);
    arena_free(&comparison.arena);
    case_destroy(file);
}
