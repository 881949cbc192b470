// The tasks of a cohort keep in step, so that one replay of a test serves them all. The earliest
// cohort that has any work gets the worker, and a new one starts only when none has. So a run that
// is cut short has whole verdicts for the first cohorts, which order.c has spread widely.
//
// But each cohort replays every test anew. So while the budget looks ample, all the tasks of a
// table keep in step, and a cohort goes ahead only with a worker that would otherwise wait.
#include "engine/schedule/dispatch.h"

#include "base/clock.h"
#include "engine/schedule/controls.h"
#include "engine/schedule/memo.h"
#include "engine/schedule/task.h"

#include <stdlib.h>

enum {
    // The launches of a larger test outweigh the rest of it, so idle workers share its replays.
    LIGHT_TEST_BYTES = 2 << 20,
    MOST_HEAVY_REPLAYS = 12,
    // So do the workers that are busy with a much lighter test, if it is as large as this.
    HUGE_TEST_BYTES = 128 << 20,
    MUCH_LIGHTER = 4,
    // They share examinations too, in parts that outweigh the run of the test.
    MOST_EXAMINATIONS = 16,
    MOST_EXAMINED_BYTES = 32 << 20,
    // In the launches of all the heavy tests that run at once. A test holds many times as much.
    MOST_BYTES_AT_ONCE = 3 << 29,
    // The budget is ample if one open task in so many could have every test to itself.
    AMPLE_SHARE = 2,
};

static bool is_heavy(const struct judge *judge) {
    return judge && judge->use.bytes > LIGHT_TEST_BYTES;
}

static bool has_room(const struct tileref_schedule *schedule, const struct judge *judge) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < schedule->worker_count; i++) {
        bytes += is_heavy(schedule->workers[i].judge) ? schedule->workers[i].judge->use.bytes : 0;
    }
    return !schedule->may_wait || !is_heavy(judge) || !bytes ||
           bytes + judge->use.bytes <= MOST_BYTES_AT_ONCE;
}

static void hand_over(struct worker *worker, struct task *task) {
    task->state = TASK_IN_HAND;
    worker->tasks[worker->task_count++] = task;
    worker->judge = task->judge;
}

static void start_run(const struct tileref_schedule *schedule, struct worker *worker,
                      struct task *task) {
    worker->poisons = task_needs_poison(schedule, task);
    worker->runs_alone = task->is_slow;
    worker->step = task_is_in_second_round(task)                ? STEP_DIAGNOSE
                   : controls_come_first(schedule, task->judge) ? STEP_CONTROL
                                                                : STEP_MUTANT;
    hand_over(worker, task);
}

// Schemata are filled in this order, and each that a replay enters costs a run of the original.
static int by_ordinal(const void *first, const void *second) {
    size_t a = (*(struct task *const *)first)->row->record.ordinal;
    size_t b = (*(struct task *const *)second)->row->record.ordinal;
    return (a > b) - (a < b);
}

static bool awaits_replay(const struct task *task, size_t progress) {
    return task->state == TASK_AWAITS_REPLAY && task->progress == progress;
}

// The most mutants in a replay, while other workers are idle.
static size_t share_of(const struct task *task) {
    if (task_is_in_second_round(task)) {
        size_t share = 1 + MOST_EXAMINED_BYTES / (task->judge->use.bytes + 1);
        return share < MOST_EXAMINATIONS ? share : MOST_EXAMINATIONS;
    }
    // A worker's first test is slow however small, so they all have theirs at once.
    return is_heavy(task->judge) || task->progress == 1 ? MOST_HEAVY_REPLAYS : TILEREF_MAX_REPLAYS;
}

// Compared with the time that a replay of that test takes.
static bool is_soon_idle(const struct worker *worker, const struct judge *judge) {
    return !worker->judge || (judge->use.bytes > HUGE_TEST_BYTES &&
                              worker->judge->use.bytes < judge->use.bytes / MUCH_LIGHTER);
}

// How many replays so many tasks like this one are to be shared among.
static size_t count_replays(const struct tileref_schedule *schedule, const struct task *task,
                            size_t waiting) {
    size_t idle = 0;
    for (size_t i = 0; i < schedule->worker_count; i++) {
        idle += is_soon_idle(&schedule->workers[i], task->judge);
    }
    // A large share of these would still be running long after the busy workers were done.
    bool is_long = task_is_in_second_round(task) && is_heavy(task->judge);
    idle = is_long && idle < schedule->worker_count / 2 ? schedule->worker_count / 2 : idle;
    size_t fewest = (waiting + TILEREF_MAX_REPLAYS - 1) / TILEREF_MAX_REPLAYS;
    size_t wanted = (waiting + share_of(task) - 1) / share_of(task);
    wanted = wanted < idle ? wanted : idle;
    return wanted > fewest ? wanted : fewest;
}

