// A test that fails may be flaky, or an earlier mutant may have damaged its process. So a failure
// is a kill only between controls, which rerun the test with the original:
//
//     [control] -> mutant -> fails? -> control -> [series of controls] -> mutant again -> kill
//
// The steps in brackets are taken once for a test. A control that fails is followed by a series in
// a new process, and a test that fails there is unreliable: its kills are judged again. A failure
// under poison takes the same path, with poison in the controls too.
//
// A test whose runs with the original launch now more and now less keeps a result from run to run,
// and may hold the original's against the mutant. So the mutant's second run has a new process to
// itself.
#include "engine/schedule/controls.h"

#include "base/clock.h"
#include "engine/schedule/early.h"
#include "engine/schedule/memo.h"
#include "engine/schedule/task.h"

// A series has at least so many controls, and then as many as fit the time. Workers that are in a
// series of the same test share the most among them, and one that only helps another's has no
// least.
enum {
    LEAST_CONTROLS = 3,
    MOST_CONTROLS = 20,
    SERIES_SECONDS = 1,
};

enum {
    MOST_CHECKED_BYTES = 2 << 20, // in the launches of a test whose original is checked for harm
};

bool controls_check_original(const struct judge *judge) {
    return !judge->is_controlled && judge->use.bytes <= MOST_CHECKED_BYTES;
}

bool controls_is_at(const struct tileref_schedule *schedule, const struct judge *judge,
                    enum step step) {
    for (size_t i = 0; i < schedule->worker_count; i++) {
        if (schedule->workers[i].judge == judge && schedule->workers[i].step == step) {
            return true;
        }
    }
    return false;
}

// A replay is a rerun with the original too. It stands in until a mutant's run meets trouble.
bool controls_come_first(const struct tileref_schedule *schedule, const struct judge *judge) {
    return !(judge->is_controlled || judge->is_replayed) ||
           (controls_check_original(judge) && !controls_is_at(schedule, judge, STEP_CONTROL));
}

static void distrust(struct tileref_schedule *schedule, const char *test, const char *complaint) {
    LIST_ADD(&schedule->arena, schedule->complaints, (struct complaint){test, complaint});
    memo_forget_test(schedule, test);
    for (size_t t = 0, count = schedule->tasks.count; t < count; t++) {
        const struct task *task = schedule->tasks.items[t];
        struct observations *seen = &task->row->facts.seen;
        for (size_t i = 0; seen->cells && i < task->suite->table->result->inputs.count; i++) {
            if (seen->cells[i].detects && strcmp(task->suite->judges[i].name, test) == 0) {
                struct task again = {task->suite, task->row, .cohort = SIZE_MAX};
                observations_free(seen);
                LIST_ADD(&schedule->arena, schedule->tasks,
                         arena_copy(&schedule->arena, &again, sizeof again));
            }
        }
    }
}

// What is wrong with a run of the original, or NULL.
static const char *complaint_of(struct arena *arena, const struct table *table,
                                const struct tileref_result *result, const struct launch_log *log) {
    if (result->trouble) {
        return arena_string(arena, result->trouble);
    }
    if (result->failure) {
        return arena_format(arena, "it also fails with no mutant (%s)", result->failure);
    }
    return result->passed && log->launches
               ? NULL
               : arena_format(arena, "its rerun does not launch %s", table->function.name);
}

// Call it after each control of a series has passed.
static bool ends_series(struct worker *worker) {
    worker->judge->series_controls++;
    worker->series_start = ++worker->controls == 1 ? clock_seconds() : worker->series_start;
    bool has_most = worker->judge->series_controls >= MOST_CONTROLS;
    return worker->controls >= LEAST_CONTROLS
               ? has_most || clock_seconds() - worker->series_start > SERIES_SECONDS
               : has_most && worker->only_helps;
}

static void record_control(struct tileref_schedule *schedule, struct worker *worker,
                           const char *complaint) {
    struct judge *judge = worker->judge;
    judge->is_controlled |= !complaint;
    if (worker->step == STEP_CONTROL) {
        bool needs_series = complaint || (worker->has_failed && !judge->is_trusted);
        worker->needs_replacing = complaint;
        worker->was_damaged = complaint && worker->has_failed;
        worker->only_helps =
            needs_series && !complaint && controls_is_at(schedule, judge, STEP_SERIES);
        worker->step = needs_series ? STEP_SERIES : STEP_MUTANT;
        worker->controls = 0;
        judge->series_controls = complaint ? 0 : judge->series_controls;
    } else if (complaint && worker->poisons) {
        judge->fails_on_poison = true;
        worker->poisons = false;
        worker->step = STEP_DIAGNOSE;
    } else if (complaint) {
        distrust(schedule, judge->name, complaint);
        worker->judge = NULL;
    } else if (ends_series(worker)) {
        judge->is_trusted |= worker->controls >= LEAST_CONTROLS;
        worker->step = STEP_MUTANT;
    }
}

void controls_count_calls(struct judge *judge, const struct launch_log *log) {
    judge->keeps_results |= log->calls < judge->use.launches ||
                            (judge->control_calls && log->calls != judge->control_calls);
    judge->control_calls = log->calls;
}

// Call it after a control has passed. A hang stays by its control, which sets the limits on it.
static void guard_against_kept_results(struct worker *worker, const struct launch_log *log) {
    struct judge *judge = worker->judge;
    controls_count_calls(judge, log);
    if (judge->keeps_results && worker->step == STEP_MUTANT && worker->has_failed &&
        !worker->has_hung) {
        worker->needs_replacing = worker->was_damaged = true;
    }
}

