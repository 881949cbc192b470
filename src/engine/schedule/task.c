#include "engine/schedule/task.h"

#include "engine/schedule/early.h"
#include "engine/schedule/memo.h"

enum {
    // No more tests are examined for a mutant after this many lanes. Seconds would make its verdict
    // depend on the machine's load.
    MOST_DIAGNOSED_WORK = 1 << 27,
};

bool task_may_examine(const struct task *task) {
    return task->row->facts.seen.diagnosis.work <= MOST_DIAGNOSED_WORK;
}

bool task_needs_poison(const struct tileref_schedule *schedule, const struct task *task) {
    return task_is_in_second_round(task) && schedule->may_poison && !task->judge->fails_on_poison &&
           !task->ignores_poison[task->judge->use.test];
}

static size_t test_count(const struct task *task) {
    return task->suite->table->result->inputs.count;
}

static bool launches_mutant(const struct task *task) {
    for (size_t k = 0; k < task->suite->table->specialisations.count; k++) {
        if (task->judge->launches[k] && task->row->members[k]) {
            return true;
        }
    }
    return false;
}

static bool has_part(const struct tileref_schedule *schedule, const struct task *task) {
    const struct cell *cell = &task->row->facts.seen.cells[task->judge->use.test];
    return (task_is_in_second_round(task)
                ? cell->finding == FINDING_ACCEPTED &&
                      (task_needs_poison(schedule, task) || task_may_examine(task))
                : launches_mutant(task)) &&
           !tileref_schedule_complaint(schedule, task->judge->name);
}

// No test has killed it. That makes it a survivor, unless it is skipped.
static void end_first_round(const struct task *task) {
    struct observations *seen = &task->row->facts.seen;
    for (size_t i = 0; i < test_count(task); i++) {
        seen->launches +=
            seen->cells[i].finding == FINDING_ACCEPTED ? task->suite->judges[i].use.launches : 0;
    }
    if (task->trouble) {
        observations_skip(seen, "not-run", task->trouble);
    } else if (!seen->launches) {
        observations_skip(seen, "no-test", "no reliable test launches it");
    } else {
        observations_finish(seen);
    }
}

// Returns whether there was one.
static bool take_up_next_test(struct task *task) {
    const struct observations *seen = &task->row->facts.seen;
    size_t count = test_count(task);
    if (task->progress == count && !finding_detects(seen->finding)) {
        end_first_round(task);
    }
    if (task->progress == 2 * count || finding_detects(seen->finding) || seen->skip) {
        return false;
    }
    task->judge = task->progress < count ? task->suite->cheapest_first[task->progress]
                                         : task->suite->smallest_first[task->progress - count];
    task->progress++;
    return true;
}

// With no schemata, one worker would compile all the mutants of a replay in turn.
static void await_test(const struct tileref_schedule *schedule, struct task *task) {
    bool replays = schedule->may_replay && !schedule->forbids_schemata && !task->is_slow &&
                   task->judge->replay != REPLAY_NEVER && !task_needs_poison(schedule, task);
    task->state = replays ? TASK_AWAITS_REPLAY : TASK_AWAITS_RUN;
    task->key = memo_key(task, task->judge);
}

void task_await_run(struct task *task, bool outruns) {
    if (outruns) {
        early_begin(task);
    }
    task->state = TASK_AWAITS_RUN;
    task->key = memo_key(task, task->judge);
}

void task_go_on(struct tileref_schedule *schedule, struct task *task) {
    if (task->is_early) {
        early_end(schedule, task);
        task->key = memo_key(task, task->judge);
        return;
    }
    while (take_up_next_test(task)) {
        if (has_part(schedule, task) && !memo_recall(schedule, task, false)) {
            await_test(schedule, task);
            return;
        }
    }
    task->state = TASK_DONE;
}

void task_reconsider(struct tileref_schedule *schedule, struct task *task) {
    if (has_part(schedule, task)) {
        await_test(schedule, task);
    } else {
        task_go_on(schedule, task);
    }
}

// A test that is known to detect it goes first, whichever is now the cheapest.
void task_start(struct tileref_schedule *schedule, struct task *task) {
    struct observations *seen = &task->row->facts.seen;
    observations_start(seen, test_count(task));
    task->progress = 0;
    task->ignores_poison = ARENA_NEW(&schedule->arena, bool, test_count(task) + 1);
    for (size_t i = 0; i < test_count(task); i++) {
        task->judge = &task->suite->judges[i];
        if (!tileref_schedule_complaint(schedule, task->judge->name) &&
            memo_recall(schedule, task, true)) {
            task->state = TASK_DONE;
            return;
        }
    }
    task_go_on(schedule, task);
}
