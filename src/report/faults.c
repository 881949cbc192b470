#include "report/faults.h"

#include "base/file.h"
#include "result/omission.h"
#include "result/tally.h"

#include <string.h>

static const struct fault_kind original_rejected = {
    "original-rejected",
    "The unmutated kernel fails an input, so no mutant of it was judged.",
    "Mend the kernel, its reference or its tolerance.",
};
static const struct fault_kind original_not_run = {
    "original-not-run",
    "The unmutated kernel was not run, so no mutant of it was judged.",
    "Give the run more time, or a machine that can run the kernel.",
};
static const struct fault_kind stale_waiver = {
    "stale-waiver",
    "A waiver names a mutant that is gone, or that the tests now detect.",
    "Remove the waiver.",
};
static const struct fault_kind checks_nothing = {
    "checks-nothing",
    "The tests rejected no mutant, or would accept a kernel that does nothing.",
    "Compare every output with a reference, at a tolerance that a wrong answer exceeds.",
};
static const struct fault_kind left_out = {
    FAULT_LEFT_OUT,
    "A kernel, test or file was not judged, or a case's tolerance was overridden.",
    "Remove the cause that the message gives, and run again.",
};

static void add(struct arena *arena, fault_list *faults, const struct fault_kind *kind,
                struct remark remark) {
    LIST_ADD(arena, *faults,
             (struct fault){kind, remark.place, remark.subject ? remark.subject : "",
                            remark.text ? remark.text : kind->name, .fails = true});
}

static bool should_have_run(const struct run_result *run, const struct case_result *result) {
    return result->original == ORIGINAL_SKIPPED ||
           (result->original == ORIGINAL_UNSUPPORTED && !run->whole_corpus);
}

fault_list faults_of_case(struct arena *arena, const struct run_result *run,
                          const struct case_result *result) {
    fault_list faults = {0};
    if (result->original == ORIGINAL_REJECTED) {
        add(arena, &faults, &original_rejected, result->original_remark);
    } else if (should_have_run(run, result)) {
        add(arena, &faults, &original_not_run, result->original_remark);
    }
    for (size_t i = 0; i < result->stale_waivers.count; i++) {
        add(arena, &faults, &stale_waiver, result->stale_waivers.items[i]);
    }
    struct tally tally = tally_case(result);
    bool killed_nothing = tally.nothing_killed && !tally.by_status[STATUS_SKIPPED];
    if (result->original == ORIGINAL_ACCEPTED && !tally_is_partial(run) &&
        (result->checks_nothing || killed_nothing)) {
        struct remark remark = {.place = {result->path, 0, 0}};
        remark.text = result->checks_nothing ? "every input accepts a kernel that does nothing"
                                             : "the reference rejected no mutant";
        add(arena, &faults, &checks_nothing, remark);
    }
    return faults;
}

static const struct case_result *case_of(const struct run_result *run,
                                         const struct omission *omission) {
    LIST_EACH (result, run->cases) {
        if (omission->is_case && strcmp(result->name, omission->name) == 0) {
            return result;
        }
    }
    return NULL;
}

// The file that the name is, or that it starts with as a test's id does; else the first case's.
static const char *file_of(struct arena *arena, const struct run_result *run, const char *name) {
    const struct case_result *first = run->cases.count ? run->cases.items : NULL;
    const char *end = strstr(name, "::");
    const char *path = end ? arena_substring(arena, name, (size_t)(end - name)) : name;
    if (file_is_regular(file_join(arena, first && first->root ? first->root : "", path))) {
        return path;
    }
    return first ? first->path : NULL;
}

fault_list faults_of_omissions(struct arena *arena, const struct run_result *run) {
    fault_list faults = {0};
    omission_list omissions = omission_list_all(arena, run);
    LIST_EACH (omission, omissions) {
        const struct case_result *result = case_of(run, omission);
        if (result && should_have_run(run, result)) {
            continue;
        }
        struct place place = {.file = result ? result->path : file_of(arena, run, omission->name)};
        const char *text = arena_format(arena, "left out: %s: %s", omission->name, omission->cause);
        LIST_ADD(arena, faults,
                 (struct fault){&left_out, place, omission->name, text, omission->fails});
    }
    return faults;
}
