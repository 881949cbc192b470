// The rules that say what a mutant needs, from where it lies. The first that applies decides.
#include "engine/findings/inquiry.h"

#include "engine/findings/indices.h"
#include "mutate/tie.h"
#include "mutators/catalogue.h"
#include "numeric/codec.h"

#include <math.h>

enum {
    WANTED_TRIPS = 3, // a first, a last and one between
    MOST_MULTIPLES = 256,
};

static bool is_of_class(const struct inquiry *inquiry, const char *name) {
    return strcmp(inquiry->first->mutant->mutator->class_name, name) == 0;
}

static const struct subject_buffer *buffer_of(const struct inquiry *inquiry, MlirValue target) {
    return access_buffer(inquiry->first->background->subject, inquiry->first->launch, target);
}

// An operand that bears on the change, or a null value. Most mutants of a multiply-add change only
// its product, or only its sum.
static MlirValue concerned(const struct inquiry *inquiry, MlirOperation op, int position) {
    bool is_of_one_part = ir_is(op, IR_FMA) && (inquiry_is_of(inquiry, "operand-dropped") ||
                                                inquiry_is_of(inquiry, "float-op-replaced"));
    bool is_of_product = strcmp(inquiry->first->mutant->key, "factor") == 0;
    return is_of_one_part && is_of_product != (position < 2) ? (MlirValue){NULL}
                                                             : ir_operand_at(op, position);
}

// Where it is a product with a stride, the stride's name starts with the array's.
static bool decide_strides(struct inquiry *inquiry) {
    if (!inquiry_is_of(inquiry, "stride-as-extent")) {
        return false;
    }
    if (ir_is(inquiry->op, IR_MULI)) {
        MlirValue stride = ir_operand_at(inquiry->op, spot_offer(inquiry->first));
        const char *name = clues_name(inquiry, inquiry->first, stride);
        const char *end = name ? strstr(name, ".strides[") : NULL;
        clues_add(inquiry,
                  end ? arena_substring(&inquiry->scratch, name, (size_t)(end - name)) : NULL, NULL,
                  NULL);
    } else {
        const struct subject_buffer *buffer = buffer_of(inquiry, ir_result(inquiry->op, 0));
        clues_add(inquiry, buffer ? buffer->name : NULL, NULL, NULL);
    }
    return inquiry_decide(inquiry, NEED_STRIDES);
}

static bool decide_kept_inputs(struct inquiry *inquiry) {
    if (!inquiry_is_of(inquiry, "input-clobbered")) {
        return false;
    }
    // A case always checks its inputs.
    if (!inquiry->has_tests) {
        inquiry->guess->advice = "add values for which the result differs from the input";
        return inquiry_decide(inquiry, NEED_OTHER);
    }
    LIST_EACH (buffer, inquiry->first->background->subject->buffers) {
        clues_add(inquiry, buffer->role == ROLE_IN ? buffer->name : NULL, NULL, NULL);
    }
    return inquiry_decide(inquiry, NEED_KEPT_INPUTS);
}

// A scalar that is always 0 or 1 hides what is done with it.
static bool decide_scalar(struct inquiry *inquiry) {
    bool is_frozen = inquiry_is_of(inquiry, "scalar-frozen");
    for (int i = 0; i < (is_frozen ? 1 : ir_operand_count(inquiry->op)); i++) {
        MlirValue value = is_frozen
                              ? ir_argument(ir_body(inquiry->op, 0), spot_offer(inquiry->first))
                              : concerned(inquiry, inquiry->op, i);
        const char *name = !value.ptr ? NULL : clues_name(inquiry, inquiry->first, value);
        bool is_single = false;
        const char *seen = name ? clues_parameter(inquiry, name, &is_single) : NULL;
        if (is_single && !strchr(name, '[') &&
            (is_frozen || strcmp(seen, "0") == 0 || strcmp(seen, "1") == 0)) {
            clues_add(inquiry, name, seen, NULL);
            return inquiry_decide(inquiry, NEED_SCALAR);
        }
    }
    return false;
}

