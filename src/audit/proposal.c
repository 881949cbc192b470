#include "audit/proposal.h"

#include "audit/distributions.h"
#include "base/file.h"
#include "case/generate/generator.h"
#include "case/yaml/writer.h"

#include <math.h>

enum {
    HEAVIEST_BY_DEFAULT = 1 << 19,
    // Most proposals are kept far lighter, since a small input that kills is as good as a large
    // one.
    USUAL_WEIGHT = 1 << 15,
    DRAWS = 200,
};

// A loaded case no longer has its text, from which generators are copied.
static const struct node *read_inputs(struct arena *arena, const struct case_file *file,
                                      struct error *error) {
    struct buffer text = {0};
    const struct node *document = NULL;
    if (file_read(file->subject.path, DOCUMENT_MAX_BYTES, &text, error)) {
        document = document_parse(arena, file->subject.path, text.data, text.size, error);
    }
    buffer_free(&text);
    const struct node *inputs = node_find(document, "inputs");
    if (document && (!inputs || inputs->items.count != file->inputs.count)) {
        error_at(error, file->subject.path, 0, 0, "the file changed while it was being audited");
        return NULL;
    }
    return inputs;
}

bool proposal_open_space(struct search_space *space, struct arena *arena,
                         const struct case_file *file, struct error *error) {
    *space = (struct search_space){
        .arena = arena,
        .file = file,
        .inputs = read_inputs(arena, file, error),
        .constants = constants_find(arena, file),
        .heaviest = HEAVIEST_BY_DEFAULT,
    };
    space->parameters = parameters_find(arena, file, &space->constants);
    for (size_t i = 0; i < file->inputs.count; i++) {
        space->heaviest =
            fmax(space->heaviest, 2 * parameters_weigh(file, &file->inputs.items[i].params));
    }
    return space->inputs;
}

struct proposal proposal_copy(const struct search_space *space, const struct proposal *proposal) {
    struct proposal copy = *proposal;
    copy.params.items = arena_copy(space->arena, proposal->params.items,
                                   proposal->params.count * sizeof *proposal->params.items);
    copy.distributions = ARENA_NEW(space->arena, size_t, space->file->subject.buffers.count);
    for (size_t i = 0; i < space->file->subject.buffers.count; i++) {
        copy.distributions[i] =
            proposal->distributions ? proposal->distributions[i] : PROPOSAL_AS_MODEL;
    }
    return copy;
}

struct proposal proposal_like(const struct search_space *space, size_t model, unsigned seed) {
    struct proposal like = {seed, space->file->inputs.items[model].params, model, NULL};
    return proposal_copy(space, &like);
}

void proposal_set_distribution(const struct search_space *space, struct proposal *proposal,
                               size_t distribution) {
    for (size_t i = 0; i < space->file->subject.buffers.count; i++) {
        proposal->distributions[i] = distribution;
    }
}

bool proposal_settle(const struct search_space *space, struct proposal *proposal) {
    return parameters_settle(space->file, &proposal->params) &&
           parameters_weigh(space->file, &proposal->params) <= space->heaviest;
}

static size_t draw(struct random *random, size_t count) {
    return (size_t)random_between(random, 0, (int64_t)count - 1);
}

// Turns one parameter at a time and keeps each legal result, so that tight requirements are still
// met.
static void vary_parameters(const struct search_space *space, struct proposal *proposal,
                            struct random *random) {
    const struct case_file *file = space->file;
    double limit = fmax(USUAL_WEIGHT, parameters_weigh(file, &proposal->params));
    limit *= draw(random, 8) == 0 ? 8 : 1;
    size_t turns = 3 * space->parameters.count;
    for (int i = 0; turns > 0 && i < DRAWS; i++) {
        const struct parameter *parameter =
            &space->parameters.items[draw(random, space->parameters.count)];
        struct number *value = &proposal->params.items[parameter->param].value;
        struct number before = *value;
        *value = parameter->values.items[draw(random, parameter->values.count)];
        if (!parameter_is_stuck(parameter) && parameters_settle(file, &proposal->params) &&
            parameters_weigh(file, &proposal->params) <= limit) {
            turns--;
        } else {
            *value = before;
        }
    }
}

