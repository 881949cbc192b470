// A test that fails may be flaky, or an earlier mutant may have damaged its process. So a failure
// is a kill only between controls, which rerun the test with the original. Each worker is a small
// state machine that takes one mutant through its tests, the cheapest first:
//
//     [control] -> mutant -> fails? -> control -> [series of controls] -> mutant again -> kill
//
// The steps in brackets are taken once for a test. A control that fails is followed by a series in
// a new process, and a test that fails there is unreliable: its kills are judged again. A mutant
// that passes every test is then examined, on the smallest launches first.
#include "engine/schedule.h"

#include "base/clock.h"
#include "base/die.h"
#include "base/heap.h"

#include <math.h>
#include <stdlib.h>

enum {
    // A series has at least so many controls, and then as many as fit the time.
    LEAST_CONTROLS = 3,
    MOST_CONTROLS = 20,
    SERIES_SECONDS = 1,
    // A run may take this long, for the compiler, and so many times its test's own time.
    GRACE_SECONDS = 120,
    SLOWDOWN = 100,
    // The original is checked for harm in the first control of a test that launches no more.
    MOST_CHECKED_BYTES = 2 << 20,
    // No more tests are examined for a mutant after this many lanes. Seconds would make its verdict
    // depend on the machine's load.
    MOST_DIAGNOSED_WORK = 1 << 27,
};

// One test, as it bears on one table.
struct judge {
    const char *name;
    struct tileref_use use; // summed over the specialisations
    bool *launches;         // each of them
    bool is_controlled;
    bool is_trusted; // it has passed a series
};

// The tests of one table.
struct suite {
    struct table *table;
    struct judge *judges; // one for each input
    struct judge **cheapest_first;
    struct judge **smallest_first;
};

struct task {
    struct suite *suite;
    struct row *row;
    size_t turn; // among its table's tasks
};

enum step {
    STEP_CONTROL,
    STEP_SERIES,
    STEP_MUTANT,
    STEP_DIAGNOSE,
};

struct worker {
    struct task task;    // with no row between tasks
    size_t position;     // of the next test to take up
    struct judge *judge; // the test in hand, or NULL
    enum step step;
    int controls; // in this series
    double series_start;
    bool has_failed;  // with this mutant, so another failure is a kill
    bool was_lost;    // once, with this mutant
    bool was_damaged; // by it
    bool needs_replacing;
    const char *trouble; // why some test said nothing of this mutant
};

struct complaint {
    const char *test;
    const char *text;
};

struct tileref_schedule {
    struct arena arena;
    double deadline;
    struct suite *suites;
    size_t suite_count;
    LIST(struct task) tasks;
    size_t taken;
    struct worker *workers;
    size_t worker_count;
    LIST(struct complaint) complaints;
};

static int compare(double a, double b, const void *first, const void *second) {
    return a != b ? (a > b) - (a < b) : (first > second) - (first < second);
}

static int by_cost(const void *first, const void *second) {
    const struct judge *a = *(struct judge *const *)first;
    const struct judge *b = *(struct judge *const *)second;
    return compare(a->use.seconds, b->use.seconds, a, b);
}

static int by_size(const void *first, const void *second) {
    const struct judge *a = *(struct judge *const *)first;
    const struct judge *b = *(struct judge *const *)second;
    return compare((double)a->use.bytes, (double)b->use.bytes, a, b);
}

static int by_turn(const void *first, const void *second) {
    const struct task *a = first;
    const struct task *b = second;
    return compare((double)a->turn, (double)b->turn, a->suite, b->suite);
}

static void add_judges(struct arena *arena, struct suite *suite, size_t index,
                       const struct tileref_use *uses, size_t use_count) {
    const struct table *table = suite->table;
    size_t count = table->result->inputs.count;
    suite->judges = ARENA_NEW(arena, struct judge, count + 1);
    suite->cheapest_first = ARENA_NEW(arena, struct judge *, count + 1);
    suite->smallest_first = ARENA_NEW(arena, struct judge *, count + 1);
    for (size_t i = 0; i < count; i++) {
        suite->judges[i] =
            (struct judge){table->result->inputs.items[i].name,
                           {index, .test = i},
                           .launches = ARENA_NEW(arena, bool, table->specialisations.count)};
        suite->cheapest_first[i] = suite->smallest_first[i] = &suite->judges[i];
    }
    for (const struct tileref_use *use = uses; use < uses + use_count; use++) {
        if (use->study == index) {
            REQUIRE(use->test < count && use->kernel < table->specialisations.count);
            struct judge *judge = &suite->judges[use->test];
            judge->launches[use->kernel] = true;
            judge->use.launches += use->launches;
            judge->use.bytes = use->bytes;
            judge->use.seconds = use->seconds;
        }
    }
    qsort(suite->cheapest_first, count, sizeof(struct judge *), by_cost);
    qsort(suite->smallest_first, count, sizeof(struct judge *), by_size);
}

