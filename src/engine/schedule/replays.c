// A replay can only spare runs of a test. It kills nothing, and if anything is amiss with it, its
// mutants are replayed in another way or are run.
#include "engine/schedule/replays.h"

#include "engine/schedule/controls.h"
#include "engine/schedule/memo.h"
#include "engine/schedule/task.h"

// The test passed, and launched what it did in the ordinary run.
static bool is_sound(const struct worker *worker, const struct tileref_result *result,
                     const struct launch_log *log) {
    return result->passed && !result->failure && !result->trouble && !log->has_other_bytes &&
           !(worker->poisons && log->meets_poison) && log->launches == log->calls &&
           log->calls >= worker->judge->use.launches;
}

static void record_task(struct tileref_schedule *schedule, const struct worker *worker,
                        struct task *task, const struct launch_log *log) {
    struct observations *seen = &task->row->facts.seen;
    size_t test = worker->judge->use.test;
    if (task_is_in_second_round(task)) {
        controls_note_original(schedule, task->suite, worker->judge, log);
        observations_add_diagnosis(seen, test, &log->diagnosis);
    } else {
        // Once it has differed, later launches were not given what they would be in its own run.
        task->ignores_poison[test] = worker->poisons && log->launches && !log->meets_poison &&
                                     (!log->differs || log->launches == 1);
        if (log->differs || !log->launches) {
            task_await_run(task, log->outruns);
            return;
        }
        observations_add_finding(seen, test, FINDING_ACCEPTED, NULL);
    }
    memo_keep(schedule, task, log, RELIES_ON_NONE);
    task_go_on(schedule, task);
}

void replays_record(struct tileref_schedule *schedule, struct worker *worker,
                    const struct tileref_result *result, const struct launch_log *log,
                    const struct launch_log *replays) {
    struct judge *judge = worker->judge;
    bool has_passed = is_sound(worker, result, log);
    bool counts = has_passed && !tileref_schedule_complaint(schedule, judge->name);
    judge->is_replayed |= counts;
    if (counts && worker->poisons) {
        memo_note_intake(judge, log->intake);
    }
    bool is_fatal = false;
    for (size_t i = 0; i < worker->task_count; i++) {
        is_fatal |= replays[i].is_fatal;
    }
    if (result->passed) {
        controls_count_calls(judge, log);
    }
    enum replay_way next = worker->poisons ? REPLAY_UNDER_ZEROS : REPLAY_NEVER;
    judge->replay = !has_passed && !is_fatal && next > judge->replay ? next : judge->replay;
    for (size_t i = 0; i < worker->task_count; i++) {
        worker->tasks[i]->is_slow |= replays[i].is_slow;
        if (counts) {
            record_task(schedule, worker, worker->tasks[i], &replays[i]);
        } else if (replays[i].is_fatal || (is_fatal && replays[i].differs)) {
            task_await_run(worker->tasks[i], false);
        } else {
            task_reconsider(schedule, worker->tasks[i]);
        }
    }
    worker->judge = NULL;
}
