// Loops as terms. The body is translated for an arbitrary trip, again and again until what was
// assumed of the carried values follows from the trip before.
#include "prove/translate/loop.h"

#include "prove/translate/widening.h"

enum {
    MAX_ROUNDS = 24,
};

static struct label slot_label(const struct loop *loop, enum term_kind kind, int slot) {
    const struct diverged *diverged = loop->translator->request->diverged;
    return (struct label){.kind = (uint8_t)kind,
                          .index = (uint32_t)loop->site,
                          .level = loop->trip->label.level,
                          .extent = slot,
                          .is_diverged =
                              diverged &&
                              map_find(&diverged->slots, diverged_key(loop->site, slot), NULL)};
}

static const struct term *make_variable(const struct loop *loop, enum term_kind kind, int slot,
                                        const struct ir_type *type, struct term draft) {
    struct graph *graph = loop->translator->graph;
    const struct term *number = lanes_own_number(graph, type);
    draft.label = slot_label(loop, kind, slot);
    draft.count = 1;
    draft.operands = &number;
    draft.free = loop->trip->free;
    return term_make(graph, &draft);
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

// Whether control leaves that way, and with which value in a slot. The value is NULL if it never
// does.
static const struct term *exit_guard(const struct loop *loop, enum ir_opcode opcode) {
    struct graph *graph = loop->translator->graph;
    const struct term *guard = term_integer(graph, 0);
    for (size_t i = 0; i < loop->exits.count; i++) {
        if (loop->exits.items[i].opcode == opcode) {
            guard = logic_or(graph, guard, loop->exits.items[i].guard);
        }
    }
    return guard;
}

static const struct term *exit_value(const struct loop *loop, enum ir_opcode opcode, int slot) {
    const struct term *value = NULL;
    for (size_t i = loop->exits.count; i > 0; i--) {
        const struct exit *exit = &loop->exits.items[i - 1];
        if (exit->opcode == opcode) {
            value = value ? logic_select(loop->translator->graph, exit->guard, exit->values[slot],
                                         value)
                          : exit->values[slot];
        }
    }
    return value;
}

// Returns whether the form that the slot was given holds, and gives it a better one if not.
static bool check_form(const struct loop *loop, struct carried *carried) {
    struct graph *graph = loop->translator->graph;
    const struct term *next = carried->next;
    if (carried->form == FORM_LINEAR) {
        bool holds = !next || loop->most_trips == 1 ||
                     next == linear_value(loop, carried, poly_offset(graph, loop->done, 1));
        carried->form = holds ? FORM_LINEAR : FORM_NOT_LINEAR;
        return holds;
    }
    if (carried->form == FORM_VARIABLE && next) {
        // The trips of a `loop` have no bound, so its integers would seem to wrap.
        bool may_step = carried->type->is_pointer ||
                        (ir_type_is_integer(carried->type) && ir_is(loop->op, IR_FOR));
        const struct term *step = may_step ? poly_minus(graph, next, carried->value) : NULL;
        if (next == carried->value ||
            (step && !(step->free & FREE_LOOP(loop->trip->label.level)))) {
            carried->form = FORM_LINEAR;
            carried->step = next == carried->value ? NULL : step;
            return false;
        }
    }
    struct widening_trip trip = {carried->type, carried->initial, carried->value,
                                 next,          loop->most_trips, carried->failures};
    bool holds = widening_holds(graph, &carried->guess, &trip);
    carried->failures += !holds;
    return holds;
}

// Returns whether all that was assumed of the carried values holds.
static bool translate_trip(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct graph *graph = translator->graph;
    MlirBlock body = ir_body(loop->op, 0);
    int first = ir_argument_count(body) - loop->count;
    if (first > 0) {
        enum format format = ir_type_of(ir_argument(body, 0))->format;
        translator_define(translator, ir_argument(body, 0),
                          integer_wrap(graph, loop->counter, format));
    }
    for (int i = 0; i < loop->count; i++) {
        struct carried *carried = &loop->carried[i];
        carried->value = carried->form == FORM_LINEAR
                             ? linear_value(loop, carried, loop->done)
                             : make_variable(loop, TERM_CARRIED, i, carried->type, carried->guess);
        translator_define(translator, ir_argument(body, first + i), carried->value);
    }
    loop->exits.count = 0;
    translate_block(translator, body);
    if (translator->trace.is_lost) {
        return true;
    }
    const struct facts *facts = graph->facts;
    if (ir_is(loop->op, IR_LOOP)) {
        graph_assume(graph, exit_guard(loop, IR_CONTINUE));
    }
    bool holds = true;
    for (int i = 0; i < loop->count; i++) {
        loop->carried[i].next = exit_value(loop, IR_CONTINUE, i);
        holds &= check_form(loop, &loop->carried[i]);
    }
    graph->facts = facts;
    return holds;
}

static void translate_trips(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct trace *trace = &translator->trace;
    size_t counts[] = {trace->effects.count, trace->reads.count, trace->harms.count,
                       trace->loops.count};
    for (int round = 0; !translate_trip(loop) && !trace->is_lost; round++) {
        trace->is_lost |= round == MAX_ROUNDS;
        trace->effects.count = counts[0];
        trace->reads.count = counts[1];
        trace->harms.count = counts[2];
        trace->loops.count = counts[3];
    }
}

static void start_carried(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct ir_span span = ir_operands(loop->op, IR_VALUES);
    const struct term **initial = translator_operands(translator, loop->op, span);
    loop->count = span.count;
    loop->carried = ARENA_NEW(&translator->graph->arena, struct carried, span.count);
    for (int i = 0; i < span.count && !translator->trace.is_lost; i++) {
        struct carried *carried = &loop->carried[i];
        carried->type = ir_type_of(ir_operand_at(loop->op, span.first + i));
        carried->initial = initial[i];
        carried->form = loop->most_trips == 1 ? FORM_LINEAR : FORM_VARIABLE;
        const struct trace_slot *hint =
            loop->hint && i < loop->hint->slot_count ? &loop->hint->slots[i] : NULL;
        widening_start(&carried->guess, carried->type, initial[i],
                       hint && hint->type == carried->type ? hint->variable : NULL);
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
    const struct term *variable = make_variable(loop, TERM_CARRIED, index, carried->type, range);
    const struct term *next =
        carried->next ? logic_select(loop->translator->graph, guard, carried->next, variable)
                      : variable;
    return (struct trace_slot){carried->type, variable, carried->initial, next};
}

static const struct term *result_of(const struct loop *loop, const struct trace_slot *slots,
                                    int index) {
    struct term range = {0};
    term_copy_range(&range, slots[index].variable);
    return make_variable(loop, TERM_RESULT, index, slots[index].type, range);
}

static struct trace_slot final_slot(const struct loop *loop, int index, const struct ir_type *type,
                                    const struct term *value) {
    struct term range = {0};
    term_copy_range(&range, value);
    return (struct trace_slot){type, make_variable(loop, TERM_CARRIED, index, type, range), NULL,
                               value};
}

static void finish_for(const struct loop *loop, struct trace_loop *record) {
    for (int i = 0; i < loop->count; i++) {
        const struct carried *carried = &loop->carried[i];
        record->slots[record->slot_count++] = carried_slot(loop, i, record->goes_on);
        translator_define(loop->translator, ir_result(loop->op, i),
                          carried->next == carried->initial ? carried->initial
                                                            : result_of(loop, record->slots, i));
    }
    for (size_t i = 0; i < loop->exits.count; i++) {
        loop->translator->trace.is_lost |= loop->exits.items[i].opcode != IR_CONTINUE;
    }
}

// Returns whether the loop ends with a `break`, and not a `return`.
static const struct term *finish_loop(const struct loop *loop, struct trace_loop *record) {
    struct graph *graph = loop->translator->graph;
    record->again = exit_guard(loop, IR_CONTINUE);
    record->goes_on = record->again;
    for (int i = 0; i < loop->count; i++) {
        record->slots[record->slot_count++] = carried_slot(loop, i, record->again);
    }
    const struct term *breaks = exit_guard(loop, IR_BREAK);
    if (term_is_integer(breaks, 0)) {
        return breaks;
    }
    for (int i = 0; i < ir_result_count(loop->op); i++) {
        MlirValue result = ir_result(loop->op, i);
        int index = record->slot_count++;
        record->slots[index] =
            final_slot(loop, index, ir_type_of(result), exit_value(loop, IR_BREAK, i));
        translator_define(loop->translator, result, result_of(loop, record->slots, index));
    }
    if (term_is_integer(exit_guard(loop, IR_RETURN), 0)) {
        return term_integer(graph, 1);
    }
    int index = record->slot_count++;
    record->slots[index] =
        final_slot(loop, index, ir_type_scalar(ir_context_of(loop->op), FORMAT_I1),
                   logic_number(graph, breaks));
    return logic_truth(graph, result_of(loop, record->slots, index));
}

// Marks where the trips start or end among the effects.
static void mark(const struct loop *loop, const struct term *again) {
    const struct term *goes_on = again ? logic_number(loop->translator->graph, again) : NULL;
    struct event event = {
        .signature = loop->trip->hash, .count = again != NULL, .operands = &goes_on};
    // The events of a `for` have guards of their own.
    event.guard = ir_is(loop->op, IR_FOR) ? term_integer(loop->translator->graph, 0) : NULL;
    translator_effect(loop->translator, event);
}

static const struct term *translate_started(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct graph *graph = translator->graph;
    const struct term *guard = translator->guard;
    const struct facts *facts = graph->facts;
    exit_list *exits = translator->exits;
    bool has_effect = ir_has_effect(loop->op);
    if (has_effect) {
        mark(loop, NULL);
    }
    translator->exits = &loop->exits;
    translator->trips[translator->depth++] = loop->trip;
    translator_restrict(translator, loop->active);
    translate_trips(loop);
    const struct term *body_guard = translator->guard;
    translator->depth--;
    translator->exits = exits;
    translator->guard = guard;
    graph->facts = facts;
    if (translator->trace.is_lost) {
        return term_integer(graph, 0);
    }
    struct trace_loop record = {.site = loop->site, .trip = loop->trip, .done = loop->done};
    record.slots =
        ARENA_NEW(&graph->arena, struct trace_slot, loop->count + ir_result_count(loop->op) + 1);
    const struct term *goes_on = term_integer(graph, 1);
    if (ir_is(loop->op, IR_FOR)) {
        record.goes_on = body_guard;
        finish_for(loop, &record);
    } else {
        goes_on = finish_loop(loop, &record);
    }
    LIST_ADD(&graph->arena, translator->trace.loops, record);
    if (has_effect) {
        mark(loop, record.again);
    }
    if (exits && !term_is_integer(goes_on, 1)) {
        const struct term *returns = logic_and(graph, guard, logic_not(graph, goes_on));
        LIST_ADD(&graph->arena, *exits, (struct exit){IR_RETURN, returns, NULL});
    }
    return goes_on;
}

const struct term *translate_loop(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    struct loop loop = {translator, op, .site = translator_site(translator, op)};
    loop.hint = trace_find_loop(translator->request->original, loop.site);
    translator->trace.is_lost |= translator->depth == TERM_MAX_LOOPS;
    if (translator->trace.is_lost) {
        return term_integer(graph, 0);
    }
    if (!loop_count_trips(&loop)) {
        struct ir_span span = ir_operands(op, IR_VALUES);
        for (int i = 0; i < span.count; i++) {
            translator_define(translator, ir_result(op, i),
                              translator_term(translator, ir_operand_at(op, span.first + i)));
        }
        return NULL;
    }
    start_carried(&loop);
    return translator->trace.is_lost ? term_integer(graph, 0) : translate_started(&loop);
}