// The faults that people make go first, and kernels take turns, so that a short budget is well
// spent.
struct tileref_schedule *schedule_create(struct table *const *tables, size_t table_count,
                                         const struct tileref_use *uses, size_t use_count,
                                         size_t workers, double seconds) {
    struct tileref_schedule *schedule = heap_alloc(1, sizeof *schedule);
    *schedule =
        (struct tileref_schedule){.deadline = seconds > 0 ? clock_seconds() + seconds : INFINITY,
                                  .suite_count = table_count,
                                  .worker_count = workers};
    schedule->suites = ARENA_NEW(&schedule->arena, struct suite, table_count);
    schedule->workers = ARENA_NEW(&schedule->arena, struct worker, workers);
    for (size_t t = 0; t < table_count; t++) {
        struct suite *suite = &schedule->suites[t];
        suite->table = tables[t];
        add_judges(&schedule->arena, suite, t, uses, use_count);
        size_t turn = 0;
        for (int rank = MUTATOR_NEVER_DUPLICATE; rank >= 0; rank--) {
            LIST_EACH (row, suite->table->rows) {
                if (row_is_live(row) && (int)row->mutator->rank == rank) {
                    LIST_ADD(&schedule->arena, schedule->tasks, (struct task){suite, row, turn++});
                }
            }
        }
    }
    LIST_SORT(schedule->tasks, by_turn);
    return schedule;
}

void tileref_schedule_destroy(struct tileref_schedule *schedule) {
    if (schedule) {
        arena_free(&schedule->arena);
        free(schedule);
    }
}

const char *tileref_schedule_complaint(const struct tileref_schedule *schedule, const char *test) {
    const struct complaint *complaint = LIST_FIND_NAMED(schedule->complaints, test);
    return complaint ? complaint->text : NULL;
}

