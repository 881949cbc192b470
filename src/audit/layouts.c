#include "audit/layouts.h"

#include "audit/parameters.h"
#include "case/strides.h"
#include "mutate/match.h"
#include "mutate/parameter.h"

enum {
    PADDING = 3,
    MOST_PADDING = 128, // that is tried, to meet a step in the domain
};

static int64_t value_of(const struct expression *expression, const struct bindings *params) {
    int64_t value = 0;
    bool is_known = expression_integer(expression, params, &value, &(struct error){0});
    return is_known && value >= 0 && value <= CASE_MAX_ELEMENTS ? value : 0;
}

// The param that is the axis's stride and no size, and that inputs may set; or NULL.
static const char *stride_param(const struct case_file *file, size_t buffer, int axis) {
    const struct subject *subject = &file->subject;
    const struct expression *stride = subject->buffers.items[buffer].strides[axis];
    return file->has_written_strides[buffer] && stride->kind == EXPRESSION_NAME &&
                   !subject_find_derived(subject, stride->name) &&
                   !parameters_is_size(subject, stride->name)
               ? stride->name
               : NULL;
}

// What the axes span that lie inside this one in the case's first input.
static int64_t inner_span(const struct subject *subject, const struct subject_buffer *buffer,
                          int axis, const struct bindings *params) {
    int64_t own = value_of(buffer->strides[axis], &subject->first_params);
    int64_t span = 1;
    for (int other = 0; other < buffer->rank; other++) {
        int64_t usual = value_of(buffer->strides[other], &subject->first_params);
        int64_t size = value_of(buffer->shape[other], params);
        if (size > 0 && (usual < own || (usual == own && other > axis))) {
            span += (size - 1) * value_of(buffer->strides[other], params);
        }
    }
    return span;
}

// The least stride that keeps apart the rows of every buffer that has it; 0 if none has.
static int64_t tight_stride(const struct case_file *file, const char *name,
                            const struct bindings *params) {
    const struct subject *subject = &file->subject;
    int64_t tight = 0;
    for (size_t i = 0; i < subject->buffers.count; i++) {
        for (int axis = 0; axis < subject->buffers.items[i].rank; axis++) {
            const char *own = stride_param(file, i, axis);
            int64_t span = own && strcmp(own, name) == 0
                               ? inner_span(subject, &subject->buffers.items[i], axis, params)
                               : 0;
            tight = span > tight ? span : tight;
        }
    }
    return tight;
}

static void set_param(const struct case_file *file, enum layout layout, size_t index,
                      struct bindings *params) {
    const struct subject *subject = &file->subject;
    struct binding *param = &params->items[index];
    int64_t tight = tight_stride(file, param->name, params);
    // Rows may overlap on purpose, as those of a broadcast do.
    bool overlaps_by_design = subject->first_params.items[index].value.integer <
                              tight_stride(file, param->name, &subject->first_params);
    if (tight == 0 ||
        (layout == LAYOUT_AS_GIVEN && (overlaps_by_design || param->value.integer >= tight))) {
        return;
    }
    int64_t least = layout == LAYOUT_PADDED   ? tight + PADDING + (int64_t)index
                    : layout == LAYOUT_SPREAD ? 2 * tight
                                              : tight;
    struct number before = param->value;
    for (int64_t stride = least; stride <= least + MOST_PADDING; stride++) {
        param->value = number_of_integer(stride);
        if (parameters_complete(subject, params)) {
            return;
        }
    }
    param->value = before.integer > tight ? before : number_of_integer(tight);
}

// An outer stride follows the inner ones, so there is a round for each axis.
void layout_set_params(const struct case_file *file, enum layout layout, struct bindings *params) {
    int rounds = 0;
    for (size_t i = 0; i < file->subject.buffers.count; i++) {
        int rank = file->subject.buffers.items[i].rank;
        rounds = file->has_written_strides[i] && rank > rounds ? rank : rounds;
    }
    for (size_t i = 0; i < (size_t)rounds * params->count; i++) {
        set_param(file, layout, i % params->count, params);
    }
}

