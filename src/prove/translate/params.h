// What the way that a case uses its params says of their values, whatever its domain.
#pragma once

#include "prove/range/interval.h"
#include "subject/subject.h"

struct params {
    struct arena *arena;
    const struct subject *subject;
    LIST(const char *) integers; // the names that no legal input makes a real
};

void params_open(struct params *params, struct arena *arena, const struct subject *subject);

// Whether the param never has a fraction. An integer operand may be given a whole real, such
// as 4.0, which counts as an integer does, except that `/` does not round it.
bool params_is_whole(const struct params *params, const char *name);
// Of an expression whose names and numbers are all whole.
bool params_may_be_real(const struct params *params, const struct expression *expression);
// Of a whole param: a size is not negative, and a scalar fits its type.
struct interval params_span(const struct params *params, const char *name);

// Whether the expression, which may be NULL, is just that name.
bool params_is_name(const struct expression *expression, const char *name);