size_t tileref_schedule_remaining(const struct tileref_schedule *schedule) {
    size_t count = 0;
    for (size_t t = 0; t < schedule->suite_count; t++) {
        const struct table *table = schedule->suites[t].table;
        for (size_t i = 0; i < table->rows.count; i++) {
            const struct observations *seen = &table->rows.items[i].facts.seen;
            count += row_is_live(&table->rows.items[i]) && seen->finding == FINDING_NOT_RUN &&
                     !seen->skip;
        }
    }
    return count;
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

// Takes up the task's next test if that has a part to play, or else ends the task.
static void advance(struct tileref_schedule *schedule, struct worker *worker) {
    struct task task = worker->task;
    const struct observations *seen = &task.row->facts.seen;
    bool examines = seen->finding == FINDING_ACCEPTED;
    size_t position = worker->position++;
    if (position == task.suite->table->result->inputs.count ||
        seen->diagnosis.work > MOST_DIAGNOSED_WORK) {
        worker->position = 0;
        worker->task.row = !examines && has_survived(worker) ? task.row : NULL;
        return;
    }
    struct judge *judge =
        (examines ? task.suite->smallest_first : task.suite->cheapest_first)[position];
    if (examines
            ? seen->cells[judge->use.test].finding == FINDING_ACCEPTED
            : launches_mutant(&task, judge) && !tileref_schedule_complaint(schedule, judge->name)) {
        worker->judge = judge;
        worker->step = examines ? STEP_DIAGNOSE : judge->is_controlled ? STEP_MUTANT : STEP_CONTROL;
        worker->has_failed = worker->was_lost = worker->was_damaged = false;
    }
}

bool tileref_schedule_next(struct tileref_schedule *schedule, size_t index,
                           struct tileref_job *job) {
    REQUIRE(index < schedule->worker_count);
    struct worker *worker = &schedule->workers[index];
    while (!worker->judge && (worker->task.row || schedule->taken < schedule->tasks.count)) {
        if (!worker->task.row) {
            *worker = (struct worker){schedule->tasks.items[schedule->taken++],
                                      .needs_replacing = worker->needs_replacing};
            observations_start(&worker->task.row->facts.seen,
                               worker->task.suite->table->result->inputs.count);
        }
        advance(schedule, worker);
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
        .examines = worker->step == STEP_DIAGNOSE ||
                    (!worker->judge->is_controlled && use->bytes <= MOST_CHECKED_BYTES),
        .needs_new_worker = worker->needs_replacing,
        .seconds = GRACE_SECONDS + SLOWDOWN * fmax(use->seconds, 0),
        .budget = left,
    };
    worker->needs_replacing = false;
    return true;
}

static void distrust(struct tileref_schedule *schedule, const char *test, const char *complaint) {
    LIST_ADD(&schedule->arena, schedule->complaints, (struct complaint){test, complaint});
    for (size_t t = 0; t < schedule->taken; t++) {
        struct task task = schedule->tasks.items[t];
        struct observations *seen = &task.row->facts.seen;
        for (size_t i = 0; seen->cells && i < task.suite->table->result->inputs.count; i++) {
            if (seen->cells[i].detects && strcmp(task.suite->judges[i].name, test) == 0) {
                observations_free(seen);
                LIST_ADD(&schedule->arena, schedule->tasks, task);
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

static void record_control(struct tileref_schedule *schedule, struct worker *worker,
                           const char *complaint) {
    struct judge *judge = worker->judge;
    judge->is_controlled |= !complaint;
    if (worker->step == STEP_CONTROL) {
        bool needs_series = complaint || (worker->has_failed && !judge->is_trusted);
        worker->needs_replacing = complaint;
        worker->was_damaged = complaint && worker->has_failed;
        worker->step = needs_series ? STEP_SERIES : STEP_MUTANT;
        worker->controls = 0;
    } else if (complaint) {
        distrust(schedule, judge->name, complaint);
        worker->judge = NULL;
    } else if (++worker->controls == 1) {
        worker->series_start = clock_seconds();
    } else if (worker->controls == MOST_CONTROLS ||
               (worker->controls >= LEAST_CONTROLS &&
                clock_seconds() - worker->series_start > SERIES_SECONDS)) {
        judge->is_trusted = true;
        worker->step = STEP_MUTANT;
    }
}

static void record_mutant(struct tileref_schedule *schedule, struct worker *worker,
                          const struct tileref_result *result, const struct launch_log *log) {
    const struct judge *judge = worker->judge;
    struct observations *seen = &worker->task.row->facts.seen;
    const char *trouble = result->trouble;
    if (!trouble && !log->launches && (!result->failure || worker->has_failed)) {
        trouble = result->failure ? "it fails before it launches the mutant"
                                  : "the rerun did not launch the mutant";
    }
    if (trouble && result->is_worker_lost && !worker->was_lost && !worker->has_failed) {
        worker->was_lost = true;
        return;
    }
    // A trap needs no control: the original has just finished on the same memory.
    if (!trouble && result->failure && !log->trap && !worker->has_failed) {
        worker->has_failed = true;
        worker->step = STEP_CONTROL;
        return;
    }
    if (trouble) {
        worker->trouble = arena_format(&schedule->arena, "%s: %s", judge->name, trouble);
    } else if (result->failure) {
        observations_add_finding(seen, judge->use.test, log->trap ? log->trap : FINDING_MISMATCH,
                                 log->trap ? log->trap_evidence.text : result->failure);
        worker->task.row = NULL;
    } else {
        observations_add_finding(seen, judge->use.test, FINDING_ACCEPTED, NULL);
    }
    worker->needs_replacing = worker->was_damaged;
    worker->judge = NULL;
}

void schedule_record(struct tileref_schedule *schedule, size_t index,
                     const struct tileref_result *result, const struct launch_log *log) {
    REQUIRE(index < schedule->worker_count && schedule->workers[index].judge);
    struct worker *worker = &schedule->workers[index];
    struct table *table = worker->task.suite->table;
    size_t test = worker->judge->use.test;
    const struct harm_list *harm = &log->diagnosis.original_harm;
    for (size_t i = 0; i < harm->count; i++) {
        table_add_original_harm(table, test, harm->items[i].kind, harm->items[i].evidence.text,
                                table->function.start);
    }
    if (worker->step == STEP_DIAGNOSE) {
        observations_add_diagnosis(&worker->task.row->facts.seen, test, &log->diagnosis);
        worker->judge = NULL;
    } else if (tileref_schedule_complaint(schedule, worker->judge->name)) {
        worker->judge = NULL;
    } else if (worker->step == STEP_MUTANT) {
        record_mutant(schedule, worker, result, log);
    } else {
        record_control(schedule, worker, complaint_of(&schedule->arena, table, result, log));
    }
}
