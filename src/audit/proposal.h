// An input that the audit may suggest. It is judged by reading its text, so the case file that gets
// that text gives exactly the data that was judged.
#pragma once

#include "audit/dials.h"
#include "base/random.h"
#include "case/yaml/document.h"

// What proposals for one case are made from.
struct repertoire {
    struct arena *arena;
    const struct case_file *file;
    const struct node *inputs; // as the file has them
    struct landmarks landmarks;
    dial_list dials;
    double heaviest; // by dials_weigh
};

struct proposal {
    unsigned seed;
    struct bindings params; // all of the case's
    size_t model;           // the input that it takes after
    // For each buffer: a theme, or PROPOSAL_AS_MODEL for the model's own generator.
    size_t *themes;
};

#define PROPOSAL_AS_MODEL SIZE_MAX

bool proposal_open_repertoire(struct repertoire *repertoire, struct arena *arena,
                              const struct case_file *file, struct error *error);

// A copy of that input, to vary. All proposals live in the repertoire's arena.
struct proposal proposal_like(const struct repertoire *repertoire, size_t model, unsigned seed);
struct proposal proposal_copy(const struct repertoire *repertoire, const struct proposal *proposal);
void proposal_set_theme(const struct repertoire *repertoire, struct proposal *proposal,
                        size_t theme);
// Other params and other data, as the seed decides.
struct proposal proposal_at_random(const struct repertoire *repertoire, unsigned seed);

// Whether its params are legal, and it is not too large to try. Works out the derived params.
bool proposal_settle(const struct repertoire *repertoire, struct proposal *proposal);

// A few words on what it holds, such as "ragged-large".
const char *proposal_traits(const struct repertoire *repertoire, const struct proposal *proposal);
// One flow map.
const char *proposal_text(const struct repertoire *repertoire, const struct proposal *proposal,
                          const char *name);
