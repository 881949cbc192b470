// Loops as recurrences, by abstract interpretation. A loop is never unrolled. Its body is
// translated for one arbitrary trip, with a variable for each carried value, and a slot records
// that value's start and its next. The variable's range is a guess, so the body is translated
// again, with wider guesses, until a trip keeps them all: a fixed point. Only that last translation
// counts.
//
// A value that moves by the same step in each trip is an induction variable. It gets the closed
// form initial + step * trips, which is checked by induction in the same way.
#include "prove/translate/loop.h"

enum {
    MAX_ROUNDS = 24,
};

static const struct term *make_variable(const struct loop *loop, enum term_kind kind, int slot,
                                        const struct ir_type *type, const struct term *range) {
    const struct map *diverged = loop->translator->request->diverged;
    struct label label = {
        .kind = (uint8_t)kind, .index = (uint32_t)loop->record.site, .extent = slot};
    label.level = loop->record.trip->label.level;
    label.is_diverged = diverged && map_find(diverged, diverged_key(loop->record.site, slot), NULL);
    const struct term *number = lanes_own_number(loop->translator->graph, type);
    struct term draft = {label, .count = 1, .operands = &number};
    term_copy_range(&draft, range);
    return term_make(loop->translator->graph, &draft);
}

static const struct term *linear_value(const struct loop *loop, const struct carried *carried,
                                       const struct term *done) {
    struct graph *graph = loop->translator->graph;
    if (!carried->step) {
        return carried->initial;
    }
    const struct term *value =
        poly_plus(graph, carried->initial, poly_times(graph, carried->step, done));
    return carried->type->is_pointer ? value : integer_wrap(graph, value, carried->type->format);
}

// Returns whether the form that the slot was given holds, and gives it a better one if not.
static bool check_form(const struct loop *loop, struct carried *carried) {
    struct graph *graph = loop->translator->graph;
    const struct term *next = carried->next;
    if (carried->form == FORM_LINEAR) {
        bool holds = !next || loop->most_trips == 1 ||
                     next == linear_value(loop, carried, poly_offset(graph, loop->record.done, 1));
        carried->form = holds ? FORM_LINEAR : FORM_NOT_LINEAR;
        return holds;
    }
    if (carried->form == FORM_VARIABLE && next) {
        // The trips of a `loop` have no bound, so its integers would seem to wrap.
        bool may_step = carried->type->is_pointer ||
                        (ir_type_is_integer(carried->type) && ir_is(loop->op, IR_FOR));
        const struct term *step = may_step ? poly_minus(graph, next, carried->value) : NULL;
        if (next == carried->value ||
            (step && !(step->free & FREE_LOOP(loop->record.trip->label.level)))) {
            carried->form = FORM_LINEAR;
            carried->step = next == carried->value ? NULL : step;
            return false;
        }
    }
    bool holds = widening_holds(graph, carried, loop->most_trips);
    carried->failures += !holds;
    return holds;
}

// Returns the values that it hands on, or NULL if it never does.
static const struct term **translate_body(struct loop *loop, MlirOperation op,
                                          const struct term *condition) {
    struct translator *translator = loop->translator;
    MlirBlock body = ir_body(op, 0);
    int first = ir_argument_count(body) - loop->count;
    if (first > 0) {
        enum format format = ir_type_of(ir_argument(body, 0))->format;
        translator_define(translator, ir_argument(body, 0),
                          integer_wrap(translator->graph, loop->counter, format));
    }
    for (int i = 0; i < loop->count; i++) {
        translator_define(translator, ir_argument(body, first + i), loop->carried[i].value);
    }
    struct exit never = {term_integer(translator->graph, 0), NULL};
    loop->exits = (struct exits){never, never, never};
    translate_block(translator, body, condition);
    return loop->exits.continues.values;
}

static const struct term **translate_both_parts(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct graph *graph = translator->graph;
    const struct loop *outer = translator->fused;
    translator->fused = loop;
    const struct term *is_early =
        logic_decide(graph, logic_compare(graph, IR_LESS, loop->counter, loop->split));
    loop->record.is_early = is_early;
    const struct term **early = translate_body(loop, loop->first_part, is_early);
    const struct term **late = translate_body(loop, loop->op, logic_not(graph, is_early));
    translator->fused = outer;
    for (int i = 0; early && late && i < loop->count; i++) {
        late[i] = logic_select(graph, is_early, early[i], late[i]);
    }
    return late ? late : early;
}