static bool decide_telling(struct inquiry *inquiry, enum need_kind kind) {
    inquiry->guess->has_telling_data = true;
    return inquiry_decide(inquiry, kind);
}

// With one best element, any way to pick among the best gives the same.
static bool decide_ties(struct inquiry *inquiry) {
    enum tie_form form = tie_find(inquiry->op).form;
    bool picks = inquiry_is_of(inquiry, "tie-break-changed") ||
                 (form == TIE_VALUES_ORDERED && inquiry_is_of(inquiry, "compare-boundary")) ||
                 (form == TIE_PLACES_REDUCED && inquiry_is_of(inquiry, "int-op-replaced"));
    if (!picks) {
        return false;
    }
    inquiry->guess->advice = catalogue_find("tie-break-changed")->advice;
    clues_add_arrays(inquiry);
    return decide_telling(inquiry, NEED_VALUES);
}

static bool decide_range_or_cancellation(struct inquiry *inquiry) {
    if (!inquiry_is_of(inquiry, "product-narrowed") &&
        !inquiry_is_of(inquiry, "subtrahend-narrowed")) {
        return false;
    }
    inquiry->guess->advice = inquiry->first->mutant->mutator->advice;
    clues_add_arrays(inquiry);
    return decide_telling(inquiry, NEED_VALUES);
}

static bool takes_root(MlirOperation user, enum ir_role role) {
    (void)role;
    return ir_is(user, IR_SQRT) || ir_is(user, IR_RSQRT);
}

// Under a root, an epsilon is added to a mean square.
static bool decide_epsilon(struct inquiry *inquiry) {
    const struct spot *spot = inquiry->first;
    if (!map_find(&spot->background->epsilons, (uintptr_t)inquiry->op.ptr, NULL)) {
        return false;
    }
    double epsilon = NAN;
    for (int i = 0; spot->steps.count && i < ir_operand_count(inquiry->op); i++) {
        epsilon =
            fmin(epsilon, indices_number(spot->steps.items[0], ir_operand_at(inquiry->op, i)));
    }
    clues_add_arrays(inquiry);
    clue_list arrays = inquiry->guess->need.clues;
    if (arrays.count == 1 && match_any_use(ir_result(inquiry->op, 0), takes_root)) {
        struct tested_values values = clues_values(inquiry, arrays.items[0].name);
        double scale = sqrt(epsilon) / fmax(fabs(values.low), fabs(values.high));
        arrays.items[0].wanted = scale > 0 && scale < 0.1
                                     ? arena_format(inquiry->arena, "1e%.0f", round(log10(scale)))
                                     : NULL;
    }
    return decide_telling(inquiry, NEED_SMALL_VALUES);
}

// The value that says whether the site computes an index, or is steered by one.
static MlirValue steering(const struct inquiry *inquiry) {
    MlirOperation op = inquiry->op;
    if (access_target(op).ptr) {
        return is_of_class(inquiry, "index") ? ir_operand(op, IR_INDICES) : (MlirValue){NULL};
    }
    if (inquiry_is_of(inquiry, "loop-signedness-flipped")) {
        return ir_operand(op, IR_UPPER);
    }
    if (ir_is(op, IR_IF) ||
        (ir_is(op, IR_SELECT) && ir_type_is_float(ir_type_of(ir_result(op, 0))))) {
        return ir_operand(op, IR_CONDITION);
    }
    for (int i = 0; ir_has_trait(op, IR_TRAIT_PURE) && i < ir_result_count(op); i++) {
        if (ir_is_used(ir_result(op, i))) {
            return ir_result(op, i);
        }
    }
    return (MlirValue){NULL};
}

static bool marks_hash(MlirValue value) {
    return (match_is_constant(value) && fabs(match_number(value)) >= FLOW_LARGE_CONSTANT) ||
           (ir_is(ir_definer(value), IR_XORI) && ir_type_of(value)->format != FORMAT_I1);
}

