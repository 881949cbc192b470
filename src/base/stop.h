// How long work is stopped: a signal, another thread or the end of a budget sets a flag, which the
// work looks at now and then. The flag stays set while any of that work is under way. So whoever
// wants a result looks at the flag once more afterwards, and discards the result if it is set.
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdbool.h>

// A NULL flag is never set.
static inline bool stop_is_set(const atomic_bool *stop) {
    return stop && atomic_load(stop);
}

// Fails if it is set.
static inline bool stop_check(const atomic_bool *stop, struct error *error) {
    return !stop_is_set(stop) || error_set(error, ERROR_INTERRUPTED, "interrupted");
}

// A thread that sets a flag when its time comes.
struct stop_timer;

// Sets `stop` once `deadline` has passed on clock_seconds(), or soon after `cause` is set. They may
// be 0 and NULL.
struct stop_timer *stop_timer_start(atomic_bool *stop, double deadline, const atomic_bool *cause);
// It may be NULL.
void stop_timer_end(struct stop_timer *timer);