// Returns whether all that was assumed of the carried values holds.
static bool translate_trip(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct graph *graph = translator->graph;
    for (int i = 0; i < loop->count; i++) {
        struct carried *carried = &loop->carried[i];
        carried->value = carried->form == FORM_LINEAR
                             ? linear_value(loop, carried, loop->record.done)
                             : make_variable(loop, TERM_CARRIED, i, carried->type, &carried->guess);
    }
    const struct term **next = loop->split ? translate_both_parts(loop)
                                           : translate_body(loop, loop->op, term_integer(graph, 1));
    if (translator->trace.is_lost) {
        return true;
    }
    const struct facts *facts = graph->facts;
    if (ir_is(loop->op, IR_LOOP)) {
        graph_assume(graph, loop->exits.continues.guard);
    }
    bool holds = true;
    for (int i = 0; i < loop->count; i++) {
        loop->carried[i].next = next ? next[i] : NULL;
        holds &= check_form(loop, &loop->carried[i]);
    }
    graph->facts = facts;
    return holds;
}

static void translate_trips(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct trace *trace = &translator->trace;
    struct trace before = *trace;
    for (int round = 0; !translate_trip(loop) && !trace->is_lost; round++) {
        trace->is_lost |= round == MAX_ROUNDS;
        trace->effects.count = before.effects.count;
        trace->reads.count = before.reads.count;
        trace->undefined.count = before.undefined.count;
        trace->loops.count = before.loops.count;
    }
}

static void start_carried(struct loop *loop, struct ir_span span, const struct term **initial) {
    loop->count = span.count;
    loop->carried = ARENA_NEW(&loop->translator->graph->arena, struct carried, span.count);
    for (int i = 0; i < span.count; i++) {
        struct carried *carried = &loop->carried[i];
        carried->type = ir_type_of(ir_operand_at(loop->op, span.first + i));
        carried->initial = initial[i];
        carried->form = loop->most_trips == 1 ? FORM_LINEAR : FORM_VARIABLE;
        const struct trace_slot *hint =
            loop->hint && i < loop->hint->slot_count ? &loop->hint->slots[i] : NULL;
        widening_start(carried, hint && hint->type == carried->type ? hint->variable : NULL);
    }
}

// A trip that is not active leaves the slot as it was. `guard` is that of the body.
static struct trace_slot carried_slot(const struct loop *loop, int index,
                                      const struct term *guard) {
    const struct carried *carried = &loop->carried[index];
    struct term range = carried->guess;
    if (carried->form == FORM_LINEAR) {
        term_copy_range(&range, carried->initial);
        term_widen_range(&range, carried->next ? carried->next : carried->initial);
    }
    const struct term *variable = make_variable(loop, TERM_CARRIED, index, carried->type, &range);
    const struct term *next =
        carried->next ? logic_select(loop->translator->graph, guard, carried->next, variable)
                      : variable;
    return (struct trace_slot){carried->type, variable, carried->initial, next};
}

// Adds a slot for a value that a `loop` ends with, and returns that result.
static const struct term *add_result(const struct loop *loop, struct trace_loop *record,
                                     const struct ir_type *type, const struct term *value) {
    int index = record->slot_count++;
    const struct term *variable = make_variable(loop, TERM_CARRIED, index, type, value);
    record->slots[index] = (struct trace_slot){type, variable, NULL, value};
    return make_variable(loop, TERM_RESULT, index, type, value);
}

static void finish_for(const struct loop *loop, struct trace_loop *record) {
    for (int i = 0; i < loop->count; i++) {
        struct trace_slot slot = carried_slot(loop, i, record->goes_on);
        record->slots[record->slot_count++] = slot;
        const struct term *result = make_variable(loop, TERM_RESULT, i, slot.type, slot.variable);
        // A value that every trip sets to its start is that, however many trips there are.
        translator_define(loop->translator, ir_result(loop->op, i),
                          loop->carried[i].next == slot.initial ? slot.initial : result);
    }
    loop->translator->trace.is_lost |= !term_is_integer(loop->exits.breaks.guard, 0) ||
                                       !term_is_integer(loop->exits.returns.guard, 0);
}