// No float and no loaded value goes into it, and it is no hash, whose bits are data.
static bool is_of_index(const struct inquiry *inquiry) {
    MlirValue value = steering(inquiry);
    if (!value.ptr) {
        return false;
    }
    struct upstream upstream = {.stops_at = clues_is_read};
    upstream_add(&upstream, value);
    bool may_be_large = flow_of(inquiry->first->mutant->flow, value).may_be_large;
    bool is_index = true;
    LIST_EACH (each, upstream.values) {
        is_index &= !(may_be_large && marks_hash(*each));
        is_index &= !ir_type_is_float(ir_type_of(*each)) && !clues_is_read(NULL, ir_definer(*each));
    }
    upstream_free(&upstream);
    return is_index;
}

static bool decide_negative_index(struct inquiry *inquiry) {
    static const char *const mutators[] = {"signedness-flipped", "loop-signedness-flipped",
                                           "exti-sign-flipped", "shri-always-logical"};
    bool is_of_sign =
        ARRAY_FIND_NAMED(mutators, inquiry->first->mutant->mutator->name) ||
        (inquiry_is_of(inquiry, "select-forced") && match_floored_remainder(inquiry->op).ptr) ||
        (inquiry_is_of(inquiry, "division-rounding-changed") &&
         spot_offer(inquiry->first) != ROUND_POSITIVE_INF &&
         ir_number(inquiry->op, IR_ATTR_ROUNDING) != ROUND_POSITIVE_INF);
    return is_of_sign && is_of_index(inquiry) && inquiry_decide(inquiry, NEED_NEGATIVE_INDEX);
}

static bool decide_extra_trip(struct inquiry *inquiry) {
    inquiry->guess->is_of_spare_lanes = inquiry_is_of(inquiry, "loop-extra-trip");
    return inquiry->guess->is_of_spare_lanes && inquiry_decide(inquiry, NEED_OTHER);
}

// The `for` that carries this value, or whose counter from a constant it is a multiple of.
static MlirOperation loop_behind(MlirValue value, bool by_counter) {
    value = match_index_source(value);
    MlirOperation op = ir_definer(value);
    for (int side = 0; by_counter && ir_is(op, IR_MULI) && side < 2; side++) {
        MlirValue factor = match_index_source(ir_operand_at(op, side));
        value = ir_is(ir_argument_owner(factor), IR_FOR) ? factor : value;
    }
    MlirOperation loop = ir_argument_owner(value);
    bool counts =
        ir_is(loop, IR_FOR) && (ir_value_index(value) > 0 ||
                                (by_counter && match_is_constant(ir_operand(loop, IR_LOWER))));
    return counts ? loop : (MlirOperation){NULL};
}

// The loop that must go round again for the site to matter, or a null op. Another operation on a
// counter differs on the first trip too.
static MlirOperation loop_of(const struct inquiry *inquiry, const struct spot *spot) {
    MlirOperation loop = ir_is(spot->op, IR_FOR) ? spot->op : (MlirOperation){NULL};
    for (int i = 0; !loop.ptr && i < ir_operand_count(spot->op); i++) {
        MlirValue value = concerned(inquiry, spot->op, i);
        loop = value.ptr ? loop_behind(value, !inquiry_is_of(inquiry, "int-op-replaced")) : loop;
    }
    return loop;
}

// Such as "n = 48", if one parameter decides the trips and a multiple of it makes enough.
static const char *size_for_trips(struct inquiry *inquiry, MlirOperation loop,
                                  const struct upstream *bounds) {
    MlirValue size = {NULL};
    size_t sources = 0;
    LIST_EACH (value, bounds->values) {
        bool is_parameter = clues_name(inquiry, inquiry->first, *value) && !ir_definer(*value).ptr;
        size = is_parameter ? *value : size;
        sources += is_parameter || ir_is(ir_definer(*value), IR_GET_NUM_TILE_BLOCKS);
    }
    if (!size.ptr || sources != 1) {
        return NULL;
    }
    struct plan_step step = *inquiry->first->steps.items[0];
    struct plan_argument *arguments =
        arena_copy(&inquiry->scratch, step.arguments, step.argument_count * sizeof *arguments);
    uint64_t *bits = &arguments[ir_value_index(size)].bits;
    uint64_t tested = *bits;
    const char *name = clues_name(inquiry, inquiry->first, size);
    step.arguments = arguments;
    for (uint64_t times = 2; times < MOST_MULTIPLES; times++) {
        *bits = tested * times;
        double number = indices_number(&step, size);
        if (indices_trips(&step, loop) >= WANTED_TRIPS && clues_is_legal(inquiry, name, number)) {
            return arena_format(&inquiry->scratch, "%s = %.15g", name, number);
        }
    }
    return NULL;
}

