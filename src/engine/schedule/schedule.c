// Hands out jobs and takes their results. task.c says which test a mutant meets next, dispatch.c
// which mutants a worker takes, and controls.c and replays.c what a result means.
#include "engine/schedule/schedule.h"

#include "base/clock.h"
#include "base/die.h"
#include "base/heap.h"
#include "base/map.h"
#include "base/store.h"
#include "engine/schedule/controls.h"
#include "engine/schedule/dispatch.h"
#include "engine/schedule/memo.h"
#include "engine/schedule/order.h"
#include "engine/schedule/replays.h"
#include "engine/schedule/task.h"

#include <math.h>
#include <stdlib.h>

enum {
    // A run may take this long, for the compiler, and so many times its test's own time.
    GRACE_SECONDS = 120,
    SLOWDOWN = 100,
    // The same for its time outside launches, where the compiler has no part.
    HOST_GRACE_SECONDS = 3,
};

struct tileref_schedule *schedule_create(struct table *const *tables, size_t table_count,
                                         const struct tileref_use *uses, size_t use_count,
                                         size_t workers, double seconds) {
    struct tileref_schedule *schedule = heap_alloc(1, sizeof *schedule);
    *schedule =
        (struct tileref_schedule){.deadline = seconds > 0 ? clock_seconds() + seconds : INFINITY,
                                  .suite_count = table_count,
                                  .worker_count = workers};
    schedule->workers = ARENA_NEW(&schedule->arena, struct worker, workers);
    order_work(schedule, tables, uses, use_count);
    return schedule;
}

void tileref_schedule_destroy(struct tileref_schedule *schedule) {
    if (schedule) {
        store_trim(schedule->cache, VERDICT_STORE_BYTES);
        arena_free(&schedule->arena);
        free(schedule);
    }
}

void tileref_schedule_allow_poison(struct tileref_schedule *schedule) {
    schedule->may_poison = true;
}

void tileref_schedule_allow_replays(struct tileref_schedule *schedule) {
    schedule->may_replay = schedule->may_wait = true;
}

void tileref_schedule_allow_waiting(struct tileref_schedule *schedule) {
    schedule->may_wait = true;
}

void tileref_schedule_forbid_schemata(struct tileref_schedule *schedule) {
    schedule->forbids_schemata = true;
}

const char *tileref_schedule_complaint(const struct tileref_schedule *schedule, const char *test) {
    const struct complaint *complaint = LIST_FIND_NAMED(schedule->complaints, test);
    return complaint ? complaint->text : NULL;
}

struct tileref_progress tileref_schedule_progress(const struct tileref_schedule *schedule) {
    struct tileref_progress progress = {.recalled = schedule->recalled + schedule->recalled_later};
    for (size_t t = 0; t < schedule->suite_count; t++) {
        const struct table *table = schedule->suites[t].table;
        LIST_EACH (row, table->rows) {
            const struct observations *seen = &row->facts.seen;
            if (row_is_live(row)) {
                enum status status = row_verdict(table, row).status;
                progress.total++;
                progress.done += seen->finding != FINDING_NOT_RUN || seen->skip;
                progress.detected += status_detects(status);
                progress.survived += status == STATUS_SURVIVED;
            }
        }
    }
    return progress;
}

size_t tileref_schedule_remaining(const struct tileref_schedule *schedule) {
    struct tileref_progress progress = tileref_schedule_progress(schedule);
    return progress.total - progress.done;
}

// The tasks that need no run move to the front.
static void settle_from_cache(struct tileref_schedule *schedule) {
    LIST(struct task *) open = {0};
    LIST_EACH (task, schedule->tasks) {
        task_start(schedule, *task);
    }
    LIST_EACH (each, schedule->tasks) {
        struct task *task = *each;
        if (task->state == TASK_DONE) {
            schedule->tasks.items[schedule->recalled++] = task;
        } else {
            task->state = TASK_NEW;
            observations_free(&task->row->facts.seen);
            LIST_ADD(&schedule->arena, open, task);
        }
    }
    for (size_t i = 0; i < open.count; i++) {
        schedule->tasks.items[schedule->recalled + i] = open.items[i];
    }
}

size_t schedule_key_count(const struct tileref_schedule *schedule) {
    size_t count = 0;
    for (size_t t = 0; t < schedule->suite_count; t++) {
        count += schedule->suites[t].table->result->inputs.count;
    }
    return count;
}

void schedule_use_cache(struct tileref_schedule *schedule, const char *cache, struct hash machine,
                        const struct tileref_keys *keys) {
    REQUIRE(!schedule->cache && !schedule->has_begun);
    schedule->cache = arena_format(&schedule->arena, "%s/" VERDICT_STORE, cache);
    for (struct suite *suite = schedule->suites; suite < schedule->suites + schedule->suite_count;
         suite++) {
        for (size_t i = 0; i < suite->table->result->inputs.count; i++) {
            struct hash test[RELIANCE_COUNT] = {machine, machine, machine};
            hash_add_string(&test[RELIES_ON_CODE], keys->code);
            hash_add_string(&test[RELIES_ON_OUTPUTS], keys->outputs);
            hash_add_string(&test[RELIES_ON_NONE], keys->alone);
            keys++;
            memo_open_judge(schedule, suite, &suite->judges[i], test);
        }
    }
    settle_from_cache(schedule);
}

