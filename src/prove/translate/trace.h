// What one block of one launch does, in terms. Branches have become conditions, and each loop has
// been gone through once, for an arbitrary trip.
#pragma once

#include "prove/term/float_op.h"
#include "prove/translate/environment.h"

// Something that happens in each lane where its guard holds.
struct event {
    struct hash signature; // all of it that is not a term
    int site;              // the op, which has the same number in a mutant
    int fused;             // the site of the nearest loop around it that stands for two, or 0
    size_t epoch;          // how many effects come before it
    const struct term *guard;
    int count;
    const struct term *const *operands;
    enum likeness likeness; // how alike the floats among them must be
    bool is_in_bounds;      // of a read
    // Of a weak store, which only passes its token on if it has no lane to write:
    const struct ir_type *tile; // whose lanes the guard speaks of
    const struct term *token;   // its result; the first operand of that is the token that it takes
};

typedef LIST(struct event) event_list;

// A value that a loop carries, or one that a `loop` ends with.
struct trace_slot {
    const struct ir_type *type;
    const struct term *variable; // a TERM_CARRIED, with the range of every trip's value
    const struct term *initial;  // NULL for the result of a `loop`
    const struct term *next;
};

struct trace_loop {
    int site;
    const struct term *trip;
    const struct term *done;     // how many trips came before this one
    const struct term *goes_on;  // whether this trip is made, and gives the slots their next values
    const struct term *again;    // of a `loop`: whether this trip leads to another
    const struct term *is_early; // if it stands for two loops: whether the first makes this trip
    int slot_count;
    struct trace_slot *slots;
};

struct trace {
    bool is_lost;         // past a limit or of an unknown form, so the rest means nothing
    event_list effects;   // in order: writes, atomics, text, assertions and the ends of loops
    event_list reads;     // those that may stray or race
    event_list undefined; // undefined behaviour
    LIST(struct trace_loop) loops;
    storages read;
    storages written;
    bool inspects_bits; // of a float
};

// What is taken to be true of memory during a launch.
struct usage {
    storages written; // by this launch
    storages changed; // by it, or by any that may run before it
    storages read;    // by any launch
    bool inspects_bits;
};

// A slot has diverged if the mutant defines it differently, and so it needs a variable of its own.
// This is its key in a set of those.
static inline uint64_t diverged_key(int site, int slot) {
    return (uint64_t)(uint32_t)site << 32 | (uint32_t)slot;
}

struct trace_request {
    const struct environment *environment;
    size_t launch;
    const struct ir_module *module;
    struct usage usage;
    const struct trace *original; // gives a first guess at each loop's ranges; may be NULL
    const struct map *diverged;   // may be NULL
};

// The trace lives in the graph, whose facts become those of the launch.
struct trace trace_translate(struct graph *graph, const struct trace_request *request);

// Traces with the same hash do the same.
struct hash trace_hash(const struct trace *trace);
// NULL if there is none.
const struct trace_loop *trace_find_loop(const struct trace *trace, int site);
// Adds the slots of `mutant` that are not defined exactly as in `original`. Returns whether any is
// new.
bool trace_find_diverged(const struct trace *original, const struct trace *mutant,
                         struct map *diverged);