static void record_kill(struct worker *worker, const struct tileref_result *result,
                        const struct launch_log *log) {
    struct observations *seen = &worker->tasks[0]->row->facts.seen;
    enum finding finding = log->trap       ? log->trap
                           : log->has_hung ? FINDING_TIMEOUT
                                           : FINDING_MISMATCH;
    observations_add_finding(seen, worker->judge->use.test, finding,
                             log->trap ? log->trap_evidence.text : result->failure);
    seen->needed_poison = worker->poisons;
}

static void record_mutant(struct tileref_schedule *schedule, struct worker *worker,
                          const struct tileref_result *result, const struct launch_log *log) {
    const struct judge *judge = worker->judge;
    struct observations *seen = &worker->tasks[0]->row->facts.seen;
    const char *trouble = result->trouble;
    if (!trouble && !log->launches && (!result->failure || worker->has_failed)) {
        trouble = result->failure ? "it fails before it launches the mutant"
                                  : "the rerun did not launch the mutant";
    }
    // A test that keeps results or state from run to run passes its first control, and no more.
    bool may_be_the_tests = !judge->is_trusted &&
                            (log->has_other_bytes ||
                             (!result->failure && log->calls && log->calls < judge->use.launches));
    if ((may_be_the_tests || (trouble && result->is_worker_lost)) && !worker->was_doubted &&
        !worker->has_failed) {
        worker->was_doubted = true;
        worker->only_helps = false;
        worker->step = may_be_the_tests ? STEP_SERIES : STEP_MUTANT;
        worker->controls = 0;
        return;
    }
    if (trouble && !judge->is_controlled) {
        worker->step = STEP_CONTROL;
        return;
    }
    // A trap needs no control: the original has just finished on the same memory.
    if (!trouble && result->failure && !log->trap && !worker->has_failed) {
        worker->has_failed = true;
        worker->has_hung = log->has_hung;
        worker->step = STEP_CONTROL;
        return;
    }
    if (!trouble && result->failure) {
        record_kill(worker, result, log);
    } else if (!trouble) {
        observations_add_finding(seen, judge->use.test, FINDING_ACCEPTED, NULL);
    } else if (!worker->tasks[0]->is_early) {
        worker->tasks[0]->trouble = arena_format(&schedule->arena, "%s: %s", judge->name, trouble);
    }
    if (!trouble) {
        memo_keep(schedule, worker->tasks[0], &worker->examination, log->reliance);
    }
    worker->needs_replacing = worker->was_damaged;
    worker->judge = NULL;
}

static void record_examination(struct tileref_schedule *schedule, struct worker *worker,
                               const struct tileref_result *result, const struct launch_log *log) {
    observations_add_diagnosis(&worker->tasks[0]->row->facts.seen, worker->judge->use.test,
                               &log->diagnosis);
    worker->examination = *log;
    if (worker->poisons && result->failure && !result->trouble) {
        worker->has_failed = true;
        worker->has_hung = log->has_hung;
        worker->step = STEP_CONTROL;
        return;
    }
    if (!result->trouble) {
        memo_keep(schedule, worker->tasks[0], &worker->examination, log->reliance);
    }
    worker->judge = NULL;
}

// A schema is compiled otherwise than a kernel alone, and may be at fault. A control that fails in
// it is first repeated in a new process, since the mutant may have damaged the last one.
static bool must_leave_schema(const struct worker *worker, const struct tileref_result *result,
                              const struct launch_log *log) {
    return log->used_schema &&
           (worker->step == STEP_SERIES
                ? result->trouble || result->failure
                : worker->step >= STEP_MUTANT && result->trouble && !log->has_other_bytes);
}

static void leave_schema(struct worker *worker) {
    worker->runs_alone = true;
    worker->has_failed = false;
    worker->step = task_is_in_second_round(worker->tasks[0]) ? STEP_DIAGNOSE : STEP_MUTANT;
}

void controls_note_original(struct tileref_schedule *schedule, const struct suite *suite,
                            const struct judge *judge, const struct launch_log *log) {
    struct table *table = suite->table;
    const struct harm_list *harm = &log->diagnosis.original_harm;
    for (size_t i = 0; i < harm->count; i++) {
        table_add_original_harm(table, judge->use.test, harm->items[i].kind,
                                harm->items[i].evidence.text, table->function.start);
        early_review(schedule);
    }
}

void controls_record(struct tileref_schedule *schedule, struct worker *worker,
                     const struct tileref_result *result, const struct launch_log *log) {
    struct table *table = worker->tasks[0]->suite->table;
    controls_note_original(schedule, worker->tasks[0]->suite, worker->judge, log);
    if (tileref_schedule_complaint(schedule, worker->judge->name)) {
        worker->judge = NULL;
    } else if (must_leave_schema(worker, result, log)) {
        leave_schema(worker);
    } else if (worker->step == STEP_DIAGNOSE) {
        record_examination(schedule, worker, result, log);
    } else if (worker->step == STEP_MUTANT) {
        record_mutant(schedule, worker, result, log);
    } else {
        if (log->examined) {
            memo_keep_control(schedule, worker->judge, log);
        }
        const char *complaint = complaint_of(&schedule->arena, table, result, log);
        if (worker->poisons && !complaint) {
            memo_note_intake(worker->judge, log->intake);
        }
        record_control(schedule, worker, complaint);
        if (!complaint) {
            guard_against_kept_results(worker, log);
        }
    }
    if (!worker->judge) {
        task_go_on(schedule, worker->tasks[0]);
    }
}
