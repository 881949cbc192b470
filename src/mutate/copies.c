// A place in the source does not name an op. One call may give several ops of a kind, and both sums
// of `a + b + c` have the place of `a`. So the ops at each place are first gathered, by union-find,
// into *evaluations* of the expression there: those that feed each other or stand side by side.
// The Nth op of a kind in one evaluation is then a copy of the Nth in every other.
//
// The trips of `total = total + f(i)` feed each other too, and so look like one long evaluation.
// What gives them away is that `f(i)` is computed again at the same place. That shows the period
// with which the ops repeat.
#include "mutate/copies.h"

#include "base/file.h"
#include "base/heap.h"
#include "base/map.h"
#include "ir/walk.h"
#include "subject/place.h"

#include <stdlib.h>

enum {
    // No expression that a person writes has more ops of one kind at one place.
    LONGEST_EXPRESSION = 32,
};

// One for each origin.
struct node {
    MlirOperation op;
    const struct ir_location *place; // its source frame, with the calls that led there; or NULL
    uint64_t kind;                   // its entry, opcode and place, without those calls
    int joined;                      // an earlier op of its evaluation, or itself
    bool has_escaped;                // an op at another place has used it
    // Of an evaluation's first op: the ops from the first origin up to the second are one trip.
    int trip[2];
};

// Python says which frames are the user's. Elsewhere, a frame in another file may be a header's
// operator, which every use of it shares.
const struct ir_location *copies_source_frame(const struct ir_location *location) {
    const struct ir_location *outermost = location;
    while (outermost && outermost->caller) {
        outermost = outermost->caller;
    }
    const struct ir_location *frame = ir_users_frame(location);
    while (frame != outermost && !file_has_extension(frame->file, ".py") &&
           strcmp(frame->file, outermost->file) != 0) {
        frame = frame->caller;
    }
    return frame;
}

void copies_hash_place(struct hash *hash, const struct ir_location *location) {
    const struct ir_location *last = copies_source_frame(location);
    for (const struct ir_location *frame = location; frame;
         frame = frame == last ? NULL : frame->caller) {
        hash_add_string(hash, frame->scope ? frame->file : "");
        hash_add_word(hash, (uint64_t)frame->line << 32 | frame->column);
    }
}

static int evaluation_of(struct node *nodes, int origin) {
    while (nodes[origin].joined != origin) {
        origin = nodes[origin].joined = nodes[nodes[origin].joined].joined;
    }
    return origin;
}

// Constants are shared and hoisted, so they say nothing of which ops belong together.
static bool takes_part(const struct node *node) {
    return node->place && !ir_is(node->op, IR_CONSTANT);
}

static void join_if_alike(struct node *nodes, int a, int b) {
    if (takes_part(&nodes[a]) && takes_part(&nodes[b]) && nodes[a].place == nodes[b].place &&
        !nodes[a].has_escaped && !nodes[b].has_escaped) {
        a = evaluation_of(nodes, a);
        b = evaluation_of(nodes, b);
        nodes[a > b ? a : b].joined = a > b ? b : a;
    }
}

// The origin of the op that gives an operand; 0 for an argument or a token.
static int source_of(MlirOperation op, int position) {
    MlirValue operand = ir_operand_at(op, position);
    return ir_definer(operand).ptr && ir_type_of(operand)->kind != IR_TYPE_TOKEN
               ? ir_origin(ir_definer(operand))
               : 0;
}

static void join_operands(struct node *nodes, int origin) {
    MlirOperation op = nodes[origin].op;
    // A product that was fused into a sum has lost the place that tied its factors together.
    if (ir_is(op, IR_FMA)) {
        join_if_alike(nodes, source_of(op, 0), source_of(op, 1));
    }
    for (int i = 0; i < ir_operand_count(op); i++) {
        struct node *source = &nodes[source_of(op, i)];
        join_if_alike(nodes, source_of(op, i), origin);
        source->has_escaped |= source->place != nodes[origin].place;
    }
}

