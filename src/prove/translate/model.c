// Each launch of the original is translated twice. The first pass assumes nothing of memory, and
// finds which storages each launch may read and write. The second assumes that, and so can use the
// domain's ranges for data that nothing has written. A mutant is translated under the same
// assumption, and has no proof if it writes anything more.
#include "prove/translate/model.h"

#include "prove/solve/solver.h"

enum {
    TRANSLATION_STEPS = 2000000,
};

static struct trace translate_original(struct model *model, size_t launch, struct usage usage) {
    const struct subject *subject = model->environment.subject;
    const struct ir_module *module = subject->modules.items[subject->launches.items[launch].module];
    struct trace_request request = {&model->environment, launch, module, .usage = usage};
    model->graph.steps = TRANSLATION_STEPS;
    struct trace trace = trace_translate(&model->graph, &request);
    if (trace.is_lost) {
        trace.read = STORAGES_ANY;
        trace.written = STORAGES_ANY;
        trace.inspects_bits = true;
    }
    return trace;
}

// Goes by traces that took nothing for granted.
static struct usage usage_of(const struct model *model, size_t launch) {
    struct usage usage = {.written = model->launches[launch].trace.written};
    for (size_t i = 0; i < model->environment.subject->launches.count; i++) {
        const struct trace *trace = &model->launches[i].trace;
        usage.changed |= i <= model->environment.launches[launch].last_before ? trace->written : 0;
        usage.read |= trace->read;
        usage.inspects_bits |= trace->inspects_bits;
    }
    return usage;
}

void model_create(struct model *model, const struct subject *subject, unsigned lifted) {
    size_t count = subject->launches.count;
    *model = (struct model){.graph = {.solver = solver_refutes, .steps = TRANSLATION_STEPS}};
    model->environment = environment_create(&model->graph, subject, lifted);
    model->launches = ARENA_NEW(&model->graph.arena, struct model_launch, count);
    struct usage anything = {STORAGES_ANY, STORAGES_ANY, STORAGES_ANY, true};
    for (size_t i = 0; i < count; i++) {
        model->launches[i].trace = translate_original(model, i, anything);
    }
    for (size_t i = 0; i < count; i++) {
        model->launches[i].usage = usage_of(model, i);
    }
    for (size_t i = 0; i < count; i++) {
        struct model_launch *launch = &model->launches[i];
        launch->trace = translate_original(model, i, launch->usage);
        launch->hash = trace_hash(&launch->trace);
    }
    map_free(&model->graph.memo);
}

struct graph model_graph(const struct model *model) {
    return (struct graph){
        .base = &model->graph, .solver = solver_refutes, .is_too_deep = model->graph.is_too_deep};
}

struct trace model_translate(const struct model *model, struct graph *graph, size_t launch,
                             const struct ir_module *module, const struct map *diverged) {
    const struct model_launch *original = &model->launches[launch];
    if (original->trace.is_lost) {
        return original->trace;
    }
    struct trace_request request = {&model->environment, launch,           module,
                                    original->usage,     &original->trace, diverged};
    graph->steps = TRANSLATION_STEPS;
    struct trace trace = trace_translate(graph, &request);
    trace.is_lost |= (trace.written & ~original->usage.written) != 0;
    return trace;
}

static bool has_one_block(const struct model *model, size_t launch, int axis) {
    const struct environment_launch *known = &model->environment.launches[launch];
    struct graph graph = model_graph(model);
    graph.facts = known->facts;
    graph.steps = TRANSLATION_STEPS;
    bool holds = logic_holds(&graph, logic_compare_to(&graph, IR_LESS_EQUAL, known->grid[axis], 1));
    holds &= !graph.is_too_deep;
    graph_free(&graph);
    return holds;
}

// A launch with no effect and no read that may fault can be dropped.
static bool does_nothing(const struct trace *trace) {
    for (size_t i = 0; i < trace->reads.count; i++) {
        if (!trace->reads.items[i].is_in_bounds) {
            return false;
        }
    }
    return !trace->is_lost && trace->effects.count == 0;
}

bool model_ignores(const struct model *model, const struct plan_edit *edit) {
    const struct model_launch *launch = &model->launches[edit->launch];
    switch (edit->change) {
    case PLAN_UNCHANGED:
        return true;
    case PLAN_AXIS_ONE:
        return has_one_block(model, edit->launch, edit->axis);
    case PLAN_LAUNCH_DROPPED:
        return does_nothing(&launch->trace);
    case PLAN_STORAGE_STALE:
        return !((launch->trace.read | launch->trace.written) & storages_of(edit->storage));
    case PLAN_MODULES_RELOADED:
        return !(launch->usage.changed & STORAGES_PRIVATE);
    default:
        return false;
    }
}
