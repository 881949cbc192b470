// A small case to break by hand, and the backend to judge it on.
#pragma once

#include "case/check/trial.h"
#include "exec/gpu/backend.h"
#include "tests/support/unit.h"

enum {
    RIG_TRIALS = 2,
    RIG_MAX_JOBS = 32,
};

struct rig {
    const char *folder;
    struct cuda_options options;
    struct cuda_backend *backend;
    struct case_file *file;
    struct trial *trials[RIG_TRIALS];
    struct oracle oracles[RIG_TRIALS];
    struct cuda_job jobs[RIG_MAX_JOBS];
    struct outcome outcomes[RIG_MAX_JOBS][RIG_TRIALS];
    struct cuda_batch batch;
    struct error error;
};

// The kernel adds x to out in each of two launches, and prints how many launches its global has
// seen. The first input has 3 elements, and the second 5.
int rig_set_up(void **state);
// Also requires that no child process is left.
int rig_tear_down(void **state);

// Each adds a job, and returns its index. A mutant is the kernel's text with one part replaced.
size_t rig_add_original(struct rig *rig);
size_t rig_add_mutant(struct rig *rig, const char *old, const char *replacement);
size_t rig_add_edit(struct rig *rig, struct plan_edit edit);

// Opens the backend with the rig's options, in place of any that is open.
bool rig_open(struct rig *rig);
// Opens the backend if need be, and judges every job anew.
bool rig_judge(struct rig *rig);

// The first finding that detects the job, else FINDING_ACCEPTED. The job must be done.
enum finding rig_finding(const struct rig *rig, size_t job);

// How many lines of the doubles' log start with these words.
int rig_count(const struct rig *rig, const char *event);
