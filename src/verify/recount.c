// The report against the receipt, with no other file.
#include "verify/claims.h"

#include "base/map.h"

#include <math.h>

static const char *const statuses[] = {"killed",    "trapped", "survived", "equivalent",
                                       "duplicate", "waived",  "invalid",  "skipped"};

static bool agree_on(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static void check_kill(struct case_claims *claims, const json_t *mutant, const json_t *reported) {
    const char *id = json_get_text(mutant, "id");
    if (!agree_on(mutant, reported, "killed_by") || !agree_on(mutant, reported, "evidence")) {
        claims_refute(claims, "%s: the report and the receipt give different evidence", id);
    }
    if (!json_array_size(json_object_get(mutant, "killed_by")) ||
        claims_say(mutant, "evidence", "")) {
        claims_refute(claims, "%s is said to be detected, with no input or no evidence", id);
    }
    const json_t *name;
    CLAIMS_EACH (name, mutant, "killed_by") {
        if (!claims_find(claims->receipt, "inputs", "name", json_string_value(name))) {
            claims_refute(claims, "%s is said to be detected by an input that was not run", id);
        }
    }
}

// A duplicate's keeper must itself have been judged, or two could vouch for each other.
static void check_identity(struct case_claims *claims, const json_t *mutant) {
    const char *id = json_get_text(mutant, "id");
    const char *keeper = json_get_text(mutant, "reason");
    if (claims_find(claims->receipt, "mutants", "id", id) != mutant) {
        claims_refute(claims, "%s is repeated", id);
    } else if (claims_say(mutant, "status", "duplicate") &&
               claims_say(claims_find(claims->receipt, "mutants", "id", keeper), "status",
                          "duplicate")) {
        claims_refute(claims, "%s is not a duplicate of %s", id, keeper);
    }
}

void recount_case(struct case_claims *claims) {
    const json_t *reported = json_object_get(claims->report, "mutants");
    if (!agree_on(claims->receipt, claims->report, "name") ||
        !agree_on(claims->receipt, claims->report, "baseline") ||
        json_array_size(reported) != json_array_size(json_object_get(claims->receipt, "mutants"))) {
        claims_refute(claims,
                      "%s: the report and the receipt differ in its name, its baseline or its "
                      "number of mutants",
                      claims->name);
        return;
    }
    const json_t *mutant;
    CLAIMS_EACH (mutant, claims->receipt, "mutants") {
        const json_t *twin = json_array_get(reported, mutant_index);
        if (!agree_on(mutant, twin, "id") || !agree_on(mutant, twin, "status") ||
            !agree_on(mutant, twin, "reason")) {
            claims_refute(claims, "%s is %s (%s) in the receipt, but the report has %s as %s (%s)",
                          json_get_text(mutant, "id"), json_get_text(mutant, "status"),
                          json_get_text(mutant, "reason"), json_get_text(twin, "id"),
                          json_get_text(twin, "status"), json_get_text(twin, "reason"));
        } else if (claims_detected(mutant)) {
            check_kill(claims, mutant, twin);
        }
        check_identity(claims, mutant);
        claims->is_flawed |= json_is_true(json_object_get(twin, "disagreement"));
    }
    // Another build may have had stricter rules.
    claims->is_flawed |= claims->scope->is_of_another_build && claims_admit_a_flaw(claims);
}

static void check_certificate(struct case_claims *claims, const json_t *document, bool certified) {
    if (json_is_true(json_object_get(document, "certified")) != certified) {
        claims_refute(claims, "%s is said %s certified, against its verdicts", claims->name,
                      certified ? "not to be" : "to be");
    }
}

// A NULL status counts every mutant.
static size_t count_status(const struct case_claims *cases, size_t count, const char *status) {
    size_t found = 0;
    const json_t *mutant;
    for (size_t i = 0; i < count; i++) {
        CLAIMS_EACH (mutant, cases[i].receipt, "mutants") {
            found += !status || claims_say(mutant, "status", status);
        }
    }
    return found;
}

static bool certify_case(struct case_claims *claims, bool is_withheld) {
    size_t open = count_status(claims, 1, "survived") + count_status(claims, 1, "invalid") +
                  count_status(claims, 1, "skipped");
    bool certified = claims_say(claims->receipt, "baseline", "accepted") &&
                     count_status(claims, 1, "killed") > 0 && open == 0 && !claims->is_flawed &&
                     !claims->scope->is_partial && !is_withheld;
    check_certificate(claims, claims->report, certified);
    return certified;
}

static void check_count(struct case_claims *whole, const char *key, size_t count) {
    const json_t *documents[] = {whole->report, whole->receipt};
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        const json_t *stated = json_object_get(json_object_get(documents[i], "summary"), key);
        if (!json_is_integer(stated) || json_integer_value(stated) != (json_int_t)count) {
            claims_refute(whole, "the %s's summary has %lld for '%s', but there are %zu",
                          i ? "receipt" : "report", json_integer_value(stated), key, count);
        }
    }
}