struct proposal proposal_at_random(const struct search_space *space, unsigned seed) {
    struct random random = {hash_mix(seed)};
    const struct case_file *file = space->file;
    struct proposal proposal = proposal_like(space, draw(&random, file->inputs.count), seed);
    vary_parameters(space, &proposal, &random);
    size_t count = distribution_count(&space->constants);
    size_t style = draw(&random, 5);
    if (style >= 2) {
        proposal_set_distribution(space, &proposal, draw(&random, count));
    }
    for (size_t i = 0; (style == 1 || style == 2) && i < file->subject.buffers.count; i++) {
        if (draw(&random, 2)) {
            proposal.distributions[i] = draw(&random, count);
        }
    }
    return proposal;
}

// NULL where the buffer is best left to the domain's default.
static const char *generator_for(const struct search_space *space, const struct proposal *proposal,
                                 size_t index, bool *is_replaced) {
    const struct case_file *file = space->file;
    const struct subject_buffer *buffer = &file->subject.buffers.items[index];
    const struct generator *own = file->inputs.items[proposal->model].data[index];
    bool may_vary = own ? own->kind != GENERATOR_ADDRESSES : buffer->storage == index;
    struct distribution_context setting = {space->arena, file, &space->constants,
                                           &proposal->params};
    const char *text = NULL;
    if (subject_has_data(buffer) && may_vary &&
        proposal->distributions[index] != PROPOSAL_AS_MODEL) {
        text = distribution_generator(&setting, proposal->distributions[index], index);
    }
    *is_replaced = text;
    const struct node *model = space->inputs->items.items[proposal->model];
    const struct node *written = node_find(node_find(model, "data"), buffer->name);
    return text || !written ? text : writer_line(space->arena, written, WRITER_YAML);
}

static bool is_ragged(const struct search_space *space, const struct proposal *proposal) {
    int64_t smallest = INT64_MAX;
    for (size_t i = 0; i < space->constants.extents.count; i++) {
        int64_t extent = space->constants.extents.items[i];
        smallest = extent < smallest ? extent : smallest;
    }
    bool ragged = false;
    for (size_t i = 0; i < space->parameters.count; i++) {
        const struct parameter *parameter = &space->parameters.items[i];
        ragged |=
            parameter->is_size && proposal->params.items[parameter->param].value.integer % smallest;
    }
    return ragged;
}

const char *proposal_traits(const struct search_space *space, const struct proposal *proposal) {
    const char *sizes = is_ragged(space, proposal) ? "ragged" : "aligned";
    for (size_t i = 0; i < space->file->subject.buffers.count; i++) {
        bool is_replaced;
        generator_for(space, proposal, i, &is_replaced);
        if (is_replaced) {
            return arena_format(space->arena, "%s-%s", sizes,
                                distribution_name(proposal->distributions[i]));
        }
    }
    return sizes;
}

static void add_entry(struct buffer *text, bool *is_open, const char *map, const char *key,
                      const char *value) {
    if (*is_open) {
        buffer_format(text, ", %s: %s", key, value);
    } else {
        buffer_format(text, ", %s: {%s: %s", map, key, value);
    }
    *is_open = true;
}

const char *proposal_text(const struct search_space *space, const struct proposal *proposal,
                          const char *name) {
    const struct case_file *file = space->file;
    struct buffer text = {0};
    buffer_format(&text, "{name: %s, seed: %u", name, proposal->seed);
    bool has_params = false;
    for (size_t i = 0; i < file->subject.params.count; i++) {
        const struct binding *param = &proposal->params.items[i];
        const struct number *usual = bindings_find(&file->subject.params, param->name);
        bool is_usual =
            number_real(param->value) == number_real(*usual) &&
            (usual->is_real || param->value.is_real || param->value.integer == usual->integer);
        if (!is_usual && !subject_find_derived(&file->subject, param->name)) {
            add_entry(&text, &has_params, "params", param->name,
                      distribution_number(space->arena, param->value));
        }
    }
    buffer_text(&text, has_params ? "}" : "");
    bool has_data = false;
    for (size_t i = 0; i < file->subject.buffers.count; i++) {
        bool is_replaced;
        const char *generator = generator_for(space, proposal, i, &is_replaced);
        if (generator) {
            add_entry(&text, &has_data, "data", file->subject.buffers.items[i].name, generator);
        }
    }
    const char *whole = arena_format(space->arena, "%s%s}", text.data, has_data ? "}" : "");
    buffer_free(&text);
    return whole;
}
