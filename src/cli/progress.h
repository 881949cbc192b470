// How far a run has got, on standard error: a bar on a terminal, and a line for each case in a log.
#pragma once

#include "engine/options.h"

#include <pthread.h>

struct progress {
    pthread_mutex_t lock;
    bool has_bar;
    size_t done; // cases
    size_t total;
    double last_drawn;
};

// Sets the options' callbacks.
void progress_start(struct progress *progress, struct run_options *options, size_t cases);
// Removes the bar.
void progress_end(struct progress *progress);
