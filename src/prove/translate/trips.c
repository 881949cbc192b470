// Numbering the trips of a loop. The trip is a variable with a range, and a condition says whether
// that trip is made. A mutant shares the original's variable where it can, so that the two loops
// can be compared trip by trip even if their bounds differ.
#include "prove/translate/loop.h"

enum {
    SPARE_TRIPS = 2, // lets a mutant that runs a little longer share the original's trip variable
};

static void make_trip(struct loop *loop, struct interval needed) {
    struct translator *translator = loop->translator;
    if (loop->hint && interval_within(needed, loop->hint->trip->interval) &&
        loop->hint->trip->label.level == translator->depth) {
        loop->record.trip = loop->hint->trip;
        return;
    }
    struct label label = {.kind = TERM_TRIP,
                          .index = (uint32_t)loop->record.site,
                          .level = (uint16_t)translator->depth};
    needed = interval_between(needed.low, needed.high + SPARE_TRIPS);
    loop->record.trip = term_node(translator->graph, label, needed, NULL, NULL);
}

// A step that is not positive is undefined, so it must be the same in a mutant.
static const struct term *positive_step(struct loop *loop, const struct term *const *range,
                                        const struct term *runs) {
    struct graph *graph = loop->translator->graph;
    const struct term *is_positive = logic_truth(graph, range[2]);
    if (range[2]->interval.low >= 1 || logic_holds(graph, is_positive)) {
        return range[2];
    }
    struct event event = {.signature = {IR_FOR, 0}, .count = 3, .operands = range};
    event.guard = logic_and(graph, runs, logic_not(graph, is_positive));
    translator_record(loop->translator, &loop->translator->trace.effects, event);
    return integer_extreme(graph, IR_MAXI, range[2], term_integer(graph, 1));
}

struct loop_bounds loop_read_bounds(struct translator *translator, MlirOperation op) {
    enum format format = ir_type_of(ir_operand_at(op, 0))->format;
    bool is_signed = !ir_number(op, IR_ATTR_UNSIGNED);
    const struct term **range = translator_operands(translator, op, (struct ir_span){0, 3});
    for (int i = 0; i < 3; i++) {
        range[i] = integer_read(translator->graph, range[i], format, is_signed);
    }
    return (struct loop_bounds){range[0], range[1], range[2],
                                interval_of_reading(format, is_signed)};
}

// Returns false if there can be no trip. With a step of 1 the trips are numbered by the counter, so
// that loops with different lower bounds line up.
static bool count_for(struct loop *loop) {
    struct translator *translator = loop->translator;
    struct graph *graph = translator->graph;
    const struct term *range[] = {loop->bounds.low, loop->bounds.high, loop->bounds.step};
    const struct term *runs = logic_compare(graph, IR_LESS, range[0], range[1]);
    if (logic_holds(graph, logic_not(graph, runs))) {
        return false;
    }
    const struct term *step = positive_step(loop, range, runs);
    struct interval span = loop->bounds.span;
    wide least = wide_max(range[0]->interval.low, span.low);
    wide most = wide_max(least, wide_min(range[1]->interval.high, span.high) - 1);
    wide length = wide_min(most - least, poly_minus(graph, range[1], range[0])->interval.high - 1);
    loop->most_trips = wide_max(length, 0) / wide_max(step->interval.low, 1) + 1;
    bool is_counter = term_is_integer(step, 1);
    make_trip(loop, is_counter ? interval_between(least, most)
                               : interval_between(0, loop->most_trips - 1));
    loop->record.done =
        is_counter ? poly_minus(graph, loop->record.trip, range[0]) : loop->record.trip;
    loop->counter = poly_plus(graph, range[0], poly_times(graph, loop->record.done, step));
    loop->active = logic_and(graph, logic_nonnegative(graph, loop->record.done),
                             logic_compare(graph, IR_LESS, loop->counter, range[1]));
    const struct term *overflows =
        logic_compare_to(graph, IR_GREATER, poly_plus(graph, loop->counter, step), span.high);
    translator_undefined(translator, loop->op, logic_and(graph, loop->active, overflows));
    return true;
}

bool loop_count_trips(struct loop *loop) {
    if (ir_is(loop->op, IR_FOR)) {
        return count_for(loop);
    }
    loop->most_trips = INT64_MAX;
    make_trip(loop, interval_between(0, loop->most_trips));
    loop->record.done = loop->record.trip;
    loop->active = term_integer(loop->translator->graph, 1);
    return true;
}
