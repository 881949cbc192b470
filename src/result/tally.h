// Counts, the score, and what it takes to be certified.
#pragma once

#include "result/result.h"

struct tally {
    size_t cases;
    size_t mutants;
    size_t by_status[STATUS_COUNT];
    size_t interpreter_only; // among the trapped
    size_t known;            // among the survivors
    size_t off_device;       // judged on the interpreter in the device's place
    size_t disagreements;
    size_t stale_waivers;
    size_t unpinned;
    size_t triton_cases;
    size_t by_original[ORIGINAL_SKIPPED + 1];
    size_t checks_nothing; // cases
    size_t nothing_killed; // cases whose original was accepted
    size_t left_out;       // of a run, cases aside
    size_t left_out_failing;
};

struct tally tally_case(const struct case_result *result);
struct tally tally_run(const struct run_result *run);

// Killed, trapped, survived or waived.
size_t tally_live(const struct tally *tally);
// The percentage of live mutants that were detected; 0 if there are none.
double tally_score(const struct tally *tally);

// A narrowed run or a shard judges only a part, so it certifies nothing.
bool tally_is_partial(const struct run_result *run);
bool tally_certifies_case(const struct run_result *run, const struct case_result *result);
bool tally_certifies_run(const struct run_result *run);

// Whether nothing but survivors, and omissions that do not fail, keeps the run from being
// certified. Of a partial run, only the part is asked.
bool tally_is_complete(const struct run_result *run);

// The exit rule: it is complete, no defect fails it, and it has no survivor that an earlier report
// lacks, or else reaches `min_score`, which may be NULL.
bool tally_passes(const struct run_result *run, const double *min_score);
