// What a backend does for one input: a flat list of steps with every number worked out.
#pragma once

#include "base/hash.h"
#include "subject/subject.h"

enum plan_action {
    PLAN_LAUNCH,
    PLAN_RELOAD,   // every module's globals go back to their initial values
    PLAN_SAVE,     // copy a storage aside
    PLAN_EXCHANGE, // swap a storage's bytes with the copy that was put aside
};

struct plan_argument {
    bool is_pointer;
    size_t storage; // of a pointer: the index of the case's buffer that owns the memory
    int64_t offset; // of a pointer, in bytes
    uint64_t bits;  // of a scalar
};

struct plan_step {
    enum plan_action action;
    size_t storage; // of a save or an exchange
    // Of a launch:
    size_t launch;    // among the case's launches, which gives the module and the entry
    uint32_t grid[3]; // a grid with no blocks launches nothing
    size_t argument_count;
    const struct plan_argument *arguments;
};

// The most blocks that a GPU launches on that axis.
static inline uint32_t plan_grid_limit(int axis) {
    return axis == 0 ? INT32_MAX : UINT16_MAX;
}

// Fails, naming the limit, for a grid that no GPU launches. Every launch is checked as its step is
// made, so that no executor ever meets one.
bool plan_check_grid(const uint32_t grid[3], struct error *error);

struct plan {
    LIST(struct plan_step) steps;
};

// A change to how a case is launched, at every repeat of that launch.
enum plan_change {
    PLAN_UNCHANGED,
    PLAN_AXIS_SHORT,      // one block fewer on `axis`
    PLAN_AXIS_ONE,        // at most one block on `axis`
    PLAN_AXIS_DOUBLED,    // twice the blocks on `axis`, which has one, so no limit is passed
    PLAN_LAUNCH_DROPPED,  //
    PLAN_LAUNCH_DELAYED,  // it changes places with the launch after it
    PLAN_STORAGE_STALE,   // it sees `storage` as that was before `producer` last ran
    PLAN_MODULES_RELOADED // before it
};

struct plan_edit {
    enum plan_change change;
    size_t launch;
    int axis;
    size_t storage;
    size_t producer;
};

// The result lives in `arena`, and may share the arguments of `plan`.
struct plan plan_apply(struct arena *arena, const struct plan *plan, const struct plan_edit *edit);

// The case with one thing changed: a module, or the way it is launched. A zeroed variant is the
// original.
struct variant {
    const struct ir_module *module; // stands in for the case's module at `module_index`, or NULL
    size_t module_index;
    struct plan_edit edit;
};

// Of its grid and its arguments.
struct hash plan_hash_step(const struct plan_step *step);
