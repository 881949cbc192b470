// What is wrong with a run besides its mutants, for formats that must not look clean without it.
#pragma once

#include "result/result.h"

#define FAULT_LEFT_OUT "left-out" // the kind of an omission

struct fault_kind {
    const char *name; // such as "stale-waiver"
    const char *meaning;
    const char *help;
};

struct fault {
    const struct fault_kind *kind;
    struct place place;
    const char *subject; // tells it from the others of its kind in the case; may be empty
    const char *text;
    bool fails; // the run; only an omission or a defect may not
};

typedef LIST(struct fault) fault_list;

fault_list faults_of_case(struct arena *arena, const struct run_result *run,
                          const struct case_result *result);

// One for each omission that is not already a fault of its case. Its subject is its name.
fault_list faults_of_omissions(struct arena *arena, const struct run_result *run);
