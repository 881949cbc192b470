// What is known of the inputs. A param becomes a variable with its range, and a requirement becomes
// a fact. Some are built into the terms too, where rewriting can use them: under `n % 32 == 0`, n
// is 32 times a variable, under `m == n`, m is n, and `n <= 128` narrows its range. An expression
// that has no form as a term gives no fact, or an unknown value, which is always sound.
#include "prove/translate/domain.h"

#include "prove/term/integer.h"

#include <math.h>

bool domain_constant(const struct expression *expression, struct number *number) {
    struct error error;
    return expression_evaluate(expression, &(struct bindings){0}, number, &error);
}

// No legal value lies beyond this, in the direction of `sign`.
static wide integer_end(struct domain *domain, const struct expression *end, int sign) {
    struct number number;
    if (domain_constant(end, &number) && number.is_real) {
        double near = sign < 0 ? floor(number.real) : ceil(number.real);
        return number.is_wide        ? (wide)(uint64_t)number.integer
               : fabs(near) < 0x1p53 ? (wide)near
                                     : sign * WIDE_LIMIT;
    }
    const struct term *term = domain_try_integer(domain, end);
    return !term ? sign * WIDE_LIMIT : sign < 0 ? term->interval.low : term->interval.high;
}

struct interval domain_interval(struct domain *domain, const char *name, struct interval span) {
    const struct subject_range *range = subject_find_range(domain->subject, name);
    if (!range) {
        return span;
    }
    struct interval legal =
        interval_meet(span, interval_between(integer_end(domain, range->low, -1),
                                             integer_end(domain, range->high, 1)));
    return legal.low <= legal.high ? legal : span;
}

static double float_end(struct domain *domain, const struct expression *end, int sign) {
    struct number number;
    if (domain_constant(end, &number)) {
        return isnan(number_real(number)) ? sign * (double)INFINITY : number_real(number);
    }
    wide bound = integer_end(domain, end, sign);
    return wide_abs(bound) < (wide)1 << 53 ? (double)bound : sign * (double)INFINITY;
}

struct float_range domain_range(struct domain *domain, const char *name, enum format format) {
    if (domain->lifted & ASSUME_NO_NAN || !format_table[format].has_sign) {
        return float_range_of_format(format);
    }
    const struct subject_range *range = subject_find_range(domain->subject, name);
    if (!range) {
        bool is_finite = !(domain->lifted & ASSUME_FINITE) || !format_table[format].has_infinity;
        double largest = is_finite ? codec_largest(format) : INFINITY;
        return float_range_between(format, -largest, largest);
    }
    return float_range_between(
        format, codec_round(format, float_end(domain, range->low, -1), ROUND_NEAREST_EVEN),
        codec_round(format, float_end(domain, range->high, 1), ROUND_NEAREST_EVEN));
}

static const struct term *free_param(struct domain *domain, const char *name) {
    wide step = requirements_step(&domain->requirements, name);
    struct interval range = domain_interval(domain, name, params_span(&domain->params, name));
    struct interval bounded =
        interval_meet(range, requirements_bounds(&domain->requirements, name));
    range = bounded.low <= bounded.high ? bounded : range;
    struct term draft = {.label = {.kind = TERM_PARAM, .key = hash_text(name)}};
    draft.interval =
        interval_between(-wide_floor_divide(-range.low, step), wide_floor_divide(range.high, step));
    if (draft.interval.low > draft.interval.high) {
        draft.interval = range;
        step = 1;
    }
    return poly_scale(domain->graph, term_settle(domain->graph, &draft), step);
}

static const struct term *define_name(struct domain *domain, const char *name) {
    const struct expression *equal = requirements_definition(&domain->requirements, name);
    const struct term *value = equal ? domain_try_integer(domain, equal) : NULL;
    if (value || !params_is_whole(&domain->params, name)) {
        return value;
    }
    return free_param(domain, name);
}

static const struct term *name_term(struct domain *domain, const char *name) {
    for (size_t i = domain->names.count; i > 0; i--) {
        if (strcmp(domain->names.items[i - 1].name, name) == 0) {
            return domain->names.items[i - 1].term;
        }
    }
    if (!params_is_whole(&domain->params, name) && !subject_find_derived(domain->subject, name)) {
        return NULL;
    }
    size_t place = domain->names.count;
    LIST_ADD(&domain->graph->arena, domain->names, (struct domain_name){name, NULL});
    const struct term *term = define_name(domain, name);
    domain->names.items[place].term = term;
    return term;
}

static const struct term *is_true(struct graph *graph, const struct term *a) {
    return a->interval.low >= 0 ? logic_truth(graph, a)
                                : logic_compare_to(graph, IR_NOT_EQUAL, a, 0);
}

