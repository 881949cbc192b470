// Terms: what one lane of a value is, as a symbolic function of the launch and of the lane's
// position. They are hash-consed: a graph holds each term once, so comparing two addresses compares
// two whole expressions, as in value numbering. Each term carries its range. The constructors in
// this folder simplify as they build, so that most equal expressions become the same term.
//
// Every term has a value everywhere, and its range holds everywhere. But a term that was built
// under some facts equals what the kernel computes only where those facts hold.
#pragma once

#include "base/hash.h"
#include "base/list.h"
#include "base/map.h"
#include "base/stop.h"
#include "prove/range/float_range.h"

enum term_kind {
    // These have the range that they were made with. All of the rest work it out.
    TERM_CONSTANT,
    TERM_PARAM,    // of the case
    TERM_BASE,     // the address of a storage, a global or an allocation
    TERM_BLOCK,    // a block id, below (blocks)
    TERM_TRIP,     // numbers the trips of a loop
    TERM_LANE,     // a position on the tile's `index`-th axis that is longer than 1
    TERM_BOUND,    // a position that the fold of this `level` runs over
    TERM_CHOSEN,   // an arbitrary position: what holds of it holds of all
    TERM_ARGUMENT, // of a combiner
    TERM_INPUT,    // what the case put at (address), perhaps between (low, high)
    TERM_OPAQUE,   // a function of its operands of which only the range is known
    TERM_CARRIED,  // a loop's variable in the current trip, at (lane)
    TERM_RESULT,   // and after the last
    TERM_SEALED,   // (tile, lane): one lane of a tile that is too large to substitute into
    TERM_TABLE,    // a constant with several values, at (lane)
    // Integers. The value of an integer in the IR is signed, and that of an i1 is 0 or 1.
    TERM_POLY,      // the sum of each operand times its factor, and one more factor
    TERM_PRODUCT,   // of two or more operands
    TERM_GROUP,     // its operand, kept whole because it is too large to multiply out
    TERM_QUOTIENT,  // rounded down; 0 if the divisor is below 1
    TERM_REMAINDER, // likewise
    TERM_POWER,     // of two, with the exponent held between 0 and 64
    TERM_BITWISE,
    // Conditions, which are never operands of arithmetic.
    TERM_NONNEGATIVE,
    TERM_ORDERING, // two floats compare in one of the ways that `index` has
    TERM_ALL,
    TERM_NOT, // of an ALL
    // The rest.
    TERM_SELECT,
    TERM_INTEGER_OP, // one that has no form above
    TERM_FLOAT_OP,   // with a float for an operand or for the result
    TERM_ZERO,       // its operand, which is known to be one of the zeros
    TERM_FOLD,       // see fold.h
    TERM_PRODUCTS,   // (accumulator, product): a float matrix product
    TERM_JOIN,       // of tokens
    TERM_INVARIANT,  // a fact (carried, condition): where that holds, the slot has that range
};

// What tells apart the terms of one kind, besides their operands. Has no padding.
struct label {
    struct operation operation;
    uint32_t index;
    uint16_t level; // of a fold, or the depth of a loop
    uint8_t kind;
    bool is_diverged; // of a variable of a mutant's loop: it is not the original's
    int64_t extent;
    struct hash key;
};

// What a term depends on: lanes, the positions of folds and the trips of loops.
#define FREE_LANES ((uint64_t)1)
#define FREE_BOUND(level) ((uint64_t)1 << (level))
#define FREE_LOOP(depth) ((uint64_t)1 << (TERM_MAX_LEVEL + 1 + (depth)))
#define FREE_LOOPS_TO(depth) (2 * FREE_LOOP(depth) - FREE_LOOP(0))
#define FREE_BOUNDS (FREE_LOOP(0) - 2)

enum {
    TERM_MAX_LEVEL = 30,
    TERM_MAX_LOOPS = 16,
    TERM_MAX_DEPTH = 1500, // keeps recursion over terms well inside a stack
};

