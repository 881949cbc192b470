// Hands out jobs. Each worker takes one mutant through its tests, the cheapest first, and
// controls.c says when a test is done with. A mutant that passes them all goes round again, the
// smallest launches first, to be examined and to meet poison in the tests' uninitialised arrays.

#include "base/clock.h"
#include "base/die.h"
#include "base/heap.h"
#include "base/map.h"
#include "base/store.h"
#include "engine/schedule/memo.h"
#include "engine/schedule/order.h"

#include <math.h>
#include <stdlib.h>

enum {
    // A run may take this long, for the compiler, and so many times its test's own time.
    GRACE_SECONDS = 120,
    SLOWDOWN = 100,
    // The same for its time outside launches, where the compiler has no part.
    HOST_GRACE_SECONDS = 3,
    // The original is checked for harm in the first control of a test that launches no more.
    MOST_CHECKED_BYTES = 2 << 20,
    // No more tests are examined for a mutant after this many lanes. Seconds would make its verdict
    // depend on the machine's load.
    MOST_DIAGNOSED_WORK = 1 << 27,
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

void tileref_schedule_forbid_schemata(struct tileref_schedule *schedule) {
    schedule->forbids_schemata = true;
}

const char *tileref_schedule_complaint(const struct tileref_schedule *schedule, const char *test) {
    const struct complaint *complaint = LIST_FIND_NAMED(schedule->complaints, test);
    return complaint ? complaint->text : NULL;
}

struct tileref_progress tileref_schedule_progress(const struct tileref_schedule *schedule) {
    struct tileref_progress progress = {.recalled = schedule->recalled};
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

static bool launches_mutant(const struct task *task, const struct judge *judge) {
    for (size_t k = 0; k < task->suite->table->specialisations.count; k++) {
        if (judge->launches[k] && task->row->members[k]) {
            return true;
        }
    }
    return false;
}

// No test has killed it. Says whether that makes it a survivor, which is then examined.
static bool has_survived(struct worker *worker) {
    const struct suite *suite = worker->task.suite;
    struct observations *seen = &worker->task.row->facts.seen;
    for (size_t i = 0; i < suite->table->result->inputs.count; i++) {
        seen->launches +=
            seen->cells[i].finding == FINDING_ACCEPTED ? suite->judges[i].use.launches : 0;
    }
    if (worker->trouble) {
        observations_skip(seen, "not-run", worker->trouble);
    } else if (!seen->launches) {
        observations_skip(seen, "no-test", "no reliable test launches it");
    } else {
        observations_finish(seen);
    }
    return !seen->skip;
}

bool schedule_may_examine(const struct task *task) {
    return task->row->facts.seen.diagnosis.work <= MOST_DIAGNOSED_WORK;
}

// Takes up the task's next test if that has a part to play, or else ends the task.
static void advance(struct tileref_schedule *schedule, struct worker *worker) {
    struct task task = worker->task;
    const struct observations *seen = &task.row->facts.seen;
    bool has_passed_all = seen->finding == FINDING_ACCEPTED;
    size_t position = worker->position++;
    if (position == task.suite->table->result->inputs.count) {
        worker->position = 0;
        worker->task.row = !has_passed_all && has_survived(worker) ? task.row : NULL;
        return;
    }
    struct judge *judge =
        (has_passed_all ? task.suite->smallest_first : task.suite->cheapest_first)[position];
    worker->poisons = has_passed_all && schedule->may_poison && !judge->fails_on_poison;
    bool has_part = has_passed_all ? seen->cells[judge->use.test].finding == FINDING_ACCEPTED &&
                                         (worker->poisons || schedule_may_examine(&task))
                                   : launches_mutant(&task, judge);
    if (!has_part || tileref_schedule_complaint(schedule, judge->name)) {
        return;
    }
    if (memo_recall(schedule, &task, judge, false)) {
        worker->task.row = finding_detects(seen->finding) ? NULL : task.row;
        return;
    }
    worker->judge = judge;
    worker->key = memo_key(&task, judge);
    worker->step = has_passed_all         ? STEP_DIAGNOSE
                   : judge->is_controlled ? STEP_MUTANT
                                          : STEP_CONTROL;
    worker->runs_alone = worker->has_failed = worker->was_doubted = worker->was_damaged = false;
}

// A test that is known to kill it goes first, whichever is now the cheapest.
static void take_task(struct tileref_schedule *schedule, struct worker *worker, struct task task) {
    size_t count = task.suite->table->result->inputs.count;
    *worker = (struct worker){task, .needs_replacing = worker->needs_replacing};
    observations_start(&task.row->facts.seen, count);
    for (size_t i = 0; worker->task.row && i < count; i++) {
        const struct judge *judge = &task.suite->judges[i];
        if (!tileref_schedule_complaint(schedule, judge->name) &&
            memo_recall(schedule, &task, judge, true)) {
            worker->task.row = NULL;
        }
    }
}

// The tasks that need no run move to the front, as taken.
static void settle_from_cache(struct tileref_schedule *schedule) {
    LIST(struct task) open = {0};
    LIST_EACH (task, schedule->tasks) {
        struct worker worker = {0};
        take_task(schedule, &worker, *task);
        while (worker.task.row && !worker.judge) {
            advance(schedule, &worker);
        }
        if (worker.judge) {
            observations_free(&task->row->facts.seen);
            LIST_ADD(&schedule->arena, open, *task);
        } else {
            schedule->tasks.items[schedule->taken++] = *task;
        }
    }
    schedule->recalled = schedule->taken;
    for (size_t i = 0; i < open.count; i++) {
        schedule->tasks.items[schedule->taken + i] = open.items[i];
    }
}

void schedule_use_cache(struct tileref_schedule *schedule, const char *cache, struct hash machine,
                        const char *const *keys) {
    REQUIRE(!schedule->cache && !schedule->taken);
    schedule->cache = arena_format(&schedule->arena, "%s/" VERDICT_STORE, cache);
    for (struct suite *suite = schedule->suites; suite < schedule->suites + schedule->suite_count;
         suite++) {
        for (size_t i = 0; i < suite->table->result->inputs.count; i++) {
            struct hash test = machine;
            hash_add_string(&test, *keys++);
            memo_open_judge(schedule, suite, &suite->judges[i], test);
        }
    }
    settle_from_cache(schedule);
}

void tileref_schedule_freeze_cache(struct tileref_schedule *schedule) {
    schedule->is_cache_frozen = true;
}

bool tileref_schedule_next(struct tileref_schedule *schedule, size_t index,
                           struct tileref_job *job) {
    REQUIRE(index < schedule->worker_count);
    struct worker *worker = &schedule->workers[index];
    while (!worker->judge && (worker->task.row || schedule->taken < schedule->tasks.count)) {
        if (worker->task.row) {
            advance(schedule, worker);
        } else {
            take_task(schedule, worker, schedule->tasks.items[schedule->taken++]);
        }
    }
    double left = schedule->deadline - clock_seconds();
    if (!worker->judge || left <= 0) {
        return false;
    }
    const struct tileref_use *use = &worker->judge->use;
    *job = (struct tileref_job){
        .study = use->study,
        .test = use->test,
        .site = worker->step >= STEP_MUTANT ? worker->task.row->key.text : NULL,
        .examines = worker->step == STEP_DIAGNOSE
                        ? schedule_may_examine(&worker->task)
                        : !worker->judge->is_controlled && use->bytes <= MOST_CHECKED_BYTES,
        .needs_new_worker = worker->needs_replacing,
        .seconds = GRACE_SECONDS + SLOWDOWN * fmax(use->seconds, 0),
        .budget = left,
    };
    worker->needs_replacing = false;
    return true;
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

// A control after a failure runs in the mutant's schema, which may be what fails the test.
struct launch_log schedule_start_log(const struct tileref_schedule *schedule, size_t index) {
    const struct worker *worker = &schedule->workers[index];
    bool is_in_schema = !schedule->forbids_schemata && !worker->runs_alone &&
                        (worker->step >= STEP_MUTANT || worker->has_failed);
    return (struct launch_log){
        .schema_site = is_in_schema ? worker->task.row->key : (struct hash_hex){""},
        .is_as_recorded = !worker->poisons,
        .examines_any_size = !worker->task.row->facts.seen.diagnosis.launches,
    };
}

void schedule_find_open_sites(const struct tileref_schedule *schedule, struct map *sites) {
    LIST_EACH (task, schedule->tasks) {
        const struct observations *seen = &task->row->facts.seen;
        if (seen->finding == FINDING_NOT_RUN && !seen->skip) {
            map_add(sites, schedule_site_word(task->row->key.text));
        }
    }
}
