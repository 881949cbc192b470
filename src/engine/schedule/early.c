#include "engine/schedule/early.h"

void early_begin(struct task *task) {
    const struct suite *suite = task->suite;
    if (suite->table->has_defect) {
        return; // a test that it would skip may be the one to show that harm proves nothing
    }
    for (size_t i = 0; !task->was_early && i < suite->table->result->inputs.count; i++) {
        struct judge *judge = suite->smallest_first[i];
        if (task->row->facts.seen.cells[judge->use.test].finding == FINDING_ACCEPTED) {
            task->judge = judge;
            task->is_early = task->was_early = true;
        }
    }
}

bool early_detects(const struct task *task, enum finding finding,
                   const struct diagnosis *diagnosis) {
    unsigned original_harm = task->suite->table->policy.original_harm;
    return finding_detects(finding) ||
           harm_find(&diagnosis->harm, verdict_trapping_harm(original_harm));
}

static bool is_detected(const struct task *task) {
    const struct observations *seen = &task->row->facts.seen;
    return early_detects(task, seen->finding, &seen->diagnosis);
}

void early_conclude(struct tileref_schedule *schedule, struct task *task) {
    struct observations *seen = &task->row->facts.seen;
    seen->launches = task->judge->use.launches;
    observations_finish(seen);
    task->state = TASK_DONE;
    if (!finding_detects(seen->finding)) {
        LIST_ADD(&schedule->arena, schedule->ended_early, task);
    }
}

void early_end(struct tileref_schedule *schedule, struct task *task) {
    task->is_early = false;
    if (is_detected(task)) {
        early_conclude(schedule, task);
        return;
    }
    observations_forget_diagnosis(&task->row->facts.seen, task->judge->use.test);
    task->judge = task->suite->cheapest_first[task->progress - 1];
    task->state = TASK_AWAITS_RUN;
}

void early_review(struct tileref_schedule *schedule) {
    size_t kept = 0;
    LIST_EACH (each, schedule->ended_early) {
        struct task *task = *each;
        if (is_detected(task)) {
            schedule->ended_early.items[kept++] = task;
        } else {
            observations_free(&task->row->facts.seen);
            task->state = TASK_NEW;
            schedule->finished = 0;
        }
    }
    schedule->ended_early.count = kept;
}
