#include "engine/options.h"

#include "base/clock.h"

const char *run_options_why_stop(const struct run_options *options) {
    if (options->deadline > 0 && clock_seconds() > options->deadline) {
        return "budget";
    }
    return options->stop && atomic_load(options->stop) ? "interrupted" : NULL;
}
