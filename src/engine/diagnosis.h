// What a close look at a mutant showed, once every input had accepted it: the harm that it does,
// and how far its change gets. It holds no pointer that is followed, so it may be copied between
// processes.
#pragma once

#include "result/result.h"

// Each gets further than the one before.
enum survival {
    SURVIVAL_NOT_EXAMINED,
    SURVIVAL_NOT_REACHED,
    SURVIVAL_NOT_INFECTED,
    SURVIVAL_NOT_PROPAGATED,
    SURVIVAL_SAME_OUTPUT, // one of the last three: only its outputs were seen
    SURVIVAL_WITHIN_TOLERANCE,
};

// What no look at the outputs shows. The first three are the interpreter's hazards.
enum harm {
    HARM_STRAY_READ = HAZARD_STRAY_READ,
    HARM_UNDEFINED = HAZARD_UNDEFINED,
    HARM_RACE = HAZARD_RACE,
    // A case's check rejects these two, so they are only left over from a test.
    HARM_INPUT_CHANGED,
    HARM_STRAY_WRITE,
    // A GPU let it through, but on the interpreter it faults, or its outputs rest on lanes that the
    // specification leaves open. The original was seen to do neither.
    HARM_LUCKY,
    HARM_COUNT,
};

// The first instance of each kind, in the order in which they were seen.
struct harm_list {
    unsigned kinds; // a bit for each
    size_t count;
    struct harm_instance {
        enum harm kind;
        struct incident evidence;
    } items[HARM_COUNT];
};

// Of the output that changes most, where no tolerance is known to measure it by.
struct change {
    double largest;   // infinite where one of the two values is not finite
    double magnitude; // of the original's largest finite value
    double precision; // the relative error of rounding to its type; 0 for an integer
    char output[256]; // empty if there is none
};

struct diagnosis {
    enum survival survival;
    struct change change;
    struct harm_list harm;
    struct harm_list original_harm; // on the same launches
    size_t launches;                // that it covers
    bool is_sampled;    // in one of them, the interpreter ran only the blocks at the grid's edges
    bool is_unfinished; // in one of them, the interpreter ran the original to its end and not the
                        // mutant
    uint64_t work;      // that this took, in lanes
};

// The name that reports use.
const char *harm_name(enum harm harm);
void harm_add(struct harm_list *list, enum harm kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void harm_add_hazards(struct harm_list *list, const struct outcome *outcome);
void harm_merge(struct harm_list *whole, const struct harm_list *part);
// The first that is of one of these kinds, or NULL. A stray write goes before all others, as it
// does in a case's check.
const struct harm_instance *harm_find(const struct harm_list *list, unsigned kinds);

// Sets the kind and the message of the defect that this harm is, when the original does it.
// Returns false if it is none.
bool harm_as_defect(struct arena *arena, enum harm harm, const char *evidence,
                    struct defect *defect);

// As a fraction of the magnitude; 0 for no change.
double change_relative(const struct change *change);
// Whether it is more than a few rounding errors, which no tolerance should reject.
bool change_exceeds_rounding(const struct change *change);

// Adds the harm of `part`, and takes its change if that gets further. Returns whether it did.
bool diagnosis_merge(struct diagnosis *whole, const struct diagnosis *part);