static const struct term *division(struct graph *graph, enum expression_kind kind,
                                   const struct term *a, const struct term *b) {
    if (b->interval.low < 0) {
        return NULL;
    }
    if (kind == EXPRESSION_CDIV) {
        return integer_divide(graph, poly_offset(graph, poly_plus(graph, a, b), -1), b);
    }
    return kind == EXPRESSION_DIVIDE ? integer_divide(graph, a, b) : integer_remainder(graph, a, b);
}

static const struct term *power(struct graph *graph, const struct term *a, const struct term *b) {
    if (b->interval.low < 0 || b->interval.high > 62) {
        return NULL;
    }
    if (term_is_integer(a, 2)) {
        return integer_power_of_two(graph, b);
    }
    return term_is_integer(b, 2) ? poly_times(graph, a, a) : NULL;
}

static const struct term *combine(struct graph *graph, enum expression_kind kind,
                                  const struct term *a, const struct term *b) {
    switch (kind) {
    case EXPRESSION_ADD:
        return poly_plus(graph, a, b);
    case EXPRESSION_SUBTRACT:
        return poly_minus(graph, a, b);
    case EXPRESSION_MULTIPLY:
        return poly_times(graph, a, b);
    case EXPRESSION_DIVIDE:
    case EXPRESSION_REMAINDER:
    case EXPRESSION_CDIV:
        return division(graph, kind, a, b);
    case EXPRESSION_MIN:
    case EXPRESSION_MAX:
        return integer_extreme(graph, kind == EXPRESSION_MIN ? IR_MINI : IR_MAXI, a, b);
    case EXPRESSION_POWER:
        return power(graph, a, b);
    case EXPRESSION_ABS:
        return integer_extreme(graph, IR_MAXI, a, poly_scale(graph, a, -1));
    case EXPRESSION_FLOOR:
        return a;
    case EXPRESSION_AND:
        return logic_number(graph, logic_and(graph, is_true(graph, a), is_true(graph, b)));
    case EXPRESSION_OR:
        return logic_number(graph, logic_or(graph, is_true(graph, a), is_true(graph, b)));
    default:
        if (kind < EXPRESSION_EQUAL || kind > EXPRESSION_GREATER_EQUAL) {
            return NULL;
        }
        // The comparisons are in the same order in both enums.
        return logic_number(
            graph, logic_compare(graph, (enum ir_predicate)(kind - EXPRESSION_EQUAL), a, b));
    }
}

const struct term *domain_try_integer(struct domain *domain, const struct expression *expression) {
    if (expression->kind == EXPRESSION_NUMBER) {
        struct number number = expression->number;
        return number.is_real ? NULL : term_integer(domain->graph, number.integer);
    }
    if (expression->kind == EXPRESSION_NAME) {
        return name_term(domain, expression->name);
    }
    if (expression->kind == EXPRESSION_DIVIDE && params_may_be_real(&domain->params, expression)) {
        return NULL;
    }
    const struct term *a = domain_try_integer(domain, expression->left);
    const struct term *b = domain_try_integer(domain, expression->right);
    return a && b ? combine(domain->graph, expression->kind, a, b) : NULL;
}

static struct hash expression_hash(const struct expression *expression) {
    struct hash hash = {.low = expression->kind};
    if (expression->kind == EXPRESSION_NUMBER) {
        hash_add_word(&hash, (uint64_t)expression->number.integer);
        hash_add_bytes(&hash, &expression->number.real, sizeof(double));
        hash_add_word(&hash, expression->number.is_real);
    } else if (expression->kind == EXPRESSION_NAME) {
        hash_add_string(&hash, expression->name);
    } else {
        hash_add(&hash, expression_hash(expression->left));
        hash_add(&hash, expression_hash(expression->right));
    }
    return hash;
}

const struct term *domain_integer(struct domain *domain, const struct expression *expression,
                                  struct interval span) {
    const struct term *term =
        expression ? domain_try_integer(domain, expression) : term_integer(domain->graph, 0);
    if (!term) {
        struct label label = {.kind = TERM_PARAM, .key = expression_hash(expression)};
        return term_node(domain->graph, label, span, NULL, NULL);
    }
    graph_assume(domain->graph, logic_not(domain->graph, logic_outside(domain->graph, term, span)));
    return term;
}

const struct term *domain_float(struct domain *domain, const struct expression *expression,
                                enum format format) {
    const struct subject *subject = domain->subject;
    struct term draft = {.label = {.kind = TERM_PARAM, .key = expression_hash(expression)}};
    draft.label.operation.format = (uint8_t)format;
    term_set_format(&draft, format);
    struct number number;
    if (domain_constant(expression, &number) && format_bits(format) > 8 &&
        (number.is_real ? !number.is_wide : wide_abs(number.integer) < (wide)1 << 53)) {
        uint64_t bits = codec_encode(format, number_real(number), ROUND_NEAREST_EVEN);
        return term_of_bits(domain->graph, format, bits);
    }
    if (expression->kind == EXPRESSION_NAME && format_bits(format) > 8) {
        // A range is checked in the scalar's own type, and a finite param may overflow another.
        const struct subject_scalar *scalar = subject_find_scalar(subject, expression->name);
        if (scalar ? scalar->format == format
                   : subject_find_range(subject, expression->name) != NULL) {
            draft.range = domain_range(domain, expression->name, format);
        }
    }
    return term_settle(domain->graph, &draft);
}

