#include "cli/progress.h"

#include "base/clock.h"
#include "cli/terminal.h"
#include "report/findings.h"

#define SECONDS_BETWEEN_DRAWINGS 0.05
#define CLEAR_LINE "\r\033[K"

enum {
    BAR_WIDTH = 30,
};

// The lock is held. `part` is how much of the case under way is done.
static void draw_bar(struct progress *progress, const char *name, double part) {
    double filled = BAR_WIDTH * ((double)progress->done + part) / (double)progress->total;
    struct page page = terminal_page(stderr);
    buffer_text(&page.text, CLEAR_LINE "[");
    for (int i = 0; i < BAR_WIDTH; i++) {
        buffer_byte(&page.text, i + 0.5 < filled ? '#' : '.');
    }
    page_write(&page, INK_PLAIN, "] %zu/%zu %.32s", progress->done, progress->total, name);
    terminal_flush(&page, stderr);
    progress->last_drawn = clock_seconds();
}

static void on_mutant(void *context, const char *name, size_t index, size_t total) {
    struct progress *progress = context;
    pthread_mutex_lock(&progress->lock);
    if (clock_seconds() > progress->last_drawn + SECONDS_BETWEEN_DRAWINGS) {
        draw_bar(progress, name, (double)index / (double)total);
    }
    pthread_mutex_unlock(&progress->lock);
}

static void log_case(const struct case_result *result, size_t done, size_t total) {
    struct page page = terminal_page(stderr);
    page_write(&page, INK_PLAIN, "[%zu/%zu] %s: ", done, total, result->name);
    if (result->original == ORIGINAL_ACCEPTED) {
        struct tally tally = tally_case(result);
        findings_counts(&page, &tally);
    } else {
        page_write(&page, INK_PLAIN, "original %s", original_status_name(result->original));
    }
    page_write(&page, INK_PLAIN, "%s\n", result->from_cache ? " (cached)" : "");
    terminal_flush(&page, stderr);
}

static void on_case(void *context, const struct case_result *result, size_t done, size_t total) {
    struct progress *progress = context;
    pthread_mutex_lock(&progress->lock);
    progress->done = done;
    progress->total = total;
    if (progress->has_bar) {
        draw_bar(progress, result->name, 0);
    } else {
        log_case(result, done, total);
    }
    pthread_mutex_unlock(&progress->lock);
}

void progress_start(struct progress *progress, struct run_options *options, size_t cases) {
    *progress = (struct progress){PTHREAD_MUTEX_INITIALIZER,
                                  .has_bar = terminal_is_interactive(stderr), .total = cases};

    options->progress = on_case;
    options->mutant_progress = progress->has_bar ? on_mutant : NULL;
    options->progress_context = progress;
}

void progress_end(struct progress *progress) {
    fputs(progress->has_bar ? CLEAR_LINE : "", stderr);
    pthread_mutex_destroy(&progress->lock);
}
