#include "case/run/run.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "case/generate/generate.h"
#include "case/run/pipeline.h"
#include "case/run/verdict_cache.h"
#include "case/yaml/load.h"

#include <pthread.h>
#include <stdlib.h>
#include <tileref/version.h>

// The error of the earliest item that failed, so that the message does not depend on timing.
struct first_error {
    pthread_mutex_t lock;
    size_t index; // SIZE_MAX while there is none
    struct error *error;
};

static void note_error(struct first_error *first, size_t index, const struct error *error) {
    pthread_mutex_lock(&first->lock);
    if (index < first->index) {
        first->index = index;
        *first->error = *error;
    }
    pthread_mutex_unlock(&first->lock);
}

static bool failed_before(struct first_error *first, size_t index) {
    pthread_mutex_lock(&first->lock);
    bool failed = first->index < index;
    pthread_mutex_unlock(&first->lock);
    return failed;
}

struct loading {
    const char *const *paths;
    struct case_file **files;
    struct first_error first;
};

static void load_case(void *context, size_t index) {
    struct loading *loading = context;
    struct error error = {0};
    loading->files[index] = case_load(loading->paths[index], &error);
    if (!loading->files[index] || !sample_check_inputs(loading->files[index], &error)) {
        note_error(&loading->first, index, &error);
    }
}

bool run_load_cases(const char *const *paths, size_t count, struct pool *pool,
                    struct case_file **files, struct error *error) {
    struct loading loading = {paths, files, {PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, error}};
    pool_for(pool, count, load_case, &loading);
    bool ok = loading.first.index == SIZE_MAX;
    struct map names = {0};
    for (size_t i = 0; ok && i < count; i++) {
        uint64_t name = hash_text(files[i]->subject.name).low;
        uint64_t other;
        if (map_find(&names, name, &other)) {
            ok = error_at(error, paths[i], 1, 0, "the case in %s is also called '%s'; set `name`",
                          paths[other], files[i]->subject.name);
        }
        map_put(&names, name, i);
    }
    map_free(&names);
    return ok;
}

struct assignment {
    const struct case_file *file;
    size_t ordinal;
    struct mutant_share share;
    size_t index; // among those of this shard
    size_t cost;
};

struct running {
    const struct run_options *options;
    struct hash tool;
    LIST(struct assignment) assignments;
    struct case_result *results; // one for each assignment
    size_t done;                 // guarded by the lock in `first`
    struct first_error first;
};

// Compiling takes time in step with the ops.
static size_t cost_on_device(const struct case_file *file) {
    size_t cost = 0;
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        cost += (size_t)file->subject.modules.items[i]->origin_count;
    }
    return cost;
}

// Threads share a case's work on the interpreter, but not a compile, so on a device the costliest
// cases go first and leave no tail.
static int by_falling_cost(const void *first, const void *second) {
    const struct assignment *a = first;
    const struct assignment *b = second;
    return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost)
                              : (a->index > b->index) - (a->index < b->index);
}

// Shards take whole cases, so that each kernel is compiled once. With fewer cases than shards they
// share out each case's mutants.
static void assign(struct running *running, struct case_file *const *files, size_t count,
                   struct run_result *result) {
    const struct run_options *options = running->options;
    LIST(const struct case_file *) selected = {0};
    for (size_t i = 0; i < count; i++) {
        if (selection_has_case(&options->selection, files[i])) {
            LIST_ADD(&result->arena, selected, files[i]);
        }
    }
    result->case_total = selected.count;
    size_t shards = options->shard_count ? (size_t)options->shard_count : 1;
    size_t ours = (size_t)options->shard;
    for (size_t i = 0; i < selected.count; i++) {
        struct assignment assignment = {selected.items[i],
                                        i,
                                        {0, 1},
                                        running->assignments.count,
                                        options->device ? cost_on_device(selected.items[i]) : 0};
        if (selected.count < shards) {
            assignment.share = (struct mutant_share){ours, shards};
        }
        if (selected.count < shards || i % shards == ours) {
            LIST_ADD(&result->arena, running->assignments, assignment);
        }
    }
    LIST_SORT(running->assignments, by_falling_cost);
}

static void run_case(void *context, size_t turn) {
    struct running *running = context;
    const struct run_options *options = running->options;
    const struct assignment *assignment = &running->assignments.items[turn];
    size_t index = assignment->index;
    struct case_result *result = &running->results[index];
    struct error error = {0};
    if (failed_before(&running->first, index)) {
        return;
    }
    if (!pipeline_run_case(assignment->file, options, assignment->share, running->tool, result,
                           &error)) {
        note_error(&running->first, index, &error);
        return;
    }
    result->ordinal = assignment->ordinal;
    if (options->progress) {
        pthread_mutex_lock(&running->first.lock);
        options->progress(options->progress_context, result, ++running->done,
                          running->assignments.count);
        pthread_mutex_unlock(&running->first.lock);
    }
}

// It leaves out paths and the machine, which may differ from shard to shard.
static bool hash_work(struct case_file *const *files, size_t count,
                      const struct run_options *options, struct hash *work, struct error *error) {
    *work = verdict_cache_options_hash(options);
    hash_add_string(work, TILEREF_VERSION);
    for (size_t i = 0; i < count; i++) {
        if (!case_check_reference(files[i], error)) {
            return false;
        }
        hash_add_string(work, files[i]->subject.name);
        selection_hash_changed(&options->selection, files[i], work);
        for (size_t d = 0; d < files[i]->dependencies.count; d++) {
            struct hash contents;
            if (!case_hash_dependency(files[i], d, &contents, error)) {
                return false;
            }
            hash_add(work, contents);
        }
    }
    return true;
}

static void describe_run(const struct run_options *options, struct run_result *result) {
    struct arena *arena = &result->arena;
    result->backend = options->backend;
    result->tool_version = TILEREF_VERSION;
    result->narrowed = selection_is_narrow(&options->selection);
    if (options->selection.changes) {
        result->since = arena_string(arena, changes_commit(options->selection.changes));
    }
    result->interrupted = stop_is_set(options->interrupt);
    result->shard = options->shard;
    result->shard_count = options->shard_count;
    if (options->device) {
        const struct cuda_description *device = cuda_describe(options->device);
        result->machine = (struct machine){
            arena_string(arena, device->gpu), arena_string(arena, device->arch),
            arena_string(arena, device->driver), arena_string(arena, device->compiler)};
        result->compiler_seconds = cuda_compiler_seconds(options->device);
    }
}

bool run_cases(struct case_file *const *files, size_t count, const struct run_options *options,
               struct run_result *result, struct error *error) {
    double start = clock_seconds();
    struct running running = {options, .first = {PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, error}};
    struct hash work;
    if (!file_hash("/proc/self/exe", &running.tool, error) ||
        !hash_work(files, count, options, &work, error)) {
        return false;
    }
    assign(&running, files, count, result);
    running.results = ARENA_NEW(&result->arena, struct case_result, running.assignments.count);
    result->cases.items = running.results;
    result->cases.count = result->cases.capacity = running.assignments.count;
    pool_for(options->pool, running.assignments.count, run_case, &running);
    verdict_cache_trim(options);

    describe_run(options, result);
    result->tool_hash = arena_string(&result->arena, hash_hex(running.tool).text);
    result->work_hash = arena_string(&result->arena, hash_hex(work).text);
    result->seconds = clock_seconds() - start;
    return running.first.index == SIZE_MAX;
}
