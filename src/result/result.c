#include "result/result.h"

#include <math.h>
#include <string.h>

const char *status_name(enum status status) {
    static const char *const names[STATUS_COUNT] = {
        "killed", "trapped", "survived", "equivalent", "duplicate", "waived", "invalid", "skipped",
    };
    return names[status];
}

const char *original_status_name(enum original_status original) {
    static const char *const names[] = {"accepted", "rejected", "unsupported", "skipped"};
    return names[original];
}

const char *backend_name(enum backend backend) {
    static const char *const names[] = {"auto", "cpu", "cuda", "both"};
    return names[backend];
}

const char *finding_name(enum finding finding) {
    static const char *const names[] = {
        [FINDING_NOT_RUN] = "not-run",
        [FINDING_ACCEPTED] = "accepted",
        [FINDING_MISMATCH] = "mismatch",
        [FINDING_GUARD] = "guard",
        [FINDING_INPUT_CHANGED] = "input-changed",
        [FINDING_STDOUT] = "stdout",
        [FINDING_ASSERT_MISSING] = "assert-missing",
        [FINDING_FAULT] = "fault",
        [FINDING_ASSERT] = "assert",
        [FINDING_TIMEOUT] = "timeout",
    };
    return names[finding];
}

bool mutant_result_answers_to(const struct mutant_result *mutant, const char *id) {
    return strcmp(mutant->id, id) == 0 || list_has_name(&mutant->aliases, id) ||
           list_has_name(&mutant->unlisted_ids, id);
}

double case_result_original_error(const struct case_result *result) {
    double error = 0;
    LIST_EACH (input, result->inputs) {
        error = fmax(error, input->error);
    }
    return error;
}

static int by_place(const void *first, const void *second) {
    const struct remark *a = first;
    const struct remark *b = second;
    int order = place_compare(a->place, b->place);
    return order || !a->text || !b->text ? order : strcmp(a->text, b->text);
}

void case_result_sort_waivers(struct case_result *result) {
    LIST_SORT(result->stale_waivers, by_place);
    LIST_SORT(result->notes, by_place);
}

void case_result_free(struct case_result *result) {
    arena_free(&result->arena);
    *result = (struct case_result){0};
}

void run_result_free(struct run_result *result) {
    for (size_t i = 0; i < result->cases.count; i++) {
        case_result_free(&result->cases.items[i]);
    }
    arena_free(&result->arena);
    *result = (struct run_result){0};
}