void tileref_schedule_freeze_cache(struct tileref_schedule *schedule) {
    schedule->is_cache_frozen = true;
}

static size_t replay_count(const struct worker *worker) {
    return worker->step == STEP_REPLAY ? worker->task_count : 0;
}

static bool examines(const struct worker *worker) {
    const struct task *task = worker->tasks[0];
    switch (worker->step) {
    case STEP_REPLAY:
        return task_is_in_second_round(task);
    case STEP_DIAGNOSE:
        return task_may_examine(task);
    case STEP_VETTING:
    case STEP_MUTANT:
        return false;
    default:
        return controls_check_original(worker->judge);
    }
}

bool tileref_schedule_next(struct tileref_schedule *schedule, size_t index,
                           struct tileref_job *job) {
    REQUIRE(index < schedule->worker_count);
    struct worker *worker = &schedule->workers[index];
    if (!schedule->has_begun && schedule->may_replay) {
        order_cohorts(schedule);
    }
    schedule->has_begun = true;
    double left = schedule->deadline - clock_seconds();
    if (!worker->judge && left > 0) {
        dispatch_tasks(schedule, worker);
    }
    if (!worker->judge || left <= 0) {
        return false;
    }
    const struct tileref_use *use = &worker->judge->use;
    *job = (struct tileref_job){
        .study = use->study,
        .test = use->test,
        .site = worker->step >= STEP_MUTANT ? worker->tasks[0]->row->key.text : NULL,
        .examines = examines(worker),
        .needs_new_worker = worker->needs_replacing,
        .seconds =
            GRACE_SECONDS + (double)(1 + replay_count(worker)) * SLOWDOWN * fmax(use->seconds, 0),
        .budget = left,
    };
    worker->needs_replacing = false;
    return true;
}

bool tileref_schedule_is_busy(const struct tileref_schedule *schedule) {
    bool is_busy = false;
    for (size_t i = 0; i < schedule->worker_count; i++) {
        is_busy |= schedule->workers[i].judge != NULL;
    }
    return is_busy && clock_seconds() < schedule->deadline;
}

struct tileref_terms schedule_terms(const struct tileref_schedule *schedule, size_t index) {
    REQUIRE(index < schedule->worker_count && schedule->workers[index].judge);
    const struct worker *worker = &schedule->workers[index];
    return (struct tileref_terms){
        .poisons = worker->poisons,
        .most_launches = SLOWDOWN * (worker->judge->all_launches + 1),
        .host_seconds = HOST_GRACE_SECONDS + SLOWDOWN * fmax(worker->judge->use.seconds, 0),
    };
}

static struct launch_log start_log(const struct task *task, bool may_use_schema) {
    return (struct launch_log){.site = task->row->key,
                               .may_use_schema = may_use_schema,
                               .examines_any_size = !task->row->facts.seen.diagnosis.launches};
}

// A control after a failure runs in the mutant's schema, which may be what fails the test.
struct launch_log schedule_start_log(const struct tileref_schedule *schedule, size_t index) {
    const struct worker *worker = &schedule->workers[index];
    bool is_in_schema = !schedule->forbids_schemata && !worker->runs_alone &&
                        (worker->step >= STEP_MUTANT || worker->has_failed);
    struct launch_log log = start_log(worker->tasks[0], is_in_schema);
    log.is_as_recorded = !worker->poisons;
    return log;
}

size_t schedule_replayed_sites(const struct tileref_schedule *schedule, size_t index,
                               const char **sites) {
    REQUIRE(index < schedule->worker_count && schedule->workers[index].judge);
    const struct worker *worker = &schedule->workers[index];
    for (size_t i = 0; i < replay_count(worker); i++) {
        sites[i] = worker->tasks[i]->row->key.text;
    }
    return replay_count(worker);
}

void schedule_start_replays(const struct tileref_schedule *schedule, size_t index,
                            struct launch_log *logs) {
    const struct worker *worker = &schedule->workers[index];
    for (size_t i = 0; i < replay_count(worker); i++) {
        logs[i] = start_log(worker->tasks[i], !schedule->forbids_schemata);
    }
}

void schedule_record(struct tileref_schedule *schedule, size_t index,
                     const struct tileref_result *result, const struct launch_log *log,
                     const struct launch_log *replays, size_t count) {
    REQUIRE(index < schedule->worker_count && schedule->workers[index].judge);
    struct worker *worker = &schedule->workers[index];
    REQUIRE(count == replay_count(worker));
    if (count) {
        replays_record(schedule, worker, result, log, replays);
    } else if (worker->step == STEP_VETTING) {
        memo_record_vetting(schedule, worker->judge, result, log);
        worker->judge = NULL;
    } else {
        controls_record(schedule, worker, result, log);
    }
}

void schedule_find_open_sites(const struct tileref_schedule *schedule, struct map *sites) {
    LIST_EACH (task, schedule->tasks) {
        if ((*task)->state != TASK_DONE) {
            map_put(sites, schedule_site_word((*task)->row->key.text), (*task)->is_slow);
        }
    }
}
