// The params that a search may turn, and the values worth trying for each.
#pragma once

#include "audit/constants.h"

struct parameter {
    size_t param; // among the case's
    bool is_size; // a buffer's shape or a grid depends on it
    LIST(struct number) values;
    // A param that the kernel has built in fails at every other value, and is then left alone.
    int accepted;
    int rejected;
};

typedef LIST(struct parameter) parameter_list;

parameter_list parameters_find(struct arena *arena, const struct case_file *file,
                               const struct constants *constants);

static inline bool parameter_is_stuck(const struct parameter *parameter) {
    return parameter->accepted == 0 && parameter->rejected >= 4;
}

// Works out the derived params, and says whether all lie in the domain's ranges and meet its
// requirements.
bool parameters_settle(const struct case_file *file, struct bindings *params);

// The elements of all buffers plus the blocks of all launches, or infinity.
double parameters_weigh(const struct case_file *file, const struct bindings *params);

// The ends of the domain's range for that name, which are left alone if it has none.
void parameters_range(const struct case_file *file, const char *name, const struct bindings *params,
                      struct number *low, struct number *high);
