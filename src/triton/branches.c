// Structuring. Triton writes an early return as a graph of blocks with no cycle, and Tile IR has
// only nested ops. A branch becomes an `if` whose arms run up to their *join*, and the translation
// goes on from there.
//
// An entry may return from inside an arm, so its join is the first block that both arms can reach.
// An inlined function may not, so its join is the first that both must reach: their post-dominator.
// A block that several arms run through before the join is translated once for each.
#include "triton/importer.h"

struct graph {
    struct importer *importer;
    const struct step *call;
    bool is_entry;
    const struct ttir_block *blocks;
    size_t exit;        // the index after the last block, to which every return jumps
    LIST(size_t) order; // each block comes after those that it jumps to
    // For each block, whether it can or must reach each other; NULL for one that was not visited.
    bool **reaches;
};

// A jump, with what it passes on.
struct edge {
    size_t target;
    value_list values;
    bool has_returned; // so it leads nowhere
};

static bool find_target(const struct graph *graph, const struct ttir_statement *last, size_t jump,
                        size_t *target) {
    const char *label = last->jumps.items[jump].label;
    for (*target = 1; *target < graph->exit; ++*target) {
        if (strcmp(graph->blocks[*target].label, label) == 0) {
            return true;
        }
    }
    return importer_fail(graph->importer, last, "there is no block ^%s", label);
}

static bool check_terminator(const struct graph *graph, const struct ttir_block *block) {
    static const char *const by_jumps[] = {"tt.return", "cf.br", "cf.cond_br"};
    const struct ttir_statement *last =
        block->statements.count ? &block->statements.items[block->statements.count - 1] : NULL;
    return (last && last->jumps.count < COUNT_OF(by_jumps) &&
            strcmp(last->op, by_jumps[last->jumps.count]) == 0) ||
           importer_fail(graph->importer, last ? last : graph->importer->frame->function,
                         "a function's block must end in tt.return, cf.br or cf.cond_br");
}

static bool visit(struct graph *graph, size_t index) {
    const struct ttir_block *block = &graph->blocks[index];
    if (!check_terminator(graph, block)) {
        return false;
    }
    const struct ttir_statement *last = &block->statements.items[block->statements.count - 1];
    bool *own = graph->reaches[index] = ARENA_NEW(graph->importer->arena, bool, graph->exit + 1);
    for (size_t jump = 0; jump < last->jumps.count; jump++) {
        size_t target;
        if (!find_target(graph, last, jump, &target) ||
            (!graph->reaches[target] && !visit(graph, target))) {
            return false;
        }
        const bool *other = graph->reaches[target];
        if (!other[target] || target == index) {
            return importer_fail(graph->importer, last, "a loop of blocks is not supported");
        }
        for (size_t i = 0; i < graph->exit; i++) {
            own[i] = graph->is_entry || jump == 0 ? own[i] || other[i] : own[i] && other[i];
        }
    }
    own[index] = true;
    LIST_ADD(graph->importer->arena, graph->order, index);
    return true;
}

// Where an entry's arms never meet, one that does not reach `stop` returns. The other one is then
// not nested in the `if`, but follows it.
static size_t find_join(const struct graph *graph, const struct edge *arms, size_t stop) {
    const bool *first = graph->reaches[arms[0].target];
    const bool *second = graph->reaches[arms[1].target];
    for (size_t i = graph->order.count; i-- > 0;) {
        if (first[graph->order.items[i]] && second[graph->order.items[i]]) {
            return graph->order.items[i];
        }
    }
    return graph->is_entry ? arms[!first[stop]].target : graph->exit;
}

static bool take_jump(const struct graph *graph, const struct ttir_statement *last, size_t jump,
                      struct edge *edge) {
    *edge = (struct edge){0};
    return find_target(graph, last, jump, &edge->target) &&
           importer_look_up(graph->importer, last->jumps.items[jump].arguments, &edge->values);
}

static bool follow(const struct graph *graph, struct edge *edge, size_t stop);

static bool branch(const struct graph *graph, const struct ttir_statement *last, struct edge *edge,
                   size_t stop) {
    struct importer *importer = graph->importer;
    const struct step step = {.statement = last};
    struct edge arms[2];
    if (edge->values.count != 1 || !edge->values.items[0].tile.ptr) {
        return importer_malformed(importer, &step);
    }
    if (!take_jump(graph, last, 0, &arms[0]) || !take_jump(graph, last, 1, &arms[1])) {
        return false;
    }
    struct ir_builder outside = importer->here;
    struct order before = importer->order;
    struct ir_draft draft = {.opcode = IR_IF};
    ir_draft_add(&draft, IR_CONDITION, edge->values.items[0].tile);
    MlirOperation op = ir_build(&outside, &draft);
    *edge = (struct edge){find_join(graph, arms, stop), .has_returned = true};
    for (int i = 0; i < 2; i++) {
        importer->here.block = ir_body(op, i);
        importer->order = before;
        if (!follow(graph, &arms[i], edge->target)) {
            return false;
        }
        if (!arms[i].has_returned) {
            *edge = edge->has_returned ? arms[i] : *edge;
            if (!carried_end_block(importer, &step, IR_YIELD, arms[i].values, edge->values)) {
                return false;
            }
        }
    }
    importer->here = outside;
    if (edge->has_returned) {
        ir_make_terminator(&outside, IR_RETURN, 0, NULL);
    } else {
        edge->values = carried_add_results(importer, op, edge->values);
    }
    return true;
}

// Translates blocks until the edge leads to `stop`, or the entry has returned.
static bool follow(const struct graph *graph, struct edge *edge, size_t stop) {
    struct importer *importer = graph->importer;
    if (++importer->depth > TTIR_MAX_DEPTH) {
        return importer_fail(importer, graph->call->statement, "this nests more than %d deep",
                             TTIR_MAX_DEPTH);
    }
    bool ok = true;
    while (ok && !edge->has_returned && edge->target != stop) {
        const struct ttir_block *block = &graph->blocks[edge->target];
        const struct ttir_statement *function = importer->frame->function;
        const struct ttir_statement *last;
        ok = importer_bind(importer, graph->call->statement,
                           edge->target ? block->arguments : function->bound, edge->values) &&
             importer_run(importer, block, &last) &&
             importer_look_up(importer, last->operands, &edge->values);
        if (ok && last->jumps.count) {
            ok = last->jumps.count == 1 ? take_jump(graph, last, 0, edge)
                                        : branch(graph, last, edge, stop);
        } else if (ok && graph->is_entry) {
            ir_make_terminator(&importer->here, IR_RETURN, 0, NULL);
            edge->has_returned = true;
        } else {
            edge->target = graph->exit;
        }
    }
    importer->depth--;
    return ok;
}

bool branches_import(struct importer *importer, const struct step *call, bool is_entry,
                     value_list *results) {
    const ttir_region *region = importer->frame->function->regions.items;
    struct graph graph = {
        importer,      call,          is_entry,
        region->items, region->count, .reaches = ARENA_NEW(importer->arena, bool *, region->count)};
    struct edge edge = {.values = call->operands};
    bool ok = importer_charge(importer, call->statement, region->count * region->count / 64) &&
              visit(&graph, 0) && follow(&graph, &edge, graph.exit);
    *results = edge.values;
    return ok;
}
