// An input that the audit may suggest. It is judged by reading its text, so the case file that gets
// that text gives exactly the data that was judged.
#pragma once

#include "audit/parameters.h"
#include "base/random.h"
#include "case/yaml/document.h"

// What proposals for one case are made from.
struct search_space {
    struct arena *arena;
    const struct case_file *file;
    const struct node *inputs; // as the file has them
    struct constants constants;
    parameter_list parameters;
    double heaviest; // by parameters_weigh
};

struct proposal {
    unsigned seed;
    struct bindings params; // all of the case's
    size_t model;           // the input that it takes after
    // For each buffer: a distribution, or PROPOSAL_AS_MODEL for the model's own generator.
    size_t *distributions;
};

#define PROPOSAL_AS_MODEL SIZE_MAX

bool proposal_open_space(struct search_space *space, struct arena *arena,
                         const struct case_file *file, struct error *error);

// A copy of that input, to vary. All proposals live in the space's arena.
struct proposal proposal_like(const struct search_space *space, size_t model, unsigned seed);
struct proposal proposal_copy(const struct search_space *space, const struct proposal *proposal);
void proposal_set_distribution(const struct search_space *space, struct proposal *proposal,
                               size_t distribution);
// Other params and other data, as the seed decides.
struct proposal proposal_at_random(const struct search_space *space, unsigned seed);

// Whether its params are legal, and it is not too large to try. Works out the derived params.
bool proposal_settle(const struct search_space *space, struct proposal *proposal);

// A few words on what it holds, such as "ragged-large".
const char *proposal_traits(const struct search_space *space, const struct proposal *proposal);
// One flow map.
const char *proposal_text(const struct search_space *space, const struct proposal *proposal,
                          const char *name);