static bool is_any_use(MlirOperation user, enum ir_role role) {
    (void)user;
    (void)role;
    return true;
}

// The least stride from `wanted` up that the kernels allow on that axis. A front end may build in a
// unit stride without saying so, and then leaves its parameter unused.
static int64_t allowed_stride(const struct subject *subject, const struct subject_buffer *buffer,
                              int axis, int64_t wanted) {
    LIST_EACH (launch, subject->launches) {
        for (size_t i = 0; i < launch->operands.count; i++) {
            int own_axis = 0;
            if (strides_of_operand(subject, launch, i, &own_axis) != buffer || own_axis != axis) {
                continue;
            }
            MlirValue parameter = ir_argument(ir_body(parameter_entry(subject, launch), 0), (int)i);
            if (axis == buffer->rank - 1 && !launch->function &&
                !match_any_use(parameter, is_any_use)) {
                return 1;
            }
            LIST_EACH (constraint, launch->constraints) {
                if (constraint->operand == i && constraint->relation == RELATION_EQUALS) {
                    return constraint->value;
                }
                if (constraint->operand == i && constraint->relation == RELATION_MULTIPLE_OF) {
                    wanted += (constraint->value - wanted % constraint->value) % constraint->value;
                }
            }
        }
    }
    return wanted;
}

// Returns false if the kernels allow nothing but row-major strides, or none that keep rows apart.
// Each buffer gets another padding, so that no stride can stand for another.
static bool choose_strides(const struct case_file *file, enum layout layout, size_t index,
                           const struct bindings *params, int64_t *strides) {
    const struct subject_buffer *buffer = &file->subject.buffers.items[index];
    if (layout < LAYOUT_PADDED || strides_why_fixed(file, index)) {
        return false;
    }
    int64_t span = 1;
    bool differs = layout == LAYOUT_TRANSPOSED && buffer->rank > 1;
    for (int step = 0; step < buffer->rank; step++) {
        int axis = layout == LAYOUT_TRANSPOSED ? step : buffer->rank - 1 - step;
        int64_t gap = layout == LAYOUT_TRANSPOSED ? 0
                      : step > 0                  ? PADDING + (int64_t)index
                      : layout == LAYOUT_SPREAD   ? 1 + (int64_t)index % 3
                                                  : 0;
        strides[axis] = allowed_stride(&file->subject, buffer, axis, span + gap);
        if (strides[axis] < span || strides[axis] > CASE_MAX_ELEMENTS) {
            return false;
        }
        differs |= strides[axis] != span;
        int64_t size = value_of(buffer->shape[axis], params);
        span = strides[axis] * (size > 0 ? size : 1);
    }
    return differs;
}

void layout_set_strides(const struct case_file *file, enum layout layout, struct case_input *input,
                        struct arena *arena) {
    size_t count = file->subject.buffers.count;
    input->strides = ARENA_NEW(arena, const struct expression *const *, count);
    for (size_t i = 0; i < count; i++) {
        int64_t strides[SUBJECT_MAX_RANK] = {0};
        if (choose_strides(file, layout, i, &input->params, strides)) {
            const struct expression **axes =
                ARENA_NEW(arena, const struct expression *, SUBJECT_MAX_RANK);
            for (int axis = 0; axis < file->subject.buffers.items[i].rank; axis++) {
                axes[axis] = expression_whole(arena, strides[axis]);
            }
            input->strides[i] = axes;
        }
    }
}

bool layout_applies(const struct case_file *file, enum layout layout) {
    const struct subject *subject = &file->subject;
    bool applies = false;
    for (size_t i = 0; layout != LAYOUT_AS_GIVEN && i < subject->buffers.count; i++) {
        applies |=
            choose_strides(file, layout, i, &subject->first_params, (int64_t[SUBJECT_MAX_RANK]){0});
        for (int axis = 0; axis < subject->buffers.items[i].rank; axis++) {
            applies |= layout != LAYOUT_TRANSPOSED && stride_param(file, i, axis);
        }
    }
    return applies;
}
