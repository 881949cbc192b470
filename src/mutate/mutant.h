// The mutants of a subject: finding them, naming them and making their modules.
#pragma once

#include "mutate/mutator.h"

typedef LIST(struct mutant *) mutant_list;

// One change to the source. A front end may have unrolled or inlined its site, and it is then made
// in every copy.
struct mutant {
    const struct subject *subject;
    const struct mutator *mutator;
    const char *id;           // CASE/MUTATOR/SITE
    const char *source_id;    // as pytest names it (see source_id.h); NULL if that is not known
    const char *source_alias; // the id of its whole line, which release 0.1 gave; NULL if the same
    const char *named_id;     // an id made from its `source_name`; NULL if that is only its key
    bool is_split;            // its copies' ids are also those of another mutant's copies
    struct hash source_key;   // the same for this change in every specialisation of its function
    const char *key;          // tells it from its mutator's other offers at the site
    const char *source_name;  // likewise, but alike in every specialisation; NULL at a launch
    const char *description;
    const struct ir_location *location; // a launch mutant's is in the case file; may be NULL
    int site;                           // the origin of the op that it was offered at, or 0
    int offer;                          // which of the mutator's offers there with that key
    int blamed;                         // the origin of the op at `location`, or 0
    const struct flow *flow;            // of the original; the set owns it
    const struct alignment *alignment;  // likewise; NULL with no Python source
    struct variant variant;             // its module is NULL until mutant_build
    // The same change in each copy alone, in the order of the text. There is at least one, and the
    // site and location above are the first's.
    mutant_list copies;
};

struct mutant_set {
    struct arena arena;
    LIST(struct mutant) mutants;  // in the order of the text, then of the mutators, then launches
    LIST(struct mutant) unmerged; // all their copies, likewise; release 0.1 had these as mutants
    size_t unpinned;              // the sites left out for want of a pin
};

// Fills the set with every mutant that these mutators offer. An id does not depend on which others
// are given.
void mutant_find_all(struct mutant_set *set, const struct subject *subject,
                     const struct mutator *const *mutators, size_t mutator_count);
// Also releases each mutant.
void mutant_set_free(struct mutant_set *set);

// Makes the mutant's module, if it has one, and verifies it. Failing that is a fault in its
// mutator. Threads may build different mutants of one subject at once.
bool mutant_build(struct mutant *mutant, struct error *error);
void mutant_release(struct mutant *mutant);

// About how many it has once it is built.
size_t mutant_ops(const struct mutant *mutant);
// Tells it from every other mutant of its subject, without building it.
struct hash mutant_identity(const struct mutant *mutant);
// Of a built mutant's module, or of its change to the launches.
struct hash mutant_hash(const struct mutant *mutant);

// Whether one of its copies was offered at the op of that origin.
bool mutant_is_at(const struct mutant *mutant, int origin);

// Whether that is either of its own ids.
bool mutant_has_id(const struct mutant *mutant, const char *id);
// The same, or one of a copy's.
bool mutant_answers_to(const struct mutant *mutant, const char *id);
