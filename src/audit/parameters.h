// The params that a search may vary, and the values worth trying for each.
#pragma once

#include "audit/constants.h"

struct parameter {
    size_t index; // among the subject's params
    bool is_size;
    LIST(struct number) values;
    // How many of those values the original has passed and failed on.
    int accepted;
    int rejected;
};

typedef LIST(struct parameter) parameter_list;

parameter_list parameters_find(struct arena *arena, const struct subject *subject,
                               const struct constants *constants);

// Whether a buffer's shape, a grid or a repeat depends on the param.
bool parameters_is_size(const struct subject *subject, const char *name);

// A kernel that has the param's value built in fails at every other, so the search stops varying
// it.
static inline bool parameter_is_stuck(const struct parameter *parameter) {
    return parameter->accepted == 0 && parameter->rejected >= 4;
}

// Works out the derived params, and returns whether all the params are within the domain. This only
// spares the search hopeless tries: an input is checked in full when its data is generated.
bool parameters_complete(const struct subject *subject, struct bindings *params);

// The cost of an input with these params: the elements of all buffers plus the blocks of all
// launches. It is infinite if a shape has no value.
double parameters_weigh(const struct subject *subject, const struct bindings *params);
