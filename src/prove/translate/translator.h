// Private to src/prove: turning the ops of an entry into a trace.
#pragma once

#include "prove/term/lanes.h"
#include "prove/translate/trace.h"

// A tensor view, or a tiled view of it. Sizes and strides are in elements.
struct view {
    const struct term *base;
    const struct term *sizes[IR_MAX_RANK];
    const struct term *strides[IR_MAX_RANK];
};

// A way out of the body of a loop.
struct exit {
    enum ir_opcode opcode;
    const struct term *guard;
    const struct term **values;
};

typedef LIST(struct exit) exit_list;

struct translator {
    struct graph *graph;
    const struct trace_request *request;
    struct trace trace;
    struct map values; // to terms, and to views
    // To the condition under which a lane is undefined, as a number. That is harm only once the
    // lane reaches memory or control flow.
    struct map taints;
    struct map sites;  // of ops
    struct map owners; // of origins
    int new_sites;
    const struct term *guard; // whether control gets here; it is also among the facts
    int depth;                // of loops
    const struct term *trips[TERM_MAX_LOOPS];
    exit_list *exits; // of the nearest loop, or NULL
    const struct term **yielded;
};

static inline const struct term *translator_term(const struct translator *translator,
                                                 MlirValue value) {
    return map_pointer(&translator->values, value.ptr);
}

static inline void translator_define(struct translator *translator, MlirValue value,
                                     const void *meaning) {
    map_put_pointer(&translator->values, value.ptr, meaning);
}

// NULL if the op has no such operand.
const struct term *translator_operand(const struct translator *translator, MlirOperation op,
                                      enum ir_role role);
// The terms of some of an op's operands, in the graph's arena.
const struct term **translator_operands(struct translator *translator, MlirOperation op,
                                        struct ir_span span);
// Whether each lane is undefined.
const struct term *translator_taint(const struct translator *translator, MlirValue value);
void translator_set_taint(struct translator *translator, MlirValue value,
                          const struct term *condition);

// A number for the op that is its own, and that its copy in a mutant shares.
int translator_site(struct translator *translator, MlirOperation op);
// An unknown that has a new value in each trip of the loops around it.
struct term translator_unknown(const struct translator *translator, struct label label,
                               const struct term *argument, const struct term **operands);

// Each takes the current guard into account.
void translator_effect(struct translator *translator, struct event event);
void translator_undefined(struct translator *translator, MlirOperation op,
                          const struct term *condition);

// Returns the condition, given that the block is entered, for reaching its `yield`, whose operands
// are then in `yielded`. The guard and the facts are left as they were.
const struct term *translate_block(struct translator *translator, MlirBlock block);
// Goes on only where the condition holds.
void translator_restrict(struct translator *translator, const struct term *condition);

struct operation translator_operation(MlirOperation op);
void translate_lanewise(struct translator *translator, MlirOperation op);
void translate_shape(struct translator *translator, MlirOperation op);
void translate_packing(struct translator *translator, MlirOperation op);
void translate_reduction(struct translator *translator, MlirOperation op);
void translate_product(struct translator *translator, MlirOperation op);
void translate_tensor_view(struct translator *translator, MlirOperation op);
void translate_shape_query(struct translator *translator, MlirOperation op);
void translate_access(struct translator *translator, MlirOperation op);
// Each returns the condition for going on after the op, or NULL if control always does.
const struct term *translate_if(struct translator *translator, MlirOperation op);
const struct term *translate_loop(struct translator *translator, MlirOperation op);
