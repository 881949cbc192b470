// Time for budgets and watchdogs.
#pragma once

#include <time.h>

// Seconds from an arbitrary start; never goes back.
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// A reading of clock_seconds(), for a wait on CLOCK_MONOTONIC.
static inline struct timespec clock_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}