// Returns whether the loop ends with a `break`, and not a `return`.
static const struct term *finish_loop(const struct loop *loop, struct trace_loop *record) {
    struct graph *graph = loop->translator->graph;
    record->again = loop->exits.continues.guard;
    record->goes_on = record->again;
    for (int i = 0; i < loop->count; i++) {
        record->slots[record->slot_count++] = carried_slot(loop, i, record->again);
    }
    const struct term *breaks = loop->exits.breaks.guard;
    if (term_is_integer(breaks, 0)) {
        return breaks;
    }
    for (int i = 0; i < ir_result_count(loop->op); i++) {
        MlirValue result = ir_result(loop->op, i);
        translator_define(
            loop->translator, result,
            add_result(loop, record, ir_type_of(result), loop->exits.breaks.values[i]));
    }
    if (term_is_integer(loop->exits.returns.guard, 0)) {
        return term_integer(graph, 1);
    }
    const struct ir_type *flag = ir_type_scalar(ir_context_of(loop->op), FORMAT_I1);
    return logic_truth(graph, add_result(loop, record, flag, logic_number(graph, breaks)));
}

// Marks where the trips start or end among the effects.
static void mark(const struct loop *loop, const struct term *again) {
    const struct term *goes_on = again ? logic_number(loop->translator->graph, again) : NULL;
    struct event event = {
        .signature = loop->record.trip->hash, .count = again != NULL, .operands = &goes_on};
    // The events of a `for` have guards of their own.
    event.guard = ir_is(loop->op, IR_FOR) ? term_integer(loop->translator->graph, 0) : NULL;
    translator_record(loop->translator, &loop->translator->trace.effects, event);
}

static void translate_started(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct graph *graph = translator->graph;
    const struct term *guard = translator->guard;
    const struct facts *facts = graph->facts;
    struct exits *exits = translator->exits;
    const struct term *trip = translator->trip;
    bool has_effect = ir_has_effect(loop->op);
    if (has_effect) {
        mark(loop, NULL);
    }
    translator->exits = &loop->exits;
    translator->trip = loop->record.trip;
    translator->depth++;
    translator_restrict(translator, loop->active);
    translate_trips(loop);
    loop->record.goes_on = translator->guard;
    translator->depth--;
    translator->trip = trip;
    translator->exits = exits;
    translator->guard = guard;
    graph->facts = facts;
    if (translator->trace.is_lost) {
        return;
    }
    struct trace_loop *record = &loop->record;
    record->slots =
        ARENA_NEW(&graph->arena, struct trace_slot, loop->count + ir_result_count(loop->op) + 1);
    const struct term *goes_on = term_integer(graph, 1);
    if (ir_is(loop->op, IR_FOR)) {

        finish_for(loop, record);
    } else {
        goes_on = finish_loop(loop, record);
    }
    LIST_ADD(&graph->arena, translator->trace.loops, *record);
    if (has_effect) {
        mark(loop, record->again);
    }
    if (exits && !term_is_integer(goes_on, 1)) {
        const struct term *returns = logic_and(graph, guard, logic_not(graph, goes_on));
        exits->returns.guard = logic_or(graph, exits->returns.guard, returns);
    }
    translator->goes_on = goes_on;
}

static struct loop open_loop(struct translator *translator, MlirOperation op) {
    struct loop loop = {translator, op, .record.site = translator_site(translator, op)};
    loop.hint = trace_find_loop(translator->request->original, loop.record.site);
    if (ir_is(op, IR_FOR)) {
        loop.bounds = loop_read_bounds(translator, op);
    }
    return loop;
}

static void translate_opened(struct loop loop) {
    struct translator *translator = loop.translator;
    struct ir_span span = ir_operands(loop.op, IR_VALUES);
    const struct term **initial =
        translator_operands(translator, loop.split ? loop.first_part : loop.op, span);
    translator->trace.is_lost |= translator->depth == TERM_MAX_LOOPS;
    if (translator->trace.is_lost || !loop_count_trips(&loop)) {
        for (int i = 0; i < span.count && !translator->trace.is_lost; i++) {
            translator_define(translator, ir_result(loop.op, i), initial[i]);
        }
        return;
    }
    start_carried(&loop, span, initial);
    translate_started(&loop);
}

void translate_loop(struct translator *translator, MlirOperation op) {
    MlirOperation first_part = translator->waiting;
    translator->waiting = (MlirOperation){NULL};
    struct loop loop = open_loop(translator, op);
    if (first_part.ptr && !split_fuse(&loop, first_part)) {
        translate_opened(open_loop(translator, first_part));
    }
    if (!loop.split && split_is_first_part(op)) {
        translator->waiting = op;
    } else if (!translator->trace.is_lost) {
        translate_opened(loop);
    }
}
