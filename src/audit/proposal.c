#include "audit/proposal.h"

#include "audit/distributions.h"
#include "base/random.h"

#include <math.h>

enum {
    HEAVIEST_BY_DEFAULT = 1 << 19,
    // Most proposals are kept far lighter, since a small input that kills is as good as any.
    USUAL_WEIGHT = 1 << 15,
    DRAWS = 200,
};

struct search_space proposal_space(struct arena *arena, const struct case_file *file) {
    const struct subject *subject = &file->subject;
    struct search_space space = {arena, file, subject, constants_find(arena, subject),
                                 .heaviest = HEAVIEST_BY_DEFAULT};
    space.parameters = parameters_find(arena, subject, &space.constants);
    for (enum layout layout = 0; layout < LAYOUT_COUNT; layout++) {
        if (layout_applies(file, layout)) {
            LIST_ADD(arena, space.layouts, layout);
        }
    }
    LIST_EACH (input, file->inputs) {
        space.heaviest = fmax(space.heaviest, 2 * parameters_weigh(subject, &input->params));
    }
    return space;
}

static void set_distribution(const struct search_space *space, struct proposal *proposal,
                             size_t distribution) {
    proposal->distributions = ARENA_NEW(space->arena, size_t, space->subject->buffers.count);
    for (size_t i = 0; i < space->subject->buffers.count; i++) {
        proposal->distributions[i] = distribution;
    }
}

struct proposal proposal_from_first(const struct search_space *space, size_t distribution,
                                    unsigned seed) {
    const struct case_input *model = &space->file->inputs.items[0];
    struct proposal proposal = {seed, bindings_copy(space->arena, &model->params), .model = model};
    set_distribution(space, &proposal, distribution);
    return proposal;
}

struct proposal proposal_with(const struct search_space *space, const struct proposal *proposal,
                              const struct parameter *parameter, struct number value) {
    struct proposal copy = *proposal;
    copy.params = bindings_copy(space->arena, &proposal->params);
    copy.params.items[parameter->index].value = value;
    return copy;
}

struct proposal proposal_with_data(const struct search_space *space,
                                   const struct proposal *proposal, size_t buffer,
                                   size_t distribution) {
    struct proposal copy = *proposal;
    copy.distributions = arena_copy(space->arena, proposal->distributions,
                                    space->subject->buffers.count * sizeof *copy.distributions);
    copy.distributions[buffer] = distribution;
    return copy;
}

bool proposal_complete(const struct search_space *space, struct proposal *proposal) {
    const struct subject *subject = space->subject;
    if (space->layouts.count > 0) {
        proposal->params = bindings_copy(space->arena, &proposal->params);
        layout_set_params(space->file, proposal->layout, &proposal->params);
    }
    // An input that is written out omits such a param, so 2.0 must be tried as the case's own 2.
    LIST_EACH (param, proposal->params) {
        if (case_param_is_default(subject, param)) {
            param->value = *bindings_find(&subject->params, param->name);
        }
    }
    return parameters_complete(subject, &proposal->params) &&
           parameters_weigh(subject, &proposal->params) <= space->heaviest;
}

static size_t draw(struct random *random, size_t count) {
    return (size_t)random_between(random, 0, (int64_t)count - 1);
}

// A random walk: changes one param at a time, and undoes a change that leaves the domain. Drawing
// them all at once would seldom meet a tight requirement.
static void vary_parameters(const struct search_space *space, struct bindings *params,
                            struct random *random) {
    double limit = fmax(USUAL_WEIGHT, parameters_weigh(space->subject, params));
    limit *= draw(random, 8) == 0 ? 8 : 1;
    size_t steps = 3 * space->parameters.count;
    for (int i = 0; steps > 0 && i < DRAWS; i++) {
        const struct parameter *parameter =
            &space->parameters.items[draw(random, space->parameters.count)];
        struct number *value = &params->items[parameter->index].value;
        struct number before = *value;
        *value = parameter->values.items[draw(random, parameter->values.count)];
        if (!parameter_is_stuck(parameter) && parameters_complete(space->subject, params) &&
            parameters_weigh(space->subject, params) <= limit) {
            steps--;
        } else {
            *value = before;
        }
    }
}

