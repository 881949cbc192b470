// The original of a case, as one trace for each launch. It does not change once made.
#pragma once

#include "prove/translate/trace.h"
#include "subject/plan.h"

struct model_launch {
    struct usage usage;
    struct trace trace;
    struct hash hash;
};

struct model {
    struct graph graph;
    struct environment environment;
    struct model_launch *launches;
};

// It does not make the assumptions in `lifted`. The caller frees the model's graph.
void model_create(struct model *model, const struct subject *subject, unsigned lifted);

// A graph for one thread, on top of the model's. The caller frees it.
struct graph model_graph(const struct model *model);
// The trace of a launch with another module. It is lost if it breaks what the model takes to be
// true of memory. `diverged` may be NULL.
struct trace model_translate(const struct model *model, struct graph *graph, size_t launch,
                             const struct ir_module *module, const struct map *diverged);

// Whether the change to the launches can make no difference.
bool model_ignores(const struct model *model, const struct plan_edit *edit);
