#include "tests/prove/rehearsal.h"

#include "audit/distributions.h"
#include "audit/proposal.h"
#include "base/map.h"
#include "case/yaml/load.h"
#include "exec/cpu/interpreter.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "prove/prove.h"
#include "tests/support/performance.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
    FUEL = 20000,
    HEAVIEST_INPUT = 30000, // elements and blocks
};

struct actor {
    const char *id;
    struct variant variant;
    struct cpu_program *program; // of a changed module
};

struct pair {
    struct actor twin;
    struct actor mutant;
    bool is_duplicate;
};

struct stage {
    struct arena arena;
    struct case_file file; // with no reference, since only the twins are compared
    const struct cpu_program **programs;
    LIST(struct pair) pairs;
};

unsigned rehearsal_effort(void) {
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

static struct actor cast(const struct mutant *mutant) {
    if (!mutant) {
        return (struct actor){.id = "the original"};
    }
    return (struct actor){mutant->id, mutant->variant, lower(mutant->variant.module)};
}

static void find_pairs(struct stage *stage, struct mutant_set *set, const struct case_file *file) {
    const struct mutator **mutators =
        ARENA_NEW(&stage->arena, const struct mutator *, catalogue_size);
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
        assert_ok(mutant_build(mutant, &file->subject, &error), &error);
        struct hash fingerprint = prover_fingerprint(prover, &mutant->variant);
        uint64_t first;
        struct pair pair = {0};
        if (hash_equal(fingerprint, original) || prover_equivalent(prover, &mutant->variant)) {
            pair.twin = cast(NULL);
        } else if (map_find(&firsts, fingerprint.low, &first)) {
            pair = (struct pair){cast(&set->mutants.items[first]), .is_duplicate = true};
        } else {
            map_put(&firsts, fingerprint.low, i);
            continue;
        }
        pair.mutant = cast(mutant);
        LIST_ADD(&stage->arena, stage->pairs, pair);
    }
    map_free(&firsts);
    prover_destroy(prover);
}

static void perform(struct stage *stage, const struct trial *trial, const struct actor *actor,
                    struct performance *performance) {
    struct arena arena = {0};
    const struct cpu_program **programs =
        arena_copy(&arena, stage->programs, stage->file.subject.modules.count * sizeof *programs);
    if (actor->program) {
        programs[actor->variant.module_index] = actor->program;
    }
    struct plan plan = plan_apply(&arena, &trial->sample.plan, &actor->variant.edit);
    *performance = (struct performance){0};
    cpu_run_checked(&trial->oracle,
                    (struct cpu_request){NULL, programs, &plan, FUEL, .find_races = true,
                                         .after = &performance->after},
                    &performance->outcome);
    arena_free(&arena);
}

static size_t compare_on(struct stage *stage, const struct case_input *input, const char *text) {
    struct case_input unjudged = *input;
    unjudged.expects_assert = false;
    unjudged.expected = NULL;
    struct error error = {0};
    struct trial *trial = trial_create(&stage->file, &unjudged, stage->file.tolerance, &error);
    if (!trial) {
        return 0; // it is outside the domain
    }
    struct performance original;
    perform(stage, trial, &(struct actor){0}, &original);
    size_t count = original.outcome.finding == FINDING_TIMEOUT ? 0 : stage->pairs.count;
    for (size_t i = 0; i < count; i++) {
        const struct pair *pair = &stage->pairs.items[i];
        struct performance twin = {0};
        struct performance mutant;
        if (pair->is_duplicate) {
            perform(stage, trial, &pair->twin, &twin);
        }
        perform(stage, trial, &pair->mutant, &mutant);
        const char *what = performance_difference(&stage->file, &original.outcome,
                                                  pair->is_duplicate ? &twin : &original, &mutant);
        if (what) {
            fail_msg("%s: %s differs from %s in %s, on %s", stage->file.subject.path,
                     pair->mutant.id, pair->twin.id, what, text);
        }
        performance_free(&twin);
        performance_free(&mutant);
    }
    performance_free(&original);
    trial_destroy(trial);
    return count;
}

static size_t compare_on_proposals(struct stage *stage, const struct case_file *file,
                                   unsigned tries) {
    struct error error = {0};
    struct search_space space;
    assert_ok(proposal_open_space(&space, &stage->arena, file, &error), &error);
    struct case_file lenient = *file;
    lenient.reference.kind = CASE_PYTHON; // so that an input needs no `expect`
    size_t count = 0;
    for (unsigned seed = 1; seed <= tries; seed++) {
        struct proposal proposal = proposal_at_random(&space, seed);
        if (seed % 2) {
            proposal_set_distribution(&space, &proposal,
                                      seed / 2 % distribution_count(&space.constants));
        }
        if (!proposal_settle(&space, &proposal) ||
            parameters_weigh(file, &proposal.params) > HEAVIEST_INPUT) {
            continue;
        }
        const char *text = proposal_text(&space, &proposal, "drawn");
        const struct case_input *input = case_read_input(&lenient, &stage->arena, text, &error);
        count += input ? compare_on(stage, input, text) : 0;
    }
    return count;
}

void rehearse_case(const char *path, unsigned tries, struct rehearsal *totals) {
    struct error error = {0};
    struct case_file *file = case_load(path, &error);
    assert_ok(file, &error);
    struct stage stage = {.file = *file};
    stage.file.reference.kind = CASE_NO_REFERENCE;
    stage.programs =
        ARENA_NEW(&stage.arena, const struct cpu_program *, file->subject.modules.count);
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        stage.programs[i] = lower(file->subject.modules.items[i]);
    }
    struct mutant_set set = {0};
    find_pairs(&stage, &set, file);
    for (size_t i = 0; i < file->inputs.count && stage.pairs.count > 0; i++) {
        totals->comparisons +=
            compare_on(&stage, &file->inputs.items[i], file->inputs.items[i].name);
    }
    totals->comparisons += stage.pairs.count > 0 ? compare_on_proposals(&stage, file, tries) : 0;
    for (size_t i = 0; i < stage.pairs.count; i++) {
        struct pair *pair = &stage.pairs.items[i];
        totals->equivalent += !pair->is_duplicate;
        totals->duplicates += pair->is_duplicate;
        cpu_program_destroy(pair->twin.program);
        cpu_program_destroy(pair->mutant.program);
    }
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        cpu_program_destroy((struct cpu_program *)stage.programs[i]);
    }
    mutant_set_free(&set);
    arena_free(&stage.arena);
    case_destroy(file);
}
