// Widening with thresholds, which finds the range of a value that a loop carries. The first guess
// is the range of the initial value. A guess holds if a trip that starts within it ends within it,
// since then by induction every trip does. A bound that fails moves to what the trip needed, then
// to the next of a few thresholds, and at last to the end of the type, so the search always ends.
#include "prove/term/rewrite.h"
#include "prove/translate/loop.h"

#include <math.h>

enum {
    EXACT_ROUNDS = 2, // after which a bound jumps to the next threshold
    LAST_ROUND = 8,
};

void widening_start(struct carried *carried, const struct term *hint) {
    struct term *guess = &carried->guess;
    term_copy_range(guess, carried->initial);
    if (hint) {
        term_widen_range(guess, hint);
    }
    if (!ir_type_is_number(carried->type)) {
        guess->interval = interval_any();
    } else if (!guess->is_float) {
        // The variable must not fold to a constant, or its step could not be seen.
        struct interval all = interval_of_format(carried->type->format);
        wide low = wide_min(wide_max(guess->interval.low, all.low), all.high - 1);
        guess->interval =
            interval_between(low, wide_min(wide_max(guess->interval.high, low + 1), all.high));
    }
}

// The thresholds of a width are those at which a value still fits half of it, can still be added to
// another, and is the last.
static wide integer_threshold(wide needed, enum format format) {
    int bits = format_bits(format);
    int widths[] = {bits / 2 - 1, bits - 2};
    for (size_t i = 0; i < COUNT_OF(widths) && bits >= 8; i++) {
        if (needed < (wide)1 << widths[i]) {
            return needed <= 0 ? 0 : ((wide)1 << widths[i]) - 1;
        }
    }
    return WIDE_LIMIT;
}

static bool stays(struct graph *graph, enum ir_predicate predicate, const struct term *next,
                  wide bound) {
    return logic_holds(graph, logic_compare_to(graph, predicate, next, bound));
}

// How far one trip may move the value. Where the terms do not cancel, the guess is that it rises
// most from the lowest value and falls most from the highest.
static struct interval step_of(struct graph *graph, const struct carried *carried) {
    const struct term *step = poly_minus(graph, carried->next, carried->value);
    struct interval known = step->interval;
    const struct term *lowest = term_integer(graph, carried->guess.interval.low);
    const struct term *highest = term_integer(graph, carried->guess.interval.high);
    wide rise = rewrite_atoms(graph, step, 1, &carried->value, &lowest)->interval.high;
    wide fall = rewrite_atoms(graph, step, 1, &carried->value, &highest)->interval.low;
    if (rise < known.high && rise > -WIDE_LIMIT && stays(graph, IR_LESS_EQUAL, step, rise)) {
        known.high = rise;
    }
    if (fall > known.low && fall < WIDE_LIMIT && stays(graph, IR_GREATER_EQUAL, step, fall)) {
        known.low = fall;
    }
    known.ones = -1;
    return known;
}

static bool integer_holds(struct graph *graph, struct carried *carried, wide most_trips) {
    struct interval *guess = &carried->guess.interval;
    struct interval all = interval_of_format(carried->type->format);
    struct interval next = carried->next->interval;
    if (interval_within(next, *guess) || interval_within(all, *guess)) {
        return true;
    }
    struct interval step = step_of(graph, carried);
    // Within the guess no trip moves further than `step`, so all of them stay within `total`.
    struct interval total = interval_add(carried->initial->interval,
                                         interval_multiply(step, interval_between(0, most_trips)));
    bool low_holds = guess->low <= wide_max(all.low, wide_max(next.low, total.low)) ||
                     stays(graph, IR_GREATER_EQUAL, carried->next, guess->low);
    bool high_holds = guess->high >= wide_min(all.high, wide_min(next.high, total.high)) ||
                      stays(graph, IR_LESS_EQUAL, carried->next, guess->high);
    bool is_sum = carried->failures > 0 && interval_within(total, all);
    struct interval wanted = is_sum ? total : next;
    if (carried->failures >= EXACT_ROUNDS) {
        wanted.low = -1 - integer_threshold(-1 - wanted.low, carried->type->format);
        wanted.low = (is_sum ? total : next).low >= 0 ? 0 : wanted.low;
        wanted.high = integer_threshold(wanted.high, carried->type->format);
    }
    wanted = carried->failures >= LAST_ROUND ? all : wanted;
    *guess = interval_between(low_holds ? guess->low : wide_max(wanted.low, all.low),
                              high_holds ? guess->high : wide_min(wanted.high, all.high));
    return low_holds && high_holds;
}

// A sum that is rounded to nearest stops growing once its terms fall below its last place.
static double float_threshold(double needed, enum format format) {
    static const double thresholds[] = {0, 0x1p50, 0x1p100, 0x1p400};
    for (size_t i = 0; i < COUNT_OF(thresholds); i++) {
        if (needed <= thresholds[i] && thresholds[i] <= codec_largest(format)) {
            return thresholds[i];
        }
    }
    return INFINITY;
}

static bool float_holds(struct float_range *guess, const struct carried *carried) {
    enum format format = carried->type->format;
    struct float_range next = carried->next->range;
    struct float_range all = float_range_of_format(format);
    if (float_range_within(next, *guess) || float_range_within(all, *guess)) {
        return true;
    }
    struct float_range wanted = float_range_hull(*guess, next);
    if (carried->failures > 0) {
        wanted.low = next.low < guess->low ? 0.0 - float_threshold(-next.low, format) : guess->low;
        wanted.high = next.high > guess->high ? float_threshold(next.high, format) : guess->high;
        wanted.peak = next.peak > guess->peak ? fmin(float_threshold(next.peak, format), all.peak)
                                              : guess->peak;
        wanted.digits = next.digits > guess->digits ? all.digits : guess->digits;
        wanted.quantum = next.quantum < guess->quantum ? all.quantum : guess->quantum;
        wanted.positive_zero |= wanted.low <= 0 && wanted.high >= 0;
    }
    *guess = carried->failures >= LAST_ROUND ? all : wanted;
    return false;
}

bool widening_holds(struct graph *graph, struct carried *carried, wide most_trips) {
    if (!carried->next || !ir_type_is_number(carried->type)) {
        return true;
    }
    return carried->guess.is_float ? float_holds(&carried->guess.range, carried)
                                   : integer_holds(graph, carried, most_trips);
}
