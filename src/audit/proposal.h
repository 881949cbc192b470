// Proposals: recipes for the inputs that an audit tries. One starts as a copy of one of the case's
// own inputs, its model, and then has params and data replaced.
#pragma once

#include "audit/layouts.h"
#include "audit/parameters.h"
#include "case/case.h"

// What proposals for one case are made from. They all live in its arena.
struct search_space {
    struct arena *arena;
    const struct case_file *file;
    const struct subject *subject; // the file's
    struct constants constants;
    parameter_list parameters;
    LIST(enum layout) layouts; // that apply to the case
    double heaviest;           // the limit on parameters_weigh
};

struct proposal {
    unsigned seed;
    struct bindings params; // all of the case's
    const struct case_input *model;
    size_t *distributions; // for each buffer; PROPOSAL_AS_MODEL keeps the model's generator
    enum layout layout;
};

#define PROPOSAL_AS_MODEL SIZE_MAX

struct search_space proposal_space(struct arena *arena, const struct case_file *file);

// The case's first input, with that distribution in every buffer that it suits.
struct proposal proposal_from_first(const struct search_space *space, size_t distribution,
                                    unsigned seed);
// A copy in which one param has another value.
struct proposal proposal_with(const struct search_space *space, const struct proposal *proposal,
                              const struct parameter *parameter, struct number value);
// A copy in which one buffer has another distribution.
struct proposal proposal_with_data(const struct search_space *space,
                                   const struct proposal *proposal, size_t buffer,
                                   size_t distribution);
// A model, params and data that are all drawn from the seed.
struct proposal proposal_at_random(const struct search_space *space, unsigned seed);

// The distribution that a buffer really gets, which is PROPOSAL_AS_MODEL if its own does not suit.
size_t proposal_distribution(const struct search_space *space, const struct proposal *proposal,
                             size_t buffer);
// Its kind of data: the first such distribution that is not the model's, if there is one.
size_t proposal_kind(const struct search_space *space, const struct proposal *proposal);

// Works out the strides and the derived params. Returns false if the proposal is outside the domain
// or too heavy.
bool proposal_complete(const struct search_space *space, struct proposal *proposal);

// The input that a completed proposal stands for, which lives in `arena`. It is named after what it
// holds, as in "ragged-large", but its data follows only its seed, so it may be renamed.
struct case_input proposal_input(const struct search_space *space, const struct proposal *proposal,
                                 struct arena *arena);