// Of the tasks that have got least far. The replays that they need come out equal in size.
static void start_replay(const struct tileref_schedule *schedule, struct worker *worker,
                         struct task **cohort, size_t count) {
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        least = cohort[i]->state != TASK_DONE && cohort[i]->progress < least ? cohort[i]->progress
                                                                             : least;
    }
    size_t waiting = 0;
    const struct task *last = NULL;
    for (size_t i = 0; i < count; i++) {
        waiting += awaits_replay(cohort[i], least);
        last = awaits_replay(cohort[i], least) ? cohort[i] : last;
    }
    if (!last || !has_room(schedule, last->judge)) {
        return;
    }
    size_t replays = count_replays(schedule, last, waiting);
    for (size_t i = 0; worker->task_count * replays < waiting; i++) {
        if (awaits_replay(cohort[i], least)) {
            hand_over(worker, cohort[i]);
        }
    }
    qsort(worker->tasks, worker->task_count, sizeof(struct task *), by_ordinal);
    worker->step = STEP_REPLAY;
    worker->poisons = schedule->may_poison && last->judge->replay == REPLAY_UNDER_POISON;
}

// Its test may have been left out while it waited, or have failed a replay.
static bool is_outdated(const struct tileref_schedule *schedule, const struct task *task) {
    return (task->state == TASK_AWAITS_REPLAY && task->judge->replay == REPLAY_NEVER) ||
           ((task->state == TASK_AWAITS_REPLAY || task->state == TASK_AWAITS_RUN) &&
            tileref_schedule_complaint(schedule, task->judge->name));
}

// Returns whether the task must wait for the vetting of some test, which the worker may then have.
static bool start_vetting(const struct tileref_schedule *schedule, struct worker *worker,
                          struct task *task) {
    bool waits = false;
    for (size_t i = 0; i < task->suite->table->result->inputs.count && !worker->judge; i++) {
        struct judge *judge = task->suite->cheapest_first[i];
        waits |= memo_awaits_vetting(judge);
        if (memo_awaits_vetting(judge) && !controls_is_at(schedule, judge, STEP_VETTING) &&
            has_room(schedule, judge)) {
            worker->tasks[0] = task;
            worker->judge = judge;
            worker->step = STEP_VETTING;
            worker->poisons = true;
        }
    }
    return waits;
}

static void serve_cohort(struct tileref_schedule *schedule, struct worker *worker,
                         struct task **cohort, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (cohort[i]->state == TASK_NEW) {
            if (start_vetting(schedule, worker, cohort[i])) {
                return;
            }
            task_start(schedule, cohort[i]);
            schedule->recalled_later += cohort[i]->state == TASK_DONE &&
                                        !cohort[i]->row->facts.seen.skip &&
                                        cohort[i]->cohort != SIZE_MAX;
        } else if (is_outdated(schedule, cohort[i])) {
            task_reconsider(schedule, cohort[i]);
        }
    }
    for (size_t i = 0; i < count && !worker->judge; i++) {
        if (cohort[i]->state == TASK_AWAITS_RUN && has_room(schedule, cohort[i]->judge)) {
            start_run(schedule, worker, cohort[i]);
        }
    }
    if (!worker->judge) {
        start_replay(schedule, worker, cohort, count);
    }
}

static bool has_ample_time(const struct tileref_schedule *schedule) {
    double seconds = 0;
    for (size_t i = schedule->finished; i < schedule->tasks.count; i++) {
        const struct task *task = schedule->tasks.items[i];
        seconds += task->state == TASK_DONE ? 0 : task->suite->seconds;
    }
    return seconds / AMPLE_SHARE / (double)schedule->worker_count <
           schedule->deadline - clock_seconds();
}

void dispatch_tasks(struct tileref_schedule *schedule, struct worker *worker) {
    struct task **tasks = schedule->tasks.items;
    size_t count = schedule->tasks.count;
    *worker = (struct worker){.needs_replacing = worker->needs_replacing};
    while (schedule->finished < count && tasks[schedule->finished]->state == TASK_DONE) {
        schedule->finished++;
    }
    bool is_ample = schedule->may_replay && has_ample_time(schedule);
    for (size_t i = 0; is_ample && i < schedule->suite_count && !worker->judge; i++) {
        const struct suite *suite = &schedule->suites[i];
        serve_cohort(schedule, worker, suite->tasks.items, suite->tasks.count);
    }
    for (size_t first = schedule->finished, end = first; first < count && !worker->judge;
         first = end) {
        while (end < count && tasks[end]->suite == tasks[first]->suite &&
               tasks[end]->cohort == tasks[first]->cohort) {
            end++;
        }
        serve_cohort(schedule, worker, tasks + first, end - first);
    }
}
