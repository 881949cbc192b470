// What is wrong with a case besides its mutants, for formats that must not look clean without it.
#pragma once

#include "result/result.h"

struct fault {
    const char *kind; // "original-rejected", "original-not-run", "stale-waiver" or "checks-nothing"
    struct place place;
    const char *text;
};

typedef LIST(struct fault) fault_list;

fault_list faults_of_case(struct arena *arena, const struct run_result *run,
                          const struct case_result *result);
