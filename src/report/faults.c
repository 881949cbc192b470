#include "report/faults.h"

#include "result/tally.h"

static void add(struct arena *arena, fault_list *faults, const char *kind, struct remark remark) {
    LIST_ADD(arena, *faults, (struct fault){kind, remark.place, remark.text ? remark.text : kind});
}

fault_list faults_of_case(struct arena *arena, const struct run_result *run,
                          const struct case_result *result) {
    fault_list faults = {0};
    if (result->original == ORIGINAL_REJECTED) {
        add(arena, &faults, "original-rejected", result->original_remark);
    } else if (result->original == ORIGINAL_SKIPPED ||
               (result->original == ORIGINAL_UNSUPPORTED && !run->whole_corpus)) {
        add(arena, &faults, "original-not-run", result->original_remark);
    }
    for (size_t i = 0; i < result->stale_waivers.count; i++) {
        add(arena, &faults, "stale-waiver", result->stale_waivers.items[i]);
    }
    struct tally tally = tally_case(result);
    bool killed_nothing = tally.nothing_killed && !tally.by_status[STATUS_SKIPPED];
    if (result->original == ORIGINAL_ACCEPTED && !tally_is_partial(run) &&
        (result->checks_nothing || killed_nothing)) {
        struct remark remark = {.place = {result->path, 0, 0}};
        remark.text = result->checks_nothing ? "every input accepts a kernel that does nothing"
                                             : "the reference rejected no mutant";
        add(arena, &faults, "checks-nothing", remark);
    }
    return faults;
}