static void add_loop(struct inquiry *inquiry, MlirOperation loop, int line) {
    struct upstream bounds = {.stops_at = clues_is_read};
    upstream_add(&bounds, ir_argument(ir_body(loop, 0), 0));
    clue_list sizes = clues_sizes(inquiry, &bounds, false);
    const char *wanted = size_for_trips(inquiry, loop, &bounds);
    upstream_free(&bounds);
    const char *seen = NULL;
    LIST_EACH (size, sizes) {
        seen = arena_format(&inquiry->scratch, "%s%s%s is %s", seen ? seen : "", seen ? "; " : "",
                            size->name, size->seen);
    }
    clues_add(inquiry, arena_format(&inquiry->scratch, "%d", line), seen, wanted);
}

static bool decide_trips(struct inquiry *inquiry) {
    size_t launches = 0;
    size_t short_ones = 0;
    LIST_EACH (spot, inquiry->spots) {
        MlirOperation loop = loop_of(inquiry, spot);
        if (!loop.ptr) {
            return false;
        }
        LIST_EACH (step, spot->steps) {
            launches++;
            short_ones += indices_trips(*step, loop) <= 1;
        }
    }
    MlirOperation loop = loop_of(inquiry, inquiry->first);
    int line =
        place_of(&inquiry->scratch, inquiry->first->background->subject, ir_location_of(loop)).line;
    if (short_ones < launches) {
        inquiry->guess->advice_if_unexamined =
            short_ones ? arena_format(inquiry->arena,
                                      "only the larger launches make a second trip of the loop at "
                                      "line %d: check one of them against an independent reference",
                                      line)
                       : NULL;
        return false;
    }
    add_loop(inquiry, loop, line);
    return inquiry_decide(inquiry, NEED_TRIPS);
}

// Any number would do for that maximum, until an exponential overflows.
static bool decide_large_values(struct inquiry *inquiry) {
    const struct background *background = inquiry->first->background;
    MlirOperation op = inquiry->op;
    bool is_pure = ir_result_count(op) > 0 && !ir_has_effect(op);
    bool subtracts_shift =
        (ir_is(op, IR_SUBF) || ir_is(op, IR_FMA)) &&
        background_is_shift(background, match_op(ir_operand_at(op, ir_operand_count(op) - 1)));
    if (!inquiry_is_of(inquiry, "softmax-no-max-subtract") &&
        !(background->has_shift && is_pure &&
          (subtracts_shift || background_is_shift(background, op) ||
           !upstream_has_op(&background->beside_shifts, op)))) {
        return false;
    }
    clues_add_arrays(inquiry);
    return decide_telling(inquiry, NEED_LARGE_VALUES);
}

static void add_if_constant(struct inquiry *inquiry, MlirValue target) {
    const struct subject_buffer *buffer = target.ptr ? buffer_of(inquiry, target) : NULL;
    struct tested_values values = buffer && buffer->role == ROLE_IN
                                      ? clues_values(inquiry, buffer->name)
                                      : (struct tested_values){0};
    if (values.is_known && !values.is_sampled && values.low == values.high) {
        clues_add(inquiry, buffer->name, clues_list_numbers(inquiry, &values.low, 1), NULL);
    }
}

static bool decide_varied_array(struct inquiry *inquiry) {
    MlirOperation op = inquiry->op;
    add_if_constant(inquiry, ir_is(op, IR_OFFSET) ? ir_result(op, 0) : access_target(op));
    for (int i = 0; i < ir_operand_count(op); i++) {
        add_if_constant(inquiry, access_target(match_op(concerned(inquiry, op, i))));
    }
    return inquiry->guess->need.clues.count && inquiry_decide(inquiry, NEED_VARIED_ARRAY);
}