static void check_score(struct case_claims *whole, const struct case_claims *cases, size_t count) {
    size_t detected = count_status(cases, count, "killed") + count_status(cases, count, "trapped");
    size_t judged =
        detected + count_status(cases, count, "survived") + count_status(cases, count, "waived");
    double score = judged ? 100 * (double)detected / (double)judged : 0;
    double stated = json_number_value(json_object_get(whole->report, "score"));
    // What these two options pick may all be set aside, or be nothing at all.
    if (judged == 0 && !whole->scope->since && !whole->scope->mutants.count) {
        claims_refute(whole, "the run judged no mutant");
    } else if (fabs(stated - score) > 1e-4) { // the report gives six digits
        claims_refute(whole, "the report's score is %g, but its verdicts give %g", stated, score);
    }
}

// What the omissions do to the certificates.
struct withholding {
    bool from_cases;
    bool from_run;
};

// An entry for a case of the run says only what that case's own verdicts say, unless it fails.
static struct withholding recount_omissions(struct case_claims *whole) {
    const struct scope *scope = whole->scope;
    if (scope->is_of_first_release && !json_object_get(whole->report, "left_out")) {
        return (struct withholding){0};
    }
    if (!agree_on(whole->receipt, whole->report, "left_out")) {
        claims_refute(whole, "the report and the receipt differ in what was left out");
    }
    if (scope->tolerances.count &&
        !claims_find(whole->receipt, "left_out", "name", "--tolerance")) {
        claims_refute(whole, "the tolerance was overridden, but that is not among the omissions");
    }
    const json_t *entry;
    CLAIMS_EACH (entry, whole->receipt, "cases") {
        const char *name = json_get_text(entry, "name");
        bool is_unjudged = claims_say(entry, "baseline", "unsupported") ||
                           claims_say(entry, "baseline", "skipped") ||
                           claims_find(entry, "mutants", "status", "skipped");
        if (is_unjudged && !claims_find(whole->receipt, "left_out", "name", name)) {
            claims_refute(whole, "%s was not judged, but is not among the omissions", name);
        }
    }
    struct withholding withholding = {.from_cases = scope->tolerances.count > 0};
    CLAIMS_EACH (entry, whole->receipt, "left_out") {
        withholding.from_cases |=
            !claims_find(whole->receipt, "cases", "name", json_get_text(entry, "name"));
        withholding.from_run |= json_is_true(json_object_get(entry, "fails"));
    }
    return withholding;
}

// A glob or a comment that no case needs is stale in the first where it is at home, or else in the
// first that has it.
static void find_stale_waivers(struct case_claims *cases, size_t count) {
    struct map seen = {0};
    for (struct case_claims *claims = cases; claims < cases + count; claims++) {
        LIST_EACH (waiver, claims->broad_waivers) {
            if (waiver->is_needed) {
                map_add(&seen, waiver->identity.low);
            }
        }
    }
    for (int anywhere = 0; anywhere < 2; anywhere++) {
        for (struct case_claims *claims = cases; claims < cases + count; claims++) {
            LIST_EACH (waiver, claims->broad_waivers) {
                claims->is_flawed |=
                    (waiver->is_home || anywhere) && map_add(&seen, waiver->identity.low);
            }
        }
    }
    map_free(&seen);
}

// Another build may have written no findings.
static void recount_findings(struct case_claims *whole, const struct case_claims *cases,
                             size_t count) {
    if (whole->scope->is_of_another_build && !json_object_get(whole->report, "findings")) {
        return;
    }
    json_t *unplaced = json_object();
    const json_t *entry;
    for (size_t i = 0; i < count; i++) {
        CLAIMS_EACH (entry, cases[i].receipt, "mutants") {
            if (claims_say(entry, "status", "survived")) {
                json_object_set_new(unplaced, json_get_text(entry, "id"), json_true());
            }
        }
    }
    CLAIMS_EACH (entry, whole->report, "findings") {
        const json_t *id;
        CLAIMS_EACH (id, entry, "mutants") {
            const char *text = json_is_string(id) ? json_string_value(id) : "";
            if (json_object_del(unplaced, text) != 0) {
                claims_refute(whole, "a finding has %s, which is no survivor or is in another too",
                              text);
            }
        }
    }
    for (void *at = json_object_iter(unplaced); at; at = json_object_iter_next(unplaced, at)) {
        claims_refute(whole, "%s survives, but is in no finding", json_object_iter_key(at));
    }
    json_decref(unplaced);
}

bool recount_run(struct case_claims *whole, struct case_claims *cases, size_t count) {
    if (!whole->scope->is_interrupted) {
        find_stale_waivers(cases, count);
    }
    struct withholding withholding = recount_omissions(whole);
    size_t certified_cases = 0;
    size_t passed_over = 0;
    for (size_t i = 0; i < count; i++) {
        certified_cases += certify_case(&cases[i], withholding.from_cases);
        passed_over +=
            whole->scope->is_all && claims_say(cases[i].receipt, "baseline", "unsupported");
    }
    size_t known = 0;
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        size_t found = count_status(cases, count, statuses[i]);
        check_count(whole, statuses[i], found);
        known += found;
    }
    if (known != count_status(cases, count, NULL)) {
        claims_refute(whole, "a mutant has no known status");
    }
    check_count(whole, "mutants", known);
    check_count(whole, "cases", count);
    check_score(whole, cases, count);
    recount_findings(whole, cases, count);
    bool certified = certified_cases > 0 && certified_cases + passed_over == count &&
                     !whole->scope->is_interrupted && !withholding.from_run;
    check_certificate(whole, whole->report, certified);
    check_certificate(whole, whole->receipt, certified);
    return certified && whole->scope->tolerances.count == 0;
}
