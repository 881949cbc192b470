// What a subject's requirements say of single params, so that it can be built into their terms.
#pragma once

#include "prove/translate/params.h"

struct definition {
    const char *name;
    const struct expression *value; // that equals the param in every legal input
};

struct requirements {
    const struct params *params;
    LIST(const struct expression *) conditions; // each holds, and none is a conjunction
    LIST(struct definition) definitions;        // none leads back to itself
};

// It lives in the params' arena.
struct requirements requirements_read(const struct params *params);

// What the param is to be replaced by, or NULL.
const struct expression *requirements_definition(const struct requirements *requirements,
                                                 const char *name);
// Of a param with no definition: a number that it is a multiple of, and its constant bounds.
wide requirements_step(const struct requirements *requirements, const char *name);
struct interval requirements_bounds(const struct requirements *requirements, const char *name);
