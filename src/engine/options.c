#include "engine/options.h"

#include "base/clock.h"
#include "base/scan.h"

enum {
    MOST_SHARDS = 4096,
};

const char *run_options_why_stop(const struct run_options *options) {
    if (options->deadline > 0 && clock_seconds() > options->deadline) {
        return "budget";
    }
    return stop_is_set(options->interrupt) ? "interrupted" : NULL;
}

bool run_options_read_shard(const char *text, struct shard *shard) {
    const char *rest = scan_whole(text, '/', 0, MOST_SHARDS, &shard->index);
    return rest && scan_whole(rest, '\0', shard->index + 1, MOST_SHARDS, &shard->count);
}

bool run_options_read_percent(const char *text, double *percent) {
    const char *after_sign = scan_real(text, '%', 100, percent);
    return (after_sign && *after_sign == '\0') || scan_real(text, '\0', 100, percent);
}
