// A kernel's mutants are grouped into schemata only when a thread is free to compile one. So a
// group holds none that a test has killed by then, and the one that a worker waits for goes first.
#include "launch/precompiler.h"

#include "base/heap.h"
#include "engine/schedule/schedule.h"
#include "exec/gpu/schema/group.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    NICENESS = 10,          // so that the tests, which may be compiling too, are not slowed
    COMPILE_SECONDS = 1500, // generous, since that may starve a compiler
};

enum progress {
    PROGRESS_WAITING,
    PROGRESS_URGENT,
    PROGRESS_TAKEN,
    PROGRESS_DONE,
};

struct item {
    struct mutant *mutant;
    uint64_t site;
    enum progress progress;
    bool is_alone; // it has no place in a schema, so it is compiled only if a worker waits for it
};

// One specialisation.
struct unit {
    const struct tileref_kernel *kernel;
    bool speculates;
    enum progress original;
    enum progress progress; // of finding the rest
    struct schema_recipe recipe;
    struct mutant_set mutants;
    LIST(struct item) items;
};

struct tileref_precompiler {
    struct compiler *compiler;
    atomic_bool stop;
    LIST(pthread_t) threads;

    pthread_mutex_t lock; // over all that follows, and the units
    pthread_cond_t changed;
    LIST(struct unit *) units;
    bool follows_schedule;
    struct map open_sites;
};

// The original, if `mutant` is NULL.
static void compile_alone(struct compiler *compiler, const struct unit *unit,
                          struct mutant *mutant) {
    struct cubin cubin = {0};
    struct error ignored; // the worker that runs it reports that
    if (!mutant || mutant_build(mutant, &ignored)) {
        resident_compile(compiler, &unit->kernel->subject,
                         mutant ? &mutant->variant : &(struct variant){0}, &cubin, &ignored);
    }
    if (mutant) {
        mutant_release(mutant);
    }
    buffer_free(&cubin.bytes);
}

static void open_unit(struct compiler *compiler, struct unit *unit) {
    const struct subject *subject = &unit->kernel->subject;
    unit->recipe = schema_find_recipe(compiler, subject->modules.items[0]);
    selection_find_mutants(&unit->kernel->selection, subject, &unit->mutants);
    LIST_EACH (mutant, unit->mutants.mutants) {
        if (mutant->mutator->at_op) {
            uint64_t site = schedule_site_word(hash_hex(mutant->source_key).text);
            LIST_PUSH(unit->items,
                      (struct item){mutant, site, PROGRESS_WAITING, !unit->recipe.size});
        }
    }
    unit->speculates &= unit->recipe.is_new;
}

static bool is_wanted(const struct tileref_precompiler *precompiler, const struct unit *unit,
                      const struct item *item) {
    return item->progress == PROGRESS_URGENT ||
           (item->progress == PROGRESS_WAITING && !item->is_alone &&
            (precompiler->follows_schedule ? map_find(&precompiler->open_sites, item->site, NULL)
                                           : unit->speculates));
}

// Originals go first, then what a worker waits for, then the rest in the order of the launches.
static struct unit *choose_unit(const struct tileref_precompiler *precompiler) {
    struct unit *chosen = NULL;
    int best = 0;
    LIST_EACH (each, precompiler->units) {
        struct unit *unit = *each;
        int need = unit->original < PROGRESS_TAKEN || unit->progress < PROGRESS_TAKEN ? 3 : 0;
        for (size_t i = 0; unit->progress == PROGRESS_DONE && i < unit->items.count; i++) {
            const struct item *item = &unit->items.items[i];
            int own = is_wanted(precompiler, unit, item) + (item->progress == PROGRESS_URGENT);
            need = own > need ? own : need;
        }
        chosen = need > best ? unit : chosen;
        best = need > best ? need : best;
    }
    return chosen;
}