static struct node *find_evaluations(const struct ir_module *module) {
    struct node *nodes = heap_alloc((size_t)module->origin_count, sizeof *nodes);
    int previous = 0;
    int entry = 0;
    IR_EACH_NESTED_OP (op, module->op) {
        int origin = ir_origin(op);
        const struct ir_location *location = ir_location_of(op);
        entry = ir_is(op, IR_ENTRY) ? origin : entry;
        nodes[origin] = (struct node){op, .joined = origin};
        if (location && location->scope && location->line) {
            struct hash kind = {(uint64_t)entry, ir_opcode(op)};
            copies_hash_place(&kind, location);
            nodes[origin].place = copies_source_frame(location);
            nodes[origin].kind = kind.low;
        }
        if (takes_part(&nodes[origin])) {
            join_if_alike(nodes, previous, origin);
            join_operands(nodes, origin);
            previous = origin;
        }
    }
    return nodes;
}

// The same for the ops of one kind in one evaluation.
static uint64_t group_of(struct node *nodes, int origin) {
    return hash_mix(nodes[origin].kind + (uint64_t)evaluation_of(nodes, origin));
}

static void find_trips(struct node *nodes, int count) {
    struct map takers = {0}; // by group, operand and the place that it comes from
    for (int origin = 1; origin < count; origin++) {
        int *trip = nodes[evaluation_of(nodes, origin)].trip;
        for (int i = 0; takes_part(&nodes[origin]) && i < ir_operand_count(nodes[origin].op); i++) {
            int source = source_of(nodes[origin].op, i);
            const struct ir_location *from = nodes[source].place;
            if (trip[1] || !from || from == nodes[origin].place) {
                continue;
            }
            uint64_t key = hash_mix(group_of(nodes, origin) + (uint64_t)i) + (uintptr_t)from;
            uint64_t earlier;
            if (map_find(&takers, key, &earlier) && (int)earlier < source) {
                trip[0] = (int)earlier;
                trip[1] = origin;
            }
            map_put(&takers, key, (uint64_t)origin);
        }
    }
    map_free(&takers);
}

static uint64_t count_of(const struct map *counts, uint64_t key) {
    uint64_t count = 0;
    map_find(counts, key, &count);
    return count;
}

// Returns the count before.
static uint64_t count_one(struct map *counts, uint64_t key) {
    uint64_t count = count_of(counts, key);
    map_put(counts, key, count + 1);
    return count;
}

int *copies_find(const struct ir_module *module) {
    int count = module->origin_count;
    struct node *nodes = find_evaluations(module);
    find_trips(nodes, count);
    struct map in_all = {0};
    struct map in_a_trip = {0};
    int *firsts = heap_alloc((size_t)count, sizeof *firsts);
    uint64_t *ranks = heap_alloc((size_t)count, sizeof *ranks);
    for (int origin = 1; origin < count; origin++) {
        const int *trip = nodes[evaluation_of(nodes, origin)].trip;
        ranks[origin] = count_one(&in_all, group_of(nodes, origin));
        if (origin >= trip[0] && origin < trip[1]) {
            count_one(&in_a_trip, group_of(nodes, origin));
        }
    }
    struct map first_of = {0};
    for (int origin = 1; origin < count; origin++) {
        uint64_t period = count_of(&in_a_trip, group_of(nodes, origin));
        uint64_t total = count_of(&in_all, group_of(nodes, origin));
        period = period ? period : total > LONGEST_EXPRESSION ? 1 : total;
        uint64_t key = hash_mix(nodes[origin].kind + ranks[origin] % period);
        uint64_t first = (uint64_t)origin;
        if (takes_part(&nodes[origin]) && !map_find(&first_of, key, &first)) {
            map_put(&first_of, key, first);
        }
        firsts[origin] = (int)first;
    }
    map_free(&first_of);
    map_free(&in_a_trip);
    map_free(&in_all);
    free(ranks);
    free(nodes);
    return firsts;
}
