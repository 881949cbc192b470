#include "audit/proposal.h"

#include "audit/flow.h"
#include "audit/themes.h"
#include "base/file.h"
#include "case/generate/generator.h"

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

bool proposal_open_repertoire(struct repertoire *repertoire, struct arena *arena,
                              const struct case_file *file, struct error *error) {
    *repertoire = (struct repertoire){
        .arena = arena,
        .file = file,
        .inputs = read_inputs(arena, file, error),
        .landmarks = landmarks_find(arena, file),
        .heaviest = HEAVIEST_BY_DEFAULT,
    };
    repertoire->dials = dials_find(arena, file, &repertoire->landmarks);
    for (size_t i = 0; i < file->inputs.count; i++) {
        repertoire->heaviest =
            fmax(repertoire->heaviest, 2 * dials_weigh(file, &file->inputs.items[i].params));
    }
    return repertoire->inputs;
}

struct proposal proposal_copy(const struct repertoire *repertoire,
                              const struct proposal *proposal) {
    struct proposal copy = *proposal;
    copy.params.items = arena_copy(repertoire->arena, proposal->params.items,
                                   proposal->params.count * sizeof *proposal->params.items);
    copy.themes = ARENA_NEW(repertoire->arena, size_t, repertoire->file->subject.buffers.count);
    for (size_t i = 0; i < repertoire->file->subject.buffers.count; i++) {
        copy.themes[i] = proposal->themes ? proposal->themes[i] : PROPOSAL_AS_MODEL;
    }
    return copy;
}

struct proposal proposal_like(const struct repertoire *repertoire, size_t model, unsigned seed) {
    struct proposal like = {seed, repertoire->file->inputs.items[model].params, model, NULL};
    return proposal_copy(repertoire, &like);
}

void proposal_set_theme(const struct repertoire *repertoire, struct proposal *proposal,
                        size_t theme) {
    for (size_t i = 0; i < repertoire->file->subject.buffers.count; i++) {
        proposal->themes[i] = theme;
    }
}

bool proposal_settle(const struct repertoire *repertoire, struct proposal *proposal) {
    return dials_settle(repertoire->file, &proposal->params) &&
           dials_weigh(repertoire->file, &proposal->params) <= repertoire->heaviest;
}

static size_t draw(struct random *random, size_t count) {
    return (size_t)random_between(random, 0, (int64_t)count - 1);
}

// Turns one dial at a time and keeps each legal result, so that tight requirements are still met.
static void turn_dials(const struct repertoire *repertoire, struct proposal *proposal,
                       struct random *random) {
    const struct case_file *file = repertoire->file;
    double limit = fmax(USUAL_WEIGHT, dials_weigh(file, &proposal->params));
    limit *= draw(random, 8) == 0 ? 8 : 1;
    size_t turns = 3 * repertoire->dials.count;
    for (int i = 0; turns > 0 && i < DRAWS; i++) {
        const struct dial *dial = &repertoire->dials.items[draw(random, repertoire->dials.count)];
        struct number *value = &proposal->params.items[dial->param].value;
        struct number before = *value;
        *value = dial->values.items[draw(random, dial->values.count)];
        if (!dial_is_stuck(dial) && dials_settle(file, &proposal->params) &&
            dials_weigh(file, &proposal->params) <= limit) {
            turns--;
        } else {
            *value = before;
        }
    }
}

struct proposal proposal_at_random(const struct repertoire *repertoire, unsigned seed) {
    struct random random = {hash_mix(seed)};
    const struct case_file *file = repertoire->file;
    struct proposal proposal = proposal_like(repertoire, draw(&random, file->inputs.count), seed);
    turn_dials(repertoire, &proposal, &random);
    size_t count = theme_count(&repertoire->landmarks);
    size_t style = draw(&random, 5);
    if (style >= 2) {
        proposal_set_theme(repertoire, &proposal, draw(&random, count));
    }
    for (size_t i = 0; (style == 1 || style == 2) && i < file->subject.buffers.count; i++) {
        if (draw(&random, 2)) {
            proposal.themes[i] = draw(&random, count);
        }
    }
    return proposal;
}

// NULL where the buffer is best left to the domain's default.
static const char *generator_for(const struct repertoire *repertoire,
                                 const struct proposal *proposal, size_t index, bool *is_themed) {
    const struct case_file *file = repertoire->file;
    const struct subject_buffer *buffer = &file->subject.buffers.items[index];
    const struct generator *own = file->inputs.items[proposal->model].data[index];
    bool may_vary = own ? own->kind != GENERATOR_ADDRESSES : buffer->storage == index;
    struct theme_setting setting = {repertoire->arena, file, &repertoire->landmarks,
                                    &proposal->params};
    const char *text = NULL;
    if (subject_has_data(buffer) && may_vary && proposal->themes[index] != PROPOSAL_AS_MODEL) {
        text = theme_generator(&setting, proposal->themes[index], index);
    }
    *is_themed = text;
    const struct node *model = repertoire->inputs->items.items[proposal->model];
    const struct node *written = node_find(node_find(model, "data"), buffer->name);
    return text || !written ? text : flow_text(repertoire->arena, written, FLOW_YAML);
}

static bool is_ragged(const struct repertoire *repertoire, const struct proposal *proposal) {
    int64_t smallest = INT64_MAX;
    for (size_t i = 0; i < repertoire->landmarks.extents.count; i++) {
        int64_t extent = repertoire->landmarks.extents.items[i];
        smallest = extent < smallest ? extent : smallest;
    }
    bool ragged = false;
    for (size_t i = 0; i < repertoire->dials.count; i++) {
        const struct dial *dial = &repertoire->dials.items[i];
        ragged |= dial->is_size && proposal->params.items[dial->param].value.integer % smallest;
    }
    return ragged;
}

const char *proposal_traits(const struct repertoire *repertoire, const struct proposal *proposal) {
    const char *sizes = is_ragged(repertoire, proposal) ? "ragged" : "aligned";
    for (size_t i = 0; i < repertoire->file->subject.buffers.count; i++) {
        bool is_themed;
        generator_for(repertoire, proposal, i, &is_themed);
        if (is_themed) {
            return arena_format(repertoire->arena, "%s-%s", sizes, theme_name(proposal->themes[i]));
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

const char *proposal_text(const struct repertoire *repertoire, const struct proposal *proposal,
                          const char *name) {
    const struct case_file *file = repertoire->file;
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
                      theme_number(repertoire->arena, param->value));
        }
    }
    buffer_text(&text, has_params ? "}" : "");
    bool has_data = false;
    for (size_t i = 0; i < file->subject.buffers.count; i++) {
        bool is_themed;
        const char *generator = generator_for(repertoire, proposal, i, &is_themed);
        if (generator) {
            add_entry(&text, &has_data, "data", file->subject.buffers.items[i].name, generator);
        }
    }
    const char *whole = arena_format(repertoire->arena, "%s%s}", text.data, has_data ? "}" : "");
    buffer_free(&text);
    return whole;
}