// The groups that are left come out equal in size. Returns how many it put in `group`.
static size_t take_group(const struct tileref_precompiler *precompiler, struct unit *unit,
                         struct item **group) {
    size_t wanted = 0;
    LIST_EACH (item, unit->items) {
        wanted += is_wanted(precompiler, unit, item);
    }
    size_t groups = (wanted + unit->recipe.size - 1) / unit->recipe.size;
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH (item, unit->items) {
            if (count * groups < wanted &&
                (pass ? is_wanted(precompiler, unit, item) : item->progress == PROGRESS_URGENT)) {
                item->progress = PROGRESS_TAKEN;
                group[count++] = item;
            }
        }
    }
    return count;
}

// The lock is held in these two, except while they compile.
static void work_on_group(struct tileref_precompiler *precompiler, struct unit *unit) {
    struct item **group = heap_alloc(unit->recipe.size, sizeof(struct item *));
    struct mutant **mutants = heap_alloc(unit->recipe.size, sizeof(struct mutant *));
    bool *is_placed = heap_alloc(unit->recipe.size, sizeof *is_placed);
    size_t count = take_group(precompiler, unit, group);
    for (size_t i = 0; i < count; i++) {
        mutants[i] = group[i]->mutant;
    }
    pthread_mutex_unlock(&precompiler->lock);
    schema_compile_group(precompiler->compiler, unit->recipe.level, mutants, count, is_placed,
                         &precompiler->stop);
    pthread_mutex_lock(&precompiler->lock);
    for (size_t i = 0; i < count; i++) {
        group[i]->progress = is_placed[i] ? PROGRESS_DONE : PROGRESS_WAITING;
        group[i]->is_alone = !is_placed[i];
    }
    free(group);
    free(mutants);
    free(is_placed);
}

static void work_on(struct tileref_precompiler *precompiler, struct unit *unit) {
    enum progress *progress = unit->original < PROGRESS_TAKEN   ? &unit->original
                              : unit->progress < PROGRESS_TAKEN ? &unit->progress
                                                                : NULL;
    struct mutant *alone = NULL;
    for (size_t i = 0; !progress && i < unit->items.count; i++) {
        struct item *item = &unit->items.items[i];
        if (item->is_alone && item->progress == PROGRESS_URGENT) {
            progress = &item->progress;
            alone = item->mutant;
        }
    }
    if (!progress) {
        work_on_group(precompiler, unit);
        return;
    }
    *progress = PROGRESS_TAKEN;
    pthread_mutex_unlock(&precompiler->lock);
    if (progress == &unit->progress) {
        open_unit(precompiler->compiler, unit);
    } else {
        compile_alone(precompiler->compiler, unit, alone);
    }
    pthread_mutex_lock(&precompiler->lock);
    *progress = PROGRESS_DONE;
}

static void *serve(void *context) {
    struct tileref_precompiler *precompiler = context;
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    pthread_mutex_lock(&precompiler->lock);
    while (!precompiler->stop) {
        struct unit *unit = choose_unit(precompiler);
        if (unit) {
            work_on(precompiler, unit);
            pthread_cond_broadcast(&precompiler->changed);
        } else {
            pthread_cond_wait(&precompiler->changed, &precompiler->lock);
        }
    }
    pthread_mutex_unlock(&precompiler->lock);
    return NULL;
}

struct tileref_precompiler *precompiler_open(const struct resident *gpu, const char *cache,
                                             int threads, struct error *error) {
    struct tileref_precompiler *precompiler = heap_alloc(1, sizeof *precompiler);
    struct cuda_description description = gpu->description;
    struct cuda_options options = {cache, .jobs = threads, .stop = &precompiler->stop,
                                   .compile_seconds = COMPILE_SECONDS};
    pthread_mutex_init(&precompiler->lock, NULL);
    pthread_cond_init(&precompiler->changed, NULL);
    precompiler->compiler = compiler_open(&options, &description, error);
    pthread_t thread;
    while (precompiler->compiler && (int)precompiler->threads.count < threads &&
           pthread_create(&thread, NULL, serve, precompiler) == 0) {
        LIST_PUSH(precompiler->threads, thread);
    }
    if (precompiler->threads.count) {
        return precompiler;
    }
    if (precompiler->compiler) {
        error_set(error, ERROR_MACHINE, "no thread could be started to compile");
    }
    tileref_precompiler_close(precompiler);
    return NULL;
}

