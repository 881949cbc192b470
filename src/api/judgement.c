// What the caller's tests made of each site, and why one survived them.
#include "api/study.h"
#include "base/die.h"
#include "case/run/diagnosis.h"

#include <math.h>

enum {
    // A change of up to this many rounding errors is one that no tolerance should reject.
    ROUNDING_ROOM = 16,
};

static const struct {
    const char *reason;
    const char *diagnosis;
    const char *advice;
} harms[] = {
    [TILEREF_STRAY_READ] = {"stray-read", "only a memory checker would see it",
                            "make the input a slice of a larger array of NaNs; if the kernel drops "
                            "what it read, no assertion can see this, so waive it"},
    [TILEREF_UNDEFINED] = {"undefined", "only a checker would see its undefined behaviour",
                           "save the launch as a case, for the interpreter to judge, and waive "
                           "this"},
    [TILEREF_RACE] = {"race", "only a race checker would see it",
                      "add a test with more blocks than the GPU runs at once, or else save the "
                      "launch as a case, for the interpreter to judge, and waive this"},
    [TILEREF_INPUT_CHANGED] = {"input-changed", "it changes an input, and no test minds",
                               "copy the inputs before the launch, and compare them after it"},
    [TILEREF_STRAY_WRITE] = {"stray-write", "only a memory checker would see it",
                             "make the output a slice of a larger array, and check that the rest "
                             "keeps its values"},
};

size_t tileref_study_site_count(const struct tileref_study *study) {
    return study->result.mutants.count;
}

struct tileref_site tileref_study_site(const struct tileref_study *study, size_t site) {
    REQUIRE(site < study->result.mutants.count);
    return (struct tileref_site){study->result.mutants.items[site].id, study->sites[site].key,
                                 study->sites[site].is_live, (int)study->sites[site].mutator->rank};
}

bool tileref_study_has_mutant(const struct tileref_study *study, size_t site, size_t kernel) {
    REQUIRE(site < study->result.mutants.count);
    return study->sites[site].has_mutant[kernel];
}

static struct mutant_result *live_record(struct tileref_study *study, size_t site) {
    REQUIRE(site < study->result.mutants.count && study->sites[site].is_live);
    return &study->result.mutants.items[site];
}

void tileref_study_pass(struct tileref_study *study, size_t site, size_t test) {
    REQUIRE(test < study->result.inputs.count);
    live_record(study, site)->cells.items[test].finding = FINDING_ACCEPTED;
}

void tileref_study_kill(struct tileref_study *study, size_t site, size_t test,
                        enum tileref_ending ending, const char *evidence) {
    static const enum finding findings[] = {FINDING_MISMATCH, FINDING_FAULT, FINDING_ASSERT,
                                            FINDING_TIMEOUT};
    struct case_result *result = &study->result;
    struct mutant_result *record = live_record(study, site);
    REQUIRE(test < result->inputs.count && (size_t)ending < COUNT_OF(findings));
    record->cells.items[test] = (struct cell){findings[ending], true, 0};
    record->status = ending == TILEREF_FINISHED ? STATUS_KILLED : STATUS_TRAPPED;
    record->reason = finding_name(findings[ending]);
    record->evidence = arena_string(&result->arena, evidence);
    if (study->sites[site].waiver) {
        const char *text =
            arena_format(&result->arena, "the waiver of %s is stale: the mutant is %s (%s)",
                         record->id, status_name(record->status), record->reason);
        LIST_ADD(&result->arena, result->stale_waivers,
                 (struct remark){{study->waiver_file, 0, 0}, record->id, text});
    }
}

void tileref_study_skip(struct tileref_study *study, size_t site, const char *reason,
                        const char *evidence) {
    struct mutant_result *record = live_record(study, site);
    record->status = STATUS_SKIPPED;
    record->reason = arena_string(&study->result.arena, reason);
    record->evidence = arena_string(&study->result.arena, evidence);
}

static double relative_change(const struct tileref_examination *found) {
    return found->reach == TILEREF_OUTPUT_CHANGED ? found->change / found->magnitude : 0;
}