static bool is_generic(const struct inquiry *inquiry) {
    return is_of_class(inquiry, "integer") || is_of_class(inquiry, "formula") ||
           is_of_class(inquiry, "compare");
}

static bool decide_by_sizes(struct inquiry *inquiry) {
    struct upstream upstream = {.stops_at = clues_is_read};
    if (inquiry->op.ptr) {
        upstream_add_operands(&upstream, inquiry->op);
        upstream_add(&upstream, steering(inquiry));
    }
    clue_list sizes = clues_sizes(inquiry, &upstream, !inquiry->op.ptr);
    upstream_free(&upstream);
    LIST_EACH (size, sizes) {
        clues_add(inquiry, size->name, size->seen, NULL);
    }
    return inquiry_decide(inquiry, NEED_SIZES);
}

static bool decide_sizes(struct inquiry *inquiry) {
    static const char *const own_advice[] = {"offset-off-by-one", "gather-as-contiguous",
                                             "offset-wraps-32"};
    bool may_be = is_generic(inquiry) || inquiry_is_of(inquiry, "branch-forced") ||
                  inquiry_is_of(inquiry, "mask-term-dropped") ||
                  (is_of_class(inquiry, "index") &&
                   !ARRAY_FIND_NAMED(own_advice, inquiry->first->mutant->mutator->name));
    if (!may_be || !is_of_index(inquiry)) {
        return false;
    }
    inquiry->guess->counts_trips = ir_result_count(inquiry->op) == 1 &&
                                   ir_is(match_sole_user(ir_result(inquiry->op, 0)), IR_FOR);
    inquiry->guess->is_of_address = ir_is(inquiry->op, IR_OFFSET);
    return decide_by_sizes(inquiry);
}

// NULL unless the range of each array is known.
static const char *advice_on_ranges(const struct inquiry *inquiry) {
    clue_list arrays = inquiry->guess->need.clues;
    bool have_both_signs = true;
    LIST_EACH (array, arrays) {
        struct tested_values values = clues_values(inquiry, array->name);
        if (!values.is_known) {
            return NULL;
        }
        have_both_signs &= values.low < 0 && values.high > 0;
    }
    return !arrays.count     ? NULL
           : have_both_signs ? "add values on a much smaller scale, and on a much larger one"
                             : "add values of both signs, and of several magnitudes";
}

static bool decide_values(struct inquiry *inquiry) {
    if (!is_generic(inquiry) && !is_of_class(inquiry, "precision") &&
        !inquiry_is_of(inquiry, "branch-forced") && !inquiry_is_of(inquiry, "mask-term-dropped")) {
        return false;
    }
    if (inquiry_is_of(inquiry, "mask-term-dropped")) {
        inquiry->guess->advice = "add an input on which this term alone is false";
    }
    clues_add_arrays(inquiry);
    if (is_of_class(inquiry, "formula") &&
        inquiry->first->mutant->mutator->rank == MUTATOR_GENERIC) {
        inquiry->guess->advice = advice_on_ranges(inquiry);
    }
    return inquiry_decide(inquiry, NEED_VALUES);
}

void rules_decide(struct inquiry *inquiry) {
    static bool (*const rules[])(struct inquiry *) = {
        decide_ties,         decide_range_or_cancellation,
        decide_strides,      decide_kept_inputs,
        decide_epsilon,      decide_negative_index,
        edges_decide,        decide_extra_trip,
        decide_trips,        decide_scalar,
        decide_large_values, decide_varied_array,
        decide_sizes,        decide_values,
    };
    bool is_decided = inquiry_is_of(inquiry, "grid-axis-ignored") && decide_by_sizes(inquiry);
    for (size_t i = 0; inquiry->op.ptr && inquiry->first->launch && i < COUNT_OF(rules); i++) {
        is_decided = is_decided || rules[i](inquiry);
    }
    if (!is_decided) {
        inquiry_decide(inquiry, NEED_OTHER);
    }
}