static void announce_and_unlock(struct tileref_precompiler *precompiler) {
    pthread_cond_broadcast(&precompiler->changed);
    pthread_mutex_unlock(&precompiler->lock);
}

void tileref_precompiler_close(struct tileref_precompiler *precompiler) {
    pthread_mutex_lock(&precompiler->lock);
    precompiler->stop = true;
    announce_and_unlock(precompiler);
    LIST_EACH (thread, precompiler->threads) {
        pthread_join(*thread, NULL);
    }
    LIST_EACH (unit, precompiler->units) {
        mutant_set_free(&(*unit)->mutants);
        free((*unit)->items.items);
        free(*unit);
    }
    compiler_close(precompiler->compiler);
    map_free(&precompiler->open_sites);
    pthread_cond_destroy(&precompiler->changed);
    pthread_mutex_destroy(&precompiler->lock);
    free(precompiler->threads.items);
    free(precompiler->units.items);
    free(precompiler);
}

void tileref_precompiler_add(struct tileref_precompiler *precompiler,
                             const struct tileref_kernel *kernel, bool speculates) {
    struct unit *unit = heap_alloc(1, sizeof *unit);
    *unit = (struct unit){kernel, .speculates = speculates};
    pthread_mutex_lock(&precompiler->lock);
    LIST_PUSH(precompiler->units, unit);
    announce_and_unlock(precompiler);
}

// Every specialisation starts at once, or a mutant that passes its tests would wait for each.
static void compile_slow_mutants_alone(const struct map *open_sites, struct unit *unit) {
    LIST_EACH (item, unit->items) {
        uint64_t is_slow = false;
        map_find(open_sites, item->site, &is_slow);
        if (is_slow && !item->is_alone && item->progress != PROGRESS_TAKEN) {
            item->is_alone = true;
            item->progress = PROGRESS_URGENT;
        }
    }
}

void tileref_precompiler_follow(struct tileref_precompiler *precompiler,
                                const struct tileref_schedule *schedule) {
    pthread_mutex_lock(&precompiler->lock);
    precompiler->follows_schedule = true;
    map_free(&precompiler->open_sites);
    schedule_find_open_sites(schedule, &precompiler->open_sites);
    LIST_EACH (unit, precompiler->units) {
        if ((*unit)->progress == PROGRESS_DONE) {
            compile_slow_mutants_alone(&precompiler->open_sites, *unit);
        }
    }
    announce_and_unlock(precompiler);
}

// Makes it urgent unless it is. A kernel or a site that is not known here counts as done.
static bool is_done(struct tileref_precompiler *precompiler, const struct tileref_kernel *kernel,
                    const char *site) {
    LIST_EACH (each, precompiler->units) {
        struct unit *unit = *each;
        if (unit->kernel == kernel &&
            (unit->original != PROGRESS_DONE || unit->progress != PROGRESS_DONE)) {
            return false;
        }
        for (size_t i = 0; unit->kernel == kernel && site && i < unit->items.count; i++) {
            struct item *item = &unit->items.items[i];
            if (item->site != schedule_site_word(site)) {
                continue;
            }
            if (item->progress == PROGRESS_WAITING) {
                item->progress = PROGRESS_URGENT;
                pthread_cond_broadcast(&precompiler->changed);
            }
            return item->progress == PROGRESS_DONE;
        }
    }
    return true;
}

bool tileref_precompiler_wait(struct tileref_precompiler *precompiler,
                              const struct tileref_kernel *kernel, const char *site,
                              double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double end = (double)now.tv_sec + (double)now.tv_nsec * 1e-9 + seconds;
    struct timespec deadline = {(time_t)end, (long)((end - (double)(time_t)end) * 1e9)};
    pthread_mutex_lock(&precompiler->lock);
    bool done = is_done(precompiler, kernel, site);
    while (!done && pthread_cond_clockwait(&precompiler->changed, &precompiler->lock,
                                           CLOCK_MONOTONIC, &deadline) == 0) {
        done = is_done(precompiler, kernel, site);
    }
    pthread_mutex_unlock(&precompiler->lock);
    return done;
}
