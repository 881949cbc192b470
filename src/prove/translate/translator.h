// The state of the translation of one entry into a trace.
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
    const struct term *guard;
    const struct term **values; // NULL if it is never taken
};

struct exits {
    struct exit continues;
    struct exit breaks;
    struct exit returns;
};

struct translator {
    struct graph *graph;
    const struct trace_request *request;
    struct trace trace;
    struct map values; // to terms, and to views
    // To the condition under which a lane is undefined, as a number. That is undefined behaviour
    // only once the lane reaches memory or control flow.
    struct map taints;
    struct map sites;  // of ops
    struct map owners; // of origins
    int new_sites;
    const struct term *guard; // whether control gets here; it is also among the facts
    int depth;                // of loops
    const struct term *trip;  // of the nearest loop, or NULL
    struct exits *exits;      // of the nearest loop, or NULL
    MlirOperation waiting;    // a loop that is translated with the next one, or a null op
    const struct loop *fused; // the nearest loop that stands for two, or NULL
    const struct term **yielded;
    // The condition for going on after the op. It is 1 unless the op's translation sets it.
    const struct term *goes_on;
};

static inline const struct term *translator_term(const struct translator *translator,
                                                 MlirValue value) {
    return map_pointer(&translator->values, value.ptr);
}

static inline void translator_define(struct translator *translator, MlirValue value,
                                     const void *meaning) {
    map_put_pointer(&translator->values, value.ptr, meaning);
}

// Defines the op's first result.
static inline void translator_result(struct translator *translator, MlirOperation op,
                                     const void *meaning) {
    translator_define(translator, ir_result(op, 0), meaning);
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

// Adds an event to one of the trace's lists. The guard, which may be NULL, is narrowed to the
// current one, and the operands are copied.
void translator_record(struct translator *translator, event_list *events, struct event event);
void translator_undefined(struct translator *translator, MlirOperation op,
                          const struct term *condition);

// The op uses its operands, so an undefined lane is undefined behaviour. A pointer or a value to
// store is used only where `mask` holds.
void translator_use_taints(struct translator *translator, MlirOperation op,
                           const struct term *mask);

// Translates a block that is entered where `condition` holds. Returns the condition, given that,
// for reaching its `yield`, whose operands are then in `yielded`. The guard and the facts are left
// as they were.
const struct term *translate_block(struct translator *translator, MlirBlock block,
                                   const struct term *condition);
// Goes on only where the condition holds.
void translator_restrict(struct translator *translator, const struct term *condition);

struct operation translator_operation(MlirOperation op);

// Defines the op's results and records its events. known.c says which ops each one takes.
typedef void translation(struct translator *translator, MlirOperation op);

translation translate_source, translate_address, translate_alias, translate_join,
    translate_plain_effect, translate_terminator, translate_lanewise, translate_shape,
    translate_packing, translate_reduction, translate_product, translate_tensor_view,
    translate_shape_query, translate_access, translate_if, translate_loop;