struct term {
    struct label label;
    bool is_float;
    union {
        struct interval interval;
        struct float_range range;
    };
    int count;
    const struct term *const *operands;
    const wide *factors;
    const void *payload; // a sealed tile's type, or a table's elements; `key` stands for it

    // Filled in by term_make:
    struct hash hash; // the same in every graph
    uint64_t free;    // the FREE_ bits of the variables that it depends on
    uint32_t id;
    uint16_t depth;
    uint16_t rank;   // the solver removes terms of higher rank first
    uint16_t weight; // how many nodes depend on lanes, counted as a tree
    uint16_t height; // the highest level of a fold inside
};

// Conditions that are taken to hold, newest first. None is an ALL.
struct facts {
    const struct term *condition;
    const struct facts *rest;
    uint64_t key;
};

struct graph;

// Whether the condition is false wherever the graph's facts hold.
typedef bool refuter(struct graph *graph, const struct term *condition);

// A zeroed graph is empty and ready. It belongs to one thread, but many may share it as their base.
struct graph {
    const struct graph *base; // has no base itself, and no longer changes
    struct arena arena;
    struct map terms;
    struct map answers; // the solver's
    struct map memo;    // rewrites
    uint32_t rewrites;
    const struct facts *facts;
    refuter *solver;  // NULL while terms are built without asking about the facts
    bool is_thorough; // the solver may take long over one question
    bool is_too_deep; // past a limit, or hashes collided: nothing in the graph may be trusted
    int64_t steps;    // what is left of the budget, which never counts time
    const atomic_bool *stop; // once set, the budget is spent; may be NULL
};

void graph_free(struct graph *graph);
void graph_assume(struct graph *graph, const struct term *condition);

// Takes the solver away, and returns it for the caller to put back.
static inline refuter *graph_mute(struct graph *graph) {
    refuter *solver = graph->solver;
    graph->solver = NULL;
    return solver;
}

static inline bool graph_is_spent(const struct graph *graph) {
    return graph->steps <= 0 || graph->is_too_deep || stop_is_set(graph->stop);
}

// The term that `draft` describes, with no simplification. Nothing in `draft` needs to last.
const struct term *term_make(struct graph *graph, const struct term *draft);
const struct term *term_integer(struct graph *graph, wide value);
// The value is not a NaN.
const struct term *term_float(struct graph *graph, double value);
const struct term *term_of_bits(struct graph *graph, enum format format, uint64_t bits);
// The same, or a constant if the draft's range leaves one value.
const struct term *term_settle(struct graph *graph, const struct term *draft);

// An integer or a condition with up to two operands, or a constant if the interval has one value.
// Operands that are NULL are left out.
const struct term *term_node(struct graph *graph, struct label label, struct interval interval,
                             const struct term *a, const struct term *b);
// Likewise for a term that may be any value of the format, which its label records.
const struct term *term_any(struct graph *graph, struct label label, enum format format,
                            const struct term *a, const struct term *b);

// Give a draft its range.
void term_set_format(struct term *draft, enum format format);
void term_copy_range(struct term *draft, const struct term *model);
void term_widen_range(struct term *draft, const struct term *other);

static inline bool term_is(const struct term *term, enum term_kind kind) {
    return term->label.kind == kind;
}

// The bytes of the union that the term uses.
static inline size_t term_range_size(const struct term *term) {
    return term->is_float ? sizeof term->range : sizeof term->interval;
}

static inline bool term_is_op(const struct term *term, enum ir_opcode opcode) {
    return term_is(term, TERM_FLOAT_OP) && term->label.operation.opcode == opcode;
}

static inline bool term_is_integer(const struct term *term, wide value) {
    return term_is(term, TERM_CONSTANT) && !term->is_float && term->interval.low == value;
}

static inline bool term_is_condition(const struct term *term) {
    return term->label.kind >= TERM_NONNEGATIVE && term->label.kind <= TERM_NOT;
}

// An order that does not depend on the order of building.
static inline bool term_precedes(const struct term *a, const struct term *b) {
    return a->hash.low < b->hash.low;
}

// Sorts, and returns how many are left once `is_set` has had repeats removed.
int term_sort(const struct term **terms, int count, bool is_set);
