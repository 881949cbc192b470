// What the tests gave the kernel, in the user's words.
#include "engine/findings/inquiry.h"

#include "engine/findings/indices.h"

#include <math.h>

enum {
    MOST_LISTED = 3,
};

void clues_add(struct inquiry *inquiry, const char *name, const char *seen, const char *wanted) {
    struct arena *arena = inquiry->arena;
    clue_list *clues = &inquiry->guess->need.clues;
    if (name && !LIST_FIND_NAMED(*clues, name)) {
        LIST_ADD(arena, *clues,
                 (struct clue){arena_string(arena, name), arena_string(arena, seen),
                               arena_string(arena, wanted)});
    }
}

// A case file's sizes have the names of its params.
static const char *operand_name(const struct inquiry *inquiry,
                                const struct subject_operand *operand) {
    bool is_param = operand->value && operand->value->kind == EXPRESSION_NAME;
    return is_param && !inquiry->has_tests ? operand->value->name : operand->name;
}

const char *clues_name(const struct inquiry *inquiry, const struct spot *spot, MlirValue value) {
    const struct subject_operand *operand =
        parameter_operand(spot->launch, match_index_source(value));
    return operand && !operand->is_pointer ? operand_name(inquiry, operand) : NULL;
}

static void add_once(struct inquiry *inquiry, name_list *texts, const char *text) {
    if (!list_has_name(texts, text)) {
        LIST_ADD(&inquiry->scratch, *texts, text);
    }
}

static const char *list_texts(struct inquiry *inquiry, name_list texts) {
    const char *all = NULL;
    for (size_t i = 0; i < texts.count && i < MOST_LISTED; i++) {
        all = arena_format(&inquiry->scratch, "%s%s%s", i ? all : "",
                           !i                     ? ""
                           : i + 1 == texts.count ? " or "
                                                  : ", ",
                           texts.items[i]);
    }
    return texts.count <= MOST_LISTED
               ? all
               : arena_format(&inquiry->scratch, "%s or %zu more", all, texts.count - MOST_LISTED);
}

static const char *spell(struct inquiry *inquiry, double number) {
    return arena_format(&inquiry->scratch, number == floor(number) ? "%.15g" : "%g", number);
}

const char *clues_list_numbers(struct inquiry *inquiry, const double *numbers, size_t count) {
    name_list texts = {0};
    for (size_t i = 0; i < count; i++) {
        add_once(inquiry, &texts, spell(inquiry, numbers[i]));
    }
    return list_texts(inquiry, texts);
}

static double argument(const struct spot *spot, const struct plan_step *step, size_t index) {
    MlirOperation entry = parameter_entry(spot->background->subject, spot->launch);
    return indices_number(step, ir_argument(ir_body(entry, 0), (int)index));
}

// Copies of a site in one specialisation are launched alike.
static bool is_another_copy(const struct inquiry *inquiry, const struct spot *spot) {
    return spot > inquiry->spots.items && spot[-1].launch == spot->launch;
}

const char *clues_parameter(struct inquiry *inquiry, const char *name, bool *is_single) {
    name_list texts = {0};
    LIST_EACH (spot, inquiry->spots) {
        for (size_t i = 0; !is_another_copy(inquiry, spot) && i < spot->launch->operands.count;
             i++) {
            const struct subject_operand *operand = &spot->launch->operands.items[i];
            if (!operand->is_pointer && strcmp(operand_name(inquiry, operand), name) == 0) {
                LIST_EACH (step, spot->steps) {
                    add_once(inquiry, &texts, spell(inquiry, argument(spot, *step, i)));
                }
            }
        }
    }
    *is_single = texts.count == 1;
    return list_texts(inquiry, texts);
}

// `name` is such as "x.shape".
static const char *list_shapes(struct inquiry *inquiry, const char *name) {
    name_list shapes = {0};
    LIST_EACH (spot, inquiry->spots) {
        for (size_t s = 0; !is_another_copy(inquiry, spot) && s < spot->steps.count; s++) {
            const char *shape = NULL;
            for (size_t i = 0; i < spot->launch->operands.count; i++) {
                const char *own = spot->launch->operands.items[i].name;
                if (strncmp(own, name, strlen(name)) == 0 && own[strlen(name)] == '[') {
                    shape = arena_format(&inquiry->scratch, "%s%s%s", shape ? shape : "",
                                         shape ? ", " : "",
                                         spell(inquiry, argument(spot, spot->steps.items[s], i)));
                }
            }
            if (shape) {
                add_once(inquiry, &shapes, arena_format(&inquiry->scratch, "(%s)", shape));
            }
        }
    }
    return list_texts(inquiry, shapes);
}

static const char *list_grids(struct inquiry *inquiry) {
    name_list grids = {0};
    LIST_EACH (spot, inquiry->spots) {
        for (size_t s = 0; !is_another_copy(inquiry, spot) && s < spot->steps.count; s++) {
            const uint32_t *grid = spot->steps.items[s]->grid;
            add_once(inquiry, &grids,
                     arena_format(&inquiry->scratch, "(%u, %u, %u)", grid[0], grid[1], grid[2]));
        }
    }
    return list_texts(inquiry, grids);
}