static void assume_condition(struct domain *domain, const struct expression *condition) {
    const struct term *term = domain_try_integer(domain, condition);
    if (term) {
        graph_assume(domain->graph, is_true(domain->graph, term));
    }
}

static bool is_stride(const struct subject *subject, const struct expression *expression) {
    bool found = false;
    LIST_EACH (buffer, subject->buffers) {
        for (int axis = 0; expression->kind == EXPRESSION_NAME && axis < buffer->rank; axis++) {
            found |= params_is_name(buffer->strides[axis], expression->name);
        }
    }
    return found;
}

// A kernel may work the value out in 32 bits. That loses nothing where it equals a stride that
// fits.
static void add_tie(struct domain *domain, struct tie tie) {
    struct graph *graph = domain->graph;
    LIST_ADD(&graph->arena, domain->ties, tie);
    if (!interval_within(tie.stride->interval, interval_of_reading(FORMAT_I32, false))) {
        return;
    }
    tie.stride = integer_read(graph, integer_wrap(graph, tie.value, FORMAT_I32), FORMAT_I32, false);
    // A constant extent stays outside the wrapping, as a factor of both sides.
    if (term_is(tie.stride, TERM_POLY) && tie.stride->count == 1 && tie.stride->factors[0] > 1 &&
        tie.stride->factors[1] == 0) {
        tie.value = integer_divide(graph, tie.value, term_integer(graph, tie.stride->factors[0]));
        tie.stride = tie.stride->operands[0];
    }
    if (tie.stride != tie.value) {
        LIST_ADD(&graph->arena, domain->ties, tie);
    }
}

// Reads `stride == value or ...`, which is how contiguity is said. The solver would spend its few
// splits on such a fact, so it is given one only if the other cases cannot arise.
static void assume_requirement(struct domain *domain, const struct expression *condition) {
    struct graph *graph = domain->graph;
    struct tie tie = {.unless = term_integer(graph, 0)};
    const struct expression *first = condition;
    for (; first->kind == EXPRESSION_OR && tie.unless; first = first->left) {
        const struct term *other = domain_try_integer(domain, first->right);
        tie.unless = other ? logic_or(graph, tie.unless, is_true(graph, other)) : NULL;
    }
    if (first != condition && tie.unless && first->kind == EXPRESSION_EQUAL &&
        is_stride(domain->subject, first->left)) {
        tie.stride = domain_try_integer(domain, first->left);
        tie.value = domain_try_integer(domain, first->right);
    }
    bool is_tie = tie.stride && tie.value && term_is(tie.stride, TERM_PARAM);
    if (is_tie) {
        add_tie(domain, tie);
    }
    if (!is_tie || term_is_integer(tie.unless, 0)) {
        assume_condition(domain, condition);
    }
}

static void assume_range(struct domain *domain, const struct subject_range *range) {
    const struct subject_scalar *scalar = subject_find_scalar(domain->subject, range->name);
    if (subject_find_buffer(domain->subject, range->name) ||
        (scalar && format_is_float(scalar->format))) {
        return;
    }
    struct expression name = {.kind = EXPRESSION_NAME, .name = range->name};
    struct expression test = {.kind = EXPRESSION_GREATER_EQUAL, .left = &name, .right = range->low};
    assume_condition(domain, &test);
    test.kind = EXPRESSION_LESS_EQUAL;
    test.right = range->high;
    assume_condition(domain, &test);
}

void domain_open(struct domain *domain, struct graph *graph, const struct subject *subject,
                 unsigned lifted) {
    *domain = (struct domain){.graph = graph, .subject = subject, .lifted = lifted};
    params_open(&domain->params, &graph->arena, subject);
    domain->requirements = requirements_read(&domain->params);
    for (size_t i = 0; i < subject->domain.ranges.count; i++) {
        assume_range(domain, &subject->domain.ranges.items[i]);
    }
    LIST_EACH (condition, domain->requirements.conditions) {
        assume_requirement(domain, *condition);
    }
}

void domain_count(struct domain *domain, const struct subject_repeat *repeat) {
    struct graph *graph = domain->graph;
    const struct term *times =
        domain_integer(domain, repeat->times, interval_of_format(FORMAT_I64));
    wide most = wide_max(1, wide_min(times->interval.high, INT64_MAX));
    const struct term *counter = term_node(graph, (struct label){.kind = TERM_PARAM, .index = 1},
                                           interval_between(0, most - 1), NULL, NULL);
    graph_assume(graph, logic_compare(graph, IR_LESS, counter, times));
    if (repeat->counter) {
        LIST_ADD(&graph->arena, domain->names, (struct domain_name){repeat->counter, counter});
    }
}
