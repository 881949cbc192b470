#include "verify/recount.h"

#include <math.h>

static const char *const statuses[] = {"killed",    "trapped", "survived", "equivalent",
                                       "duplicate", "waived",  "invalid",  "skipped"};

enum {
    KILLED,
    TRAPPED,
    SURVIVED,
    WAIVED = 5,
    INVALID,
    SKIPPED,
    STATUSES,
};

static bool has_input(const json_t *receipt, const json_t *name) {
    const json_t *input;
    CLAIMS_EACH (input, receipt, "inputs") {
        if (json_equal(json_object_get(input, "name"), name)) {
            return true;
        }
    }
    return false;
}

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
        if (!has_input(claims->receipt, name)) {
            claims_refute(claims, "%s is said to be detected by an input that was not run", id);
        }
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
        claims->is_flawed |= json_is_true(json_object_get(twin, "disagreement"));
    }
}

static void check_certificate(struct case_claims *claims, const json_t *document, bool certified) {
    if (json_is_true(json_object_get(document, "certified")) != certified) {
        claims_refute(claims, "%s is said %s certified, against its verdicts", claims->name,
                      certified ? "not to be" : "to be");
    }
}

// Adds the case's counts to `totals`, and returns whether it is certified.
static bool count_case(struct case_claims *claims, size_t *totals) {
    size_t counts[STATUSES] = {0};
    const json_t *mutant;
    CLAIMS_EACH (mutant, claims->receipt, "mutants") {
        size_t status = 0;
        while (status < STATUSES && !claims_say(mutant, "status", statuses[status])) {
            status++;
        }
        if (status == STATUSES) {
            claims_refute(claims, "%s has no known status", json_get_text(mutant, "id"));
            status = INVALID;
        }
        counts[status]++;
        totals[status]++;
    }
    bool certified = claims_say(claims->receipt, "baseline", "accepted") && counts[KILLED] > 0 &&
                     counts[SURVIVED] + counts[INVALID] + counts[SKIPPED] == 0 &&
                     !claims->is_flawed && !claims->scope->is_partial;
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

static void check_score(struct case_claims *whole, const size_t *totals) {
    size_t detected = totals[KILLED] + totals[TRAPPED];
    size_t judged = detected + totals[SURVIVED] + totals[WAIVED];
    if (judged == 0) {
        claims_refute(whole, "the run judged no mutant");
        return;
    }
    double score = 100 * (double)detected / (double)judged;
    double stated = json_number_value(json_object_get(whole->report, "score"));
    // The report gives six digits.
    if (fabs(stated - score) > 1e-4) {
        claims_refute(whole, "the report's score is %g, but its verdicts give %g", stated, score);
    }
}

bool recount_run(struct case_claims *whole, struct case_claims *cases, size_t count) {
    size_t totals[STATUSES] = {0};
    size_t certified_cases = 0;
    size_t passed_over = 0;
    for (size_t i = 0; i < count; i++) {
        certified_cases += count_case(&cases[i], totals);
        passed_over +=
            whole->scope->is_all && claims_say(cases[i].receipt, "baseline", "unsupported");
    }
    size_t mutants = 0;
    for (size_t status = 0; status < STATUSES; status++) {
        check_count(whole, statuses[status], totals[status]);
        mutants += totals[status];
    }
    check_count(whole, "mutants", mutants);
    check_count(whole, "cases", count);
    check_score(whole, totals);
    bool certified = certified_cases > 0 && certified_cases + passed_over == count &&
                     !whole->scope->is_interrupted;
    check_certificate(whole, whole->report, certified);
    check_certificate(whole, whole->receipt, certified);
    return certified;
}