clue_list clues_sizes(struct inquiry *inquiry, const struct upstream *upstream, bool with_grid) {
    clue_list clues = {0};
    LIST_EACH (value, upstream->values) {
        MlirOperation op = ir_definer(*value);
        bool is_size = !op.ptr && ir_type_is_integer(ir_type_of(*value));
        const char *name = !is_size ? NULL : clues_name(inquiry, inquiry->first, *value);
        const char *shape = name ? strstr(name, ".shape[") : NULL;
        with_grid |= ir_is(op, IR_GET_TILE_BLOCK_ID) || ir_is(op, IR_GET_NUM_TILE_BLOCKS);
        if (shape) {
            name = arena_substring(&inquiry->scratch, name, (size_t)(strchr(shape, '[') - name));
        }
        if (name && !strstr(name, ".strides[") && !LIST_FIND_NAMED(clues, name)) {
            const char *seen =
                shape ? list_shapes(inquiry, name) : clues_parameter(inquiry, name, &(bool){0});
            LIST_ADD(&inquiry->scratch, clues, (struct clue){name, seen, NULL});
        }
    }
    if (with_grid) {
        LIST_ADD(&inquiry->scratch, clues, (struct clue){"the grid", list_grids(inquiry), NULL});
    }
    return clues;
}

struct tested_values clues_values(const struct inquiry *inquiry, const char *name) {
    struct tested_values all = {0};
    LIST_EACH (spot, inquiry->spots) {
        const struct background *background = spot->background;
        const struct subject_buffer *buffer = subject_find_buffer(background->subject, name);
        const struct tested_values *own =
            buffer && background->tested->values
                ? &background->tested->values[buffer - background->subject->buffers.items]
                : NULL;
        if (!own || !own->is_known) {
            return (struct tested_values){0};
        }
        all = (struct tested_values){true, all.is_sampled || own->is_sampled,
                                     all.is_known ? fmin(all.low, own->low) : own->low,
                                     all.is_known ? fmax(all.high, own->high) : own->high};
    }
    return all;
}

// Outwards, to two digits of the larger end.
static const char *spell_range(struct inquiry *inquiry, struct tested_values values) {
    double largest = fmax(fabs(values.low), fabs(values.high));
    double unit = largest > 0 ? pow(10, ceil(log10(largest)) - 2) : 1;
    return arena_format(&inquiry->scratch, "in %s[%g, %g]", values.is_sampled ? "about " : "",
                        floor(values.low / unit) * unit + 0.0,
                        ceil(values.high / unit) * unit + 0.0);
}

bool clues_is_read(const void *context, MlirOperation op) {
    (void)context;
    return ir_has_trait(op, IR_TRAIT_READS);
}

void clues_add_arrays(struct inquiry *inquiry) {
    const struct spot *spot = inquiry->first;
    struct upstream upstream = {.stops_at = clues_is_read};
    if (ir_has_trait(inquiry->op, IR_TRAIT_READS)) {
        upstream_add(&upstream, ir_result(inquiry->op, 0));
    } else {
        upstream_add_operands(&upstream, inquiry->op);
    }
    LIST_EACH (value, upstream.values) {
        MlirOperation op = ir_definer(*value);
        const struct subject_buffer *buffer =
            ir_has_trait(op, IR_TRAIT_READS)
                ? access_buffer(spot->background->subject, spot->launch, access_target(op))
                : NULL;
        if (buffer) {
            struct tested_values values = clues_values(inquiry, buffer->name);
            clues_add(inquiry, buffer->name, values.is_known ? spell_range(inquiry, values) : NULL,
                      NULL);
        }
    }
    upstream_free(&upstream);
}

static bool holds(const struct expression *condition, const struct bindings *params) {
    struct number value;
    return !expression_evaluate(condition, params, &value, &(struct error){0}) ||
           number_real(value) != 0;
}

bool clues_is_legal(struct inquiry *inquiry, const char *name, double size) {
    if (inquiry->has_tests) {
        return true;
    }
    struct arena *arena = &inquiry->scratch;
    const struct subject *subject = inquiry->first->background->subject;
    struct bindings params = bindings_copy(arena, &subject->first_params);
    struct number number = number_of_integer((int64_t)size);
    bool is_legal = bindings_find(&params, name) && !subject_find_derived(subject, name);
    LIST_EACH (param, params) {
        param->value = strcmp(param->name, name) == 0 ? number : param->value;
    }
    const struct subject_range *range = subject_find_range(subject, name);
    const struct expression *value = expression_number(arena, number);
    is_legal &=
        !range ||
        (holds(expression_binary(arena, EXPRESSION_LESS_EQUAL, range->low, value), &params) &&
         holds(expression_binary(arena, EXPRESSION_LESS_EQUAL, value, range->high), &params));
    LIST_EACH (requirement, subject->domain.requirements) {
        is_legal = is_legal && holds(requirement->condition, &params);
    }
    return is_legal;
}