struct proposal proposal_at_random(const struct search_space *space, unsigned seed) {
    struct random random = {hash_mix(seed)};
    const struct case_file *file = space->file;
    const struct case_input *model = &file->inputs.items[draw(&random, file->inputs.count)];
    struct proposal proposal = {seed, bindings_copy(space->arena, &model->params), .model = model};
    vary_parameters(space, &proposal.params, &random);
    // Styles 0 and 1 start from the model's data, and the rest from one distribution throughout.
    // Styles 1 and 2 then give about half of the buffers a distribution of their own.
    size_t count = distribution_count(&space->constants);
    size_t style = draw(&random, 5);
    set_distribution(space, &proposal, style >= 2 ? draw(&random, count) : PROPOSAL_AS_MODEL);
    for (size_t i = 0; (style == 1 || style == 2) && i < space->subject->buffers.count; i++) {
        if (draw(&random, 2)) {
            proposal.distributions[i] = draw(&random, count);
        }
    }
    if (space->layouts.count > 0 && draw(&random, 3) == 0) {
        proposal.layout = space->layouts.items[draw(&random, space->layouts.count)];
    }
    return proposal;
}

// Fixed data and addresses must stay, and a buffer that lies in another takes that one's data.
static bool may_replace_data(const struct search_space *space, const struct proposal *proposal,
                             size_t index) {
    const struct subject_buffer *buffer = &space->subject->buffers.items[index];
    const struct generator *own = proposal->model->data[index];
    return proposal->distributions[index] != PROPOSAL_AS_MODEL && subject_has_data(buffer) &&
           !space->file->fixed_data[index] &&
           (own ? own->kind != GENERATOR_ADDRESSES : buffer->storage == index);
}

// NULL where the model's is kept.
static const struct generator *new_generator(const struct search_space *space,
                                             const struct proposal *proposal, size_t buffer,
                                             struct arena *arena) {
    return may_replace_data(space, proposal, buffer)
               ? distribution_generator(arena, space->subject, &space->constants, &proposal->params,
                                        proposal->distributions[buffer], buffer)
               : NULL;
}

size_t proposal_distribution(const struct search_space *space, const struct proposal *proposal,
                             size_t buffer) {
    struct arena arena = {0};
    bool suits = new_generator(space, proposal, buffer, &arena);
    arena_free(&arena);
    return suits ? proposal->distributions[buffer] : PROPOSAL_AS_MODEL;
}

size_t proposal_kind(const struct search_space *space, const struct proposal *proposal) {
    size_t kind = PROPOSAL_AS_MODEL;
    for (size_t i = 0; kind == PROPOSAL_AS_MODEL && i < space->subject->buffers.count; i++) {
        kind = proposal_distribution(space, proposal, i);
    }
    return kind;
}

// Whether some size is no multiple of the smallest tile extent.
static bool is_ragged(const struct search_space *space, const struct bindings *params) {
    int64_t smallest = INT64_MAX;
    LIST_EACH (extent, space->constants.extents) {
        smallest = *extent < smallest ? *extent : smallest;
    }
    bool ragged = false;
    LIST_EACH (parameter, space->parameters) {
        ragged |= parameter->is_size && params->items[parameter->index].value.integer % smallest;
    }
    return ragged;
}

struct case_input proposal_input(const struct search_space *space, const struct proposal *proposal,
                                 struct arena *arena) {
    const struct subject *subject = space->subject;
    const char *sizes = is_ragged(space, &proposal->params) ? "ragged" : "aligned";
    struct case_input input = {sizes, .params = proposal->params,
                               .seed = arena_format(arena, "%u", proposal->seed)};
    input.data = ARENA_NEW(arena, const struct generator *, subject->buffers.count);
    for (size_t i = 0; i < subject->buffers.count; i++) {
        const struct generator *generator = new_generator(space, proposal, i, arena);
        input.data[i] = generator ? generator : proposal->model->data[i];
    }
    layout_set_strides(space->file, proposal->layout, &input, arena);
    if (proposal->layout > LAYOUT_TIGHT) {
        input.name = arena_format(arena, "%s-strided", input.name);
    }
    size_t kind = proposal_kind(space, proposal);
    if (kind != PROPOSAL_AS_MODEL) {
        input.name = arena_format(arena, "%s-%s", input.name, distribution_name(kind));
    }
    return input;
}
