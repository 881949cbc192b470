#include "result/tally.h"

#include "result/defect.h"

static void add_case(struct tally *tally, const struct case_result *result) {
    size_t killed_before = tally->by_status[STATUS_KILLED];
    LIST_EACH (mutant, result->mutants) {
        tally->by_status[mutant->status]++;
        tally->interpreter_only += mutant->interpreter_only;
        tally->known += mutant->is_known;
        tally->off_device += mutant->off_device != NULL;
        tally->disagreements += mutant->disagrees;
    }
    tally->cases++;
    tally->mutants += result->mutants.count;
    tally->stale_waivers += result->stale_waivers.count;
    tally->triton_cases += result->is_triton;
    tally->unpinned += result->unpinned;
    tally->by_original[result->original]++;
    tally->checks_nothing += result->checks_nothing;
    tally->nothing_killed +=
        result->original == ORIGINAL_ACCEPTED && tally->by_status[STATUS_KILLED] == killed_before;
}

struct tally tally_case(const struct case_result *result) {
    struct tally tally = {0};
    add_case(&tally, result);
    return tally;
}

struct tally tally_run(const struct run_result *run) {
    struct tally tally = {0};
    for (size_t i = 0; i < run->cases.count; i++) {
        add_case(&tally, &run->cases.items[i]);
    }
    LIST_EACH (omission, run->left_out) {
        tally.left_out += !omission->is_case;
        tally.left_out_failing += omission->fails;
    }
    return tally;
}

static size_t detected(const struct tally *tally) {
    return tally->by_status[STATUS_KILLED] + tally->by_status[STATUS_TRAPPED];
}

size_t tally_live(const struct tally *tally) {
    return detected(tally) + tally->by_status[STATUS_SURVIVED] + tally->by_status[STATUS_WAIVED];
}

double tally_score(const struct tally *tally) {
    size_t live = tally_live(tally);
    return live ? 100.0 * (double)detected(tally) / (double)live : 0;
}

bool tally_is_partial(const struct run_result *run) {
    return run->narrowed || run->shard_count > 1;
}

static bool is_complete(const struct run_result *run, const struct tally *tally,
                        size_t passed_over) {
    size_t accepted = tally->by_original[ORIGINAL_ACCEPTED];
    bool is_flawed = tally->by_status[STATUS_INVALID] || tally->by_status[STATUS_SKIPPED] ||
                     tally->stale_waivers || tally->disagreements ||
                     accepted + passed_over < tally->cases;
    bool shows_something = accepted > 0 && !tally->checks_nothing && !tally->nothing_killed;
    return !is_flawed && (shows_something || tally_is_partial(run));
}

bool tally_is_complete(const struct run_result *run) {
    struct tally tally = tally_run(run);
    size_t passed_over = run->whole_corpus ? tally.by_original[ORIGINAL_UNSUPPORTED] : 0;
    return (run->case_total > 0 || run->since) && !run->interrupted && !tally.left_out_failing &&
           is_complete(run, &tally, passed_over);
}

bool tally_certifies_case(const struct run_result *run, const struct case_result *result) {
    LIST_EACH (omission, run->left_out) {
        if (!omission->is_case) {
            return false;
        }
    }
    struct tally tally = tally_case(result);
    return !tally_is_partial(run) && is_complete(run, &tally, 0) &&
           tally.by_status[STATUS_SURVIVED] == 0;
}

bool tally_certifies_run(const struct run_result *run) {
    return !tally_is_partial(run) && run->left_out.count == 0 && tally_is_complete(run) &&
           tally_run(run).by_status[STATUS_SURVIVED] == 0;
}

bool tally_passes(const struct run_result *run, const double *min_score) {
    struct tally tally = tally_run(run);
    return tally_is_complete(run) && !defect_fails_run(run) &&
           (tally.by_status[STATUS_SURVIVED] == tally.known ||
            (min_score && tally_score(&tally) >= *min_score));
}