static bool exceeds_rounding(const struct tileref_examination *found) {
    return relative_change(found) > ROUNDING_ROOM * found->precision;
}

static bool goes_further(const struct tileref_examination *a, const struct tileref_examination *b) {
    if (exceeds_rounding(a) != exceeds_rounding(b)) {
        return exceeds_rounding(a);
    }
    return a->reach != b->reach ? a->reach > b->reach : relative_change(a) > relative_change(b);
}

static void explain_change(struct arena *arena, const struct mutator *mutator,
                           const struct tileref_examination *found, struct mutant_result *record) {
    record->reason = diagnosis_name(SURVIVAL_WITHIN_TOLERANCE);
    if (!exceeds_rounding(found)) {
        record->diagnosis = arena_format(arena, "%s changes by at most %.2g, as rounding might",
                                         found->output, found->change);
        record->advice = mutator->advice;
    } else if (isinf(found->change)) {
        record->diagnosis = arena_format(arena,
                                         "%s gains or loses a NaN or an infinity, and the "
                                         "tests accept that",
                                         found->output);
        record->advice =
            arena_format(arena, "compare every element of %s with a reference", found->output);
    } else {
        record->diagnosis = arena_format(
            arena,
            "%s changes by up to %.2g where its largest value is %.2g, and the tests accept that",
            found->output, found->change, found->magnitude);
        record->advice =
            arena_format(arena, "compare every element of %s, with a tolerance well below %.2g",
                         found->output, found->change);
    }
}

static void explain_reach(struct arena *arena, const struct mutator *mutator,
                          const struct tileref_examination *found, struct mutant_result *record) {
    record->advice = mutator->advice;
    if (found->reach == TILEREF_OUTPUT_CHANGED) {
        explain_change(arena, mutator, found, record);
    } else if (found->reach == TILEREF_SAME_OUTPUT) {
        record->reason = "same-output";
        record->diagnosis = "on these inputs no output changes";
    } else if (found->reach == TILEREF_NOT_EXAMINED) {
        record->reason = "not-examined";
        record->diagnosis = "every test passes with it";
    } else {
        enum survival survival = (enum survival)(found->reach - TILEREF_NOT_REACHED);
        record->reason = diagnosis_name(survival);
        record->diagnosis = diagnosis_sentence(arena, survival, 0);
        record->advice = diagnosis_advice(mutator, survival, 0, 0);
    }
}

void tileref_study_survive(struct tileref_study *study, size_t site,
                           const struct tileref_examination *launches, size_t launch_count) {
    struct arena *arena = &study->result.arena;
    struct mutant_result *record = live_record(study, site);
    const struct tileref_examination none = {0};
    const struct tileref_examination *furthest = &none;
    const struct tileref_examination *worst = &none;
    size_t examined = 0;
    for (size_t i = 0; i < launch_count; i++) {
        REQUIRE((size_t)launches[i].harm < COUNT_OF(harms));
        furthest = goes_further(&launches[i], furthest) ? &launches[i] : furthest;
        worst = launches[i].harm > worst->harm ? &launches[i] : worst;
        examined += launches[i].reach != TILEREF_NOT_EXAMINED || launches[i].harm;
    }
    record->status = STATUS_SURVIVED;
    if (worst->harm && !exceeds_rounding(furthest)) {
        record->reason = harms[worst->harm].reason;
        record->diagnosis =
            arena_format(arena, "%s: %s", harms[worst->harm].diagnosis, worst->evidence);
        record->advice = harms[worst->harm].advice;
    } else {
        explain_reach(arena, study->sites[site].mutator, furthest, record);
    }
    if (examined && examined < launch_count) {
        record->diagnosis = arena_format(arena, "%s; %zu of its %zu launches were examined",
                                         record->diagnosis, examined, launch_count);
    }
    if (study->sites[site].waiver) {
        record->status = STATUS_WAIVED;
        record->reason = study->sites[site].waiver;
        record->advice = NULL;
    }
}
