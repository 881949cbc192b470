// The verdict rules, as a table of what was seen and what that must mean.
#include "base/heap.h"
#include "engine/verdict.h"
#include "tests/support/unit.h"

#include <stdio.h>

#define BIT(harm) (1U << HARM_##harm)

// What one backend saw on its one input. A zeroed one was never started.
struct sight {
    enum finding finding;
    unsigned harm;
    const char *skip;
    const char *refusal;
    bool is_started; // needed only where nothing else is set
};

struct rule {
    const char *name;
    const char *want; // "STATUS REASON", then a word for each flag of the verdict
    struct sight seen;
    struct sight second;
    struct policy policy;
    const char *invalid;
    const char *proof;
    const char *duplicate_of;
    const char *waiver;
};

// clang-format off
#define PASSED {.finding = FINDING_ACCEPTED}
#define ENDED(how) {.finding = FINDING_##how}
#define HARMED(kinds) {FINDING_ACCEPTED, .harm = (kinds)}
#define BOTH {.compares_backends = true}

static const struct rule rules[] = {
    {"a mismatch", "killed mismatch", .seen = ENDED(MISMATCH)},
    {"a store into a guard band", "killed guard", .seen = ENDED(GUARD)},
    {"a failed assertion", "trapped assert", .seen = ENDED(ASSERT)},
    {"every input accepts it", "survived not-infected", .seen = PASSED},
    {"it never ran", "skipped budget", .seen = {0}},
    {"only some inputs ran", "skipped budget", .seen = {.is_started = true}},
    {"the machine failed", "skipped machine", .seen = {.skip = "machine"}},
    {"it does not verify", "invalid why", .invalid = "why", .proof = "range"},

    {"a stray read", "trapped stray-read apart", .seen = HARMED(BIT(STRAY_READ))},
    {"a stray write", "trapped stray-write apart", .seen = HARMED(BIT(STRAY_WRITE))},
    {"a stray write that also races", "trapped stray-write apart",
     .seen = HARMED(BIT(RACE) | BIT(STRAY_WRITE))},
    {"a race that the original has too", "survived not-infected", .seen = HARMED(BIT(RACE)),
     .policy = {.original_harm = BIT(RACE)}},
    {"other harm than the original's", "trapped race apart",
     .seen = HARMED(BIT(STRAY_READ) | BIT(RACE)), .policy = {.original_harm = BIT(STRAY_READ)}},
    {"a fault that only a GPU lets through", "trapped undefined apart", .seen = HARMED(BIT(LUCKY)),
     .policy = {.original_harm = BIT(UNDEFINED)}},
    {"a changed input that no test minds", "survived input-changed",
     .seen = HARMED(BIT(INPUT_CHANGED))},

    {"a proof", "equivalent range", .proof = "range"},
    {"a proof of a mutant that is only slow", "equivalent range", .seen = ENDED(TIMEOUT),
     .proof = "range"},
    {"a proof that a run contradicts", "killed mismatch", .seen = ENDED(MISMATCH), .proof = "range"},
    {"a proof that harm contradicts", "trapped race apart", .seen = HARMED(BIT(RACE)),
     .proof = "range"},
    {"a proof that only the interpreter contradicts", "survived not-infected disagrees", PASSED,
     ENDED(MISMATCH), .policy = BOTH, .proof = "range"},
    {"a duplicate", "duplicate other", .duplicate_of = "other"},

    {"a waived survivor", "waived blind", .seen = PASSED, .waiver = "blind"},
    {"a waived duplicate", "waived blind", .seen = PASSED, .duplicate_of = "other",
     .waiver = "blind"},
    {"a waived kill", "killed mismatch stale", .seen = ENDED(MISMATCH), .waiver = "blind"},
    {"a waived fault", "trapped fault stale", .seen = ENDED(FAULT), .waiver = "blind"},
    {"waived harm", "trapped race apart unneeded", .seen = HARMED(BIT(RACE)), .waiver = "blind"},
    {"a waived proof", "waived blind unneeded", .seen = PASSED, .proof = "range", .waiver = "blind"},
    {"a waived proof that is slow", "waived blind unneeded", .seen = ENDED(TIMEOUT),
     .proof = "range", .waiver = "blind"},
    {"a waived proof that is wrong", "killed mismatch stale", .seen = ENDED(MISMATCH),
     .proof = "range", .waiver = "blind"},
    {"a waived mutant that never ran", "skipped budget", .waiver = "blind"},

    {"a timeout on both", "trapped timeout", ENDED(TIMEOUT), .second = ENDED(TIMEOUT)},
    {"a timeout on the GPU alone", "survived not-infected off-device", ENDED(TIMEOUT),
     .second = PASSED},
    {"a fault on the GPU alone", "skipped machine", ENDED(FAULT), .second = PASSED},
    {"a fault that the interpreter explains", "trapped fault", ENDED(FAULT),
     .second = HARMED(BIT(STRAY_READ))},
    {"a refusal", "killed mismatch off-device", {.refusal = "no"}, .second = ENDED(MISMATCH)},
    {"a refusal, where the interpreter fails the original", "skipped compiler off-device",
     {.refusal = "no"}, ENDED(MISMATCH), .policy = {.doubts_interpreter = true}},

    {"both detect it", "trapped fault", ENDED(FAULT), ENDED(MISMATCH), .policy = BOTH},
    {"only the GPU detects it", "survived not-infected disagrees", ENDED(MISMATCH), PASSED,
     .policy = BOTH},
    {"only the interpreter detects it", "survived not-infected disagrees", PASSED, ENDED(MISMATCH),
     .policy = BOTH},
    {"they differ where the original races", "survived not-infected", ENDED(MISMATCH),
     HARMED(BIT(RACE)), .policy = {BIT(RACE), .compares_backends = true}},
};
// clang-format on

static void observe(struct observations *seen, const struct sight *sight) {
    if (!sight->finding && !sight->skip && !sight->refusal && !sight->is_started) {
        return;
    }
    observations_start(seen, 1);
    observations_add_finding(seen, 0, sight->finding, "evidence");
    if (sight->finding) {
        observations_finish(seen);
    }
    struct diagnosis found = {.survival = SURVIVAL_NOT_INFECTED};
    for (enum harm harm = 0; harm < HARM_COUNT; harm++) {
        if (sight->harm & 1U << harm) {
            harm_add(&found.harm, harm, "evidence");
        }
    }
    observations_add_diagnosis(seen, 0, &found);
    if (sight->skip) {
        observations_skip(seen, sight->skip, NULL);
    }
    seen->refusal = sight->refusal ? heap_string(sight->refusal) : NULL;
}

static void each_rule_gives_its_verdict(void **state) {
    (void)state;
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        struct facts facts = {rule->invalid, rule->proof, .duplicate_of = rule->duplicate_of};
        observe(&facts.seen, &rule->seen);
        observe(&facts.second, &rule->second);
        struct verdict verdict = verdict_decide(&facts, &rule->policy, rule->waiver);
        char got[200];
        snprintf(got, sizeof got, "%s %s%s%s%s%s", status_name(verdict.status), verdict.reason,
                 verdict.interpreter_only ? " apart" : "", verdict.off_device ? " off-device" : "",
                 verdict.disagrees ? " disagrees" : "",
                 (const char *[]){"", " unneeded", " stale"}[verdict.waiver]);
        if (strcmp(got, rule->want) != 0) {
            fail_msg("%s: got '%s', want '%s'", rule->name, got, rule->want);
        }
        observations_free(&facts.seen);
        observations_free(&facts.second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_rule_gives_its_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
