// The schedule through the public header. The tests that it asks for are played from a script.
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <tileref/tileref.h>
#include <unistd.h>

#define SAXPY SOURCE_ROOT "/examples/cutile/saxpy.tileirbc"
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

// Two mutants, A and B, of one kernel, and two tests that launch it.
struct rig {
    _Alignas(16) float memory[2][4];
    struct tileref_argument arguments[3];
    struct tileref_launch launch;
    struct tileref_kernel *kernel;
    struct tileref_study *study;
    struct tileref_schedule *schedule;
    struct tileref_job job;
    const char *first_site; // that the schedule asked for
};

static const char *const tests[] = {"slow", "quick"};

static int set_up(void **state) {
    struct rig *rig = *state = calloc(1, sizeof *rig);
    for (int i = 0; i < 2; i++) {
        rig->arguments[i] = (struct tileref_argument){
            TILEREF_ARRAY, i ? "y" : "x", "f32", (uintptr_t)rig->memory[i], 1, {4}, .strides = {1}};
    }
    rig->arguments[2] = (struct tileref_argument){.name = "alpha", .type = "f32"};
    rig->launch = (struct tileref_launch){{1, 1, 1}, rig->arguments, 3, NULL};
    const char *mutators[] = {"store-dropped", "store-accumulates"};
    struct tileref_error error;
    rig->kernel = tileref_kernel_open(&(struct tileref_kernel_options){SAXPY, 3, mutators, 2, NULL},
                                      &rig->launch, &error);
    rig->study = tileref_study_create(&(struct tileref_study_options){
        "saxpy", SAXPY, .kernels = &rig->kernel, 1, tests, 2, .threads = 1});
    assert_int_equal(tileref_study_site_count(rig->study), 2);
    return 0;
}

static int tear_down(void **state) {
    struct rig *rig = *state;
    tileref_schedule_destroy(rig->schedule);
    tileref_study_destroy(rig->study);
    tileref_kernel_close(rig->kernel);
    free(rig);
    return 0;
}

// The slow test has the smaller arrays.
static void start(struct rig *rig, double budget) {
    struct tileref_use uses[] = {{.test = 0, .launches = 1, .bytes = 32, .seconds = 2},
                                 {.test = 1, .launches = 1, .bytes = 64, .seconds = 1}};
    rig->schedule = tileref_schedule_create(&rig->study, 1, uses, 2, 1, budget);
}

// Such as "A quick", "control slow", "new control slow" or "examine B slow".
static void expect_job(struct rig *rig, const char *wanted) {
    struct tileref_job *job = &rig->job;
    assert_true(tileref_schedule_next(rig->schedule, 0, job));
    rig->first_site = rig->first_site ? rig->first_site : job->site;
    char got[100];
    snprintf(got, sizeof got, "%s%s%s%s %s", job->needs_new_worker ? "new " : "",
             tileref_schedule_terms(rig->schedule, 0).poisons ? "poison " : "",
             job->site && job->examines ? "examine " : "",
             !job->site                     ? "control"
             : job->site == rig->first_site ? "A"
                                            : "B",
             tests[job->test]);
    assert_string_equal(got, wanted);
}

enum ending {
    PASSES,
    FAILS,
    AVOIDS_IT,   // it passes, and launches a specialisation that lacks the site
    FAILS_EARLY, // before its launch
    IS_LOST,
};

static void end_job(struct rig *rig, enum ending ending) {
    struct tileref_result result = {
        .passed = ending == PASSES || ending == AVOIDS_IT,
        .failure = ending == FAILS || ending == FAILS_EARLY ? "wrong" : NULL,
        .trouble = ending == IS_LOST ? "lost" : NULL,
        .is_worker_lost = ending == IS_LOST,
    };
    struct tileref_outcome outcome;
    struct tileref_error error;
    const char *site = ending == AVOIDS_IT ? "another site" : rig->job.site;
    assert_true(ending >= FAILS_EARLY ||
                tileref_kernel_substitute(rig->kernel, site, rig->job.examines, &rig->launch,
                                          &result.log, &outcome, &error));
    tileref_schedule_record(rig->schedule, 0, &result);
}

static void play(struct rig *rig, const char *job, enum ending ending) {
    expect_job(rig, job);
    end_job(rig, ending);
}

// From 3 to 20 controls, as the clock allows.
static void play_series(struct rig *rig, const char *first) {
    play(rig, first, PASSES);
    int count = 1;
    while (count < 20 && tileref_schedule_next(rig->schedule, 0, &rig->job) && !rig->job.site) {
        play(rig, "control quick", PASSES);
        count++;
    }
    assert_true(count >= 3);
}

static void play_first_kill(struct rig *rig) {
    play(rig, "control quick", PASSES);
    play(rig, "A quick", FAILS);
    play(rig, "control quick", PASSES);
    play_series(rig, "control quick");
    play(rig, "A quick", FAILS);
}

// Requires that the work is done, and that the report counts so many of each.
static void finish(struct rig *rig, const char *counts) {
    assert_false(tileref_schedule_next(rig->schedule, 0, &rig->job));
    struct tileref_summary summary;
    struct tileref_error error;
    assert_true(tileref_report(&rig->study, 1,
                               &(struct tileref_report_options){.folder = unit_folder()}, &summary,
                               &error));
    assert_contains(summary.findings, counts);
    free(summary.findings);
}

static void the_cheapest_test_goes_first_and_the_smallest_is_examined_first(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play(rig, "control quick", PASSES);
    play(rig, "A quick", PASSES);
    play(rig, "control slow", PASSES);
    play(rig, "A slow", PASSES);
    play(rig, "examine A slow", PASSES);
    play(rig, "examine A quick", PASSES);
    assert_int_equal(tileref_schedule_remaining(rig->schedule), 1);
    play(rig, "B quick", PASSES);
    play(rig, "B slow", PASSES);
    play(rig, "examine B slow", PASSES);
    play(rig, "examine B quick", PASSES);
    finish(rig, "2 mutants: 2 survived\n");
}

static void a_kill_takes_two_failures_with_a_control_between(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play_first_kill(rig);
    play(rig, "B quick", FAILS);
    play(rig, "control quick", PASSES);
    play(rig, "B quick", PASSES);
    play(rig, "control slow", PASSES);
    play(rig, "B slow", PASSES);
    play(rig, "examine B slow", PASSES);
    play(rig, "examine B quick", PASSES);
    finish(rig, "2 mutants: 1 killed, 1 survived\n");
}

static void a_mutant_that_damages_its_process_is_judged_in_a_new_one(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play(rig, "control quick", PASSES);
    play(rig, "A quick", FAILS);
    play(rig, "control quick", FAILS);
    play_series(rig, "new control quick");
    play(rig, "A quick", FAILS);
    play(rig, "new B quick", FAILS);
    play(rig, "control quick", PASSES);
    play(rig, "B quick", FAILS);
    assert_null(tileref_schedule_complaint(rig->schedule, "quick"));
    finish(rig, "2 mutants: 2 killed\n");
}

static void the_kills_of_a_flaky_test_are_judged_again(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play_first_kill(rig);
    play(rig, "B quick", FAILS);
    play(rig, "control quick", FAILS);
    play(rig, "new control quick", FAILS);
    assert_contains(tileref_schedule_complaint(rig->schedule, "quick"), "fails with no mutant");
    assert_int_equal(tileref_schedule_remaining(rig->schedule), 2);
    play(rig, "control slow", PASSES);
    play(rig, "B slow", PASSES);
    play(rig, "examine B slow", PASSES);
    play(rig, "A slow", PASSES);
    play(rig, "examine A slow", PASSES);
    finish(rig, "2 mutants: 2 survived\n");
}

static void with_no_reliable_test_nothing_survives(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play(rig, "control quick", FAILS);
    play(rig, "new control quick", FAILS);
    play(rig, "control slow", FAILS_EARLY);
    play(rig, "new control slow", IS_LOST);
    finish(rig, "2 mutants: 2 skipped\n");
}

static void a_lost_worker_gets_one_more_try(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play(rig, "control quick", PASSES);
    play(rig, "A quick", IS_LOST);
    play(rig, "A quick", PASSES);
    play(rig, "control slow", PASSES);
    play(rig, "A slow", PASSES);
    play(rig, "examine A slow", PASSES);
    play(rig, "examine A quick", PASSES);
    play(rig, "B quick", IS_LOST);
    play(rig, "B quick", IS_LOST);
    play(rig, "B slow", PASSES);
    finish(rig, "2 mutants: 1 survived, 1 skipped\n");
}

static void a_failure_before_the_launch_is_no_kill(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play_first_kill(rig);
    play(rig, "B quick", FAILS_EARLY);
    play(rig, "control quick", PASSES);
    play(rig, "B quick", FAILS_EARLY);
    play(rig, "control slow", PASSES);
    play(rig, "B slow", PASSES);
    finish(rig, "2 mutants: 1 killed, 1 skipped\n");
}

static void a_pass_without_the_mutant_is_no_survival(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    play_first_kill(rig);
    play(rig, "B quick", AVOIDS_IT);
    play(rig, "control slow", PASSES);
    play(rig, "B slow", AVOIDS_IT);
    finish(rig, "2 mutants: 1 killed, 1 skipped\n");
}

static void no_job_starts_once_the_budget_is_spent(void **state) {
    struct rig *rig = *state;
    start(rig, 1e-6);
    usleep(1000);
    finish(rig, "2 mutants: 2 skipped\n");
    assert_int_equal(tileref_schedule_remaining(rig->schedule), 2);
}

static void a_failure_under_poison_is_a_kill_only_if_the_original_passes_there(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    tileref_schedule_allow_poison(rig->schedule);
    play_first_kill(rig);
    play(rig, "B quick", PASSES);
    play(rig, "control slow", PASSES);
    play(rig, "B slow", PASSES);
    play(rig, "poison examine B slow", FAILS);
    play(rig, "poison control slow", FAILS);
    play(rig, "new poison control slow", FAILS);
    play(rig, "examine B slow", PASSES);
    assert_null(tileref_schedule_complaint(rig->schedule, "slow"));
    play(rig, "poison examine B quick", FAILS);
    play(rig, "poison control quick", PASSES);
    play(rig, "poison B quick", FAILS);
    finish(rig, "is killed only by the poison");
}

// Such as "replay of 2 quick" or "examine replay of 1 slow".
static void play_replay(struct rig *rig, const char *wanted, enum ending ending) {
    const char *sites[TILEREF_MAX_REPLAYS];
    struct tileref_log *logs = calloc(TILEREF_MAX_REPLAYS, sizeof *logs);
    assert_true(tileref_schedule_next(rig->schedule, 0, &rig->job));
    size_t count = tileref_schedule_replays(rig->schedule, 0, sites, logs);
    char got[100];
    snprintf(got, sizeof got, "%sreplay of %zu %s", rig->job.examines ? "examine " : "", count,
             tests[rig->job.test]);
    assert_string_equal(got, wanted);
    struct tileref_result result = {.passed = ending == PASSES,
                                    .failure = ending == FAILS ? "wrong" : NULL};
    struct tileref_outcome outcome;
    struct tileref_error error;
    assert_true(tileref_kernel_replay(rig->kernel, logs, count, rig->job.examines, &rig->launch,
                                      &result.log, &outcome, &error));
    tileref_schedule_record_replays(rig->schedule, 0, &result, logs, count);
    free(logs);
}

// On zeros, neither mutant changes a byte.
static void mutants_that_leave_the_same_bytes_share_each_run_of_a_test(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    tileref_schedule_allow_replays(rig->schedule);
    play_replay(rig, "replay of 2 quick", PASSES);
    play_replay(rig, "replay of 2 slow", PASSES);
    play_replay(rig, "examine replay of 2 slow", PASSES);
    play_replay(rig, "examine replay of 2 quick", PASSES);
    finish(rig, "2 mutants: 2 survived\n");
}

static void other_bytes_in_a_replay_are_no_kill(void **state) {
    struct rig *rig = *state;
    rig->memory[1][0] = 1; // which only the store that accumulates changes
    start(rig, 0);
    tileref_schedule_allow_replays(rig->schedule);
    play_replay(rig, "replay of 2 quick", PASSES);
    play(rig, "control quick", PASSES);
    play(rig, "A quick", PASSES);
    play_replay(rig, "replay of 2 slow", PASSES);
    assert_int_equal(tileref_schedule_progress(rig->schedule).detected, 0);
}

static void a_test_that_fails_its_replay_is_run_with_each_mutant(void **state) {
    struct rig *rig = *state;
    start(rig, 0);
    tileref_schedule_allow_replays(rig->schedule);
    play_replay(rig, "replay of 2 quick", FAILS);
    play(rig, "control quick", PASSES);
    play(rig, "A quick", PASSES);
    play(rig, "B quick", PASSES);
    play_replay(rig, "replay of 2 slow", PASSES);
}

// The tests are too large to be checked for harm, and one mutant differs in the replay.
static void replay_large_test(struct rig *rig) {
    rig->memory[1][0] = 1;
    struct tileref_use uses[] = {{.test = 0, .launches = 1, .bytes = 8 << 20, .seconds = 2},
                                 {.test = 1, .launches = 1, .bytes = 8 << 20, .seconds = 1}};
    rig->schedule = tileref_schedule_create(&rig->study, 1, uses, 2, 1, 0);
    tileref_schedule_allow_replays(rig->schedule);
    play_replay(rig, "replay of 2 quick", PASSES);
}

static void a_replay_stands_for_a_large_tests_first_control_and_for_no_other(void **state) {
    struct rig *rig = *state;
    replay_large_test(rig);
    play(rig, "A quick", FAILS);
    play(rig, "control quick", PASSES);
    play_series(rig, "control quick");
    play(rig, "A quick", FAILS);
    assert_int_equal(tileref_schedule_progress(rig->schedule).detected, 1);
}

static void trouble_after_a_replay_calls_for_the_control(void **state) {
    struct rig *rig = *state;
    replay_large_test(rig);
    play(rig, "A quick", AVOIDS_IT);
    play(rig, "control quick", PASSES);
    play(rig, "A quick", PASSES);
}

static void start_three_workers(struct rig *rig, uint64_t bytes) {
    struct tileref_use use = {.launches = 1, .bytes = bytes, .seconds = 1};
    rig->schedule = tileref_schedule_create(&rig->study, 1, &use, 1, 3, 0);
    tileref_schedule_allow_replays(rig->schedule);
    play_replay(rig, "replay of 2 slow", PASSES);
}

static void idle_workers_share_the_examinations_of_a_large_test(void **state) {
    struct rig *rig = *state;
    start_three_workers(rig, 64 << 20);
    assert_true(tileref_schedule_next(rig->schedule, 1, &rig->job));
    play_replay(rig, "examine replay of 1 slow", PASSES);
}

static void one_worker_checks_the_original_while_the_rest_run_mutants(void **state) {
    struct rig *rig = *state;
    rig->memory[0][0] = rig->memory[1][0] = 1;
    rig->arguments[2].value = 0x40000000; // so that both mutants differ
    start_three_workers(rig, 32);
    assert_true(tileref_schedule_next(rig->schedule, 1, &rig->job));
    assert_true(!rig->job.site && rig->job.examines);
    expect_job(rig, "A slow");
}

static void another_function_goes_before_more_cases_unless_it_is_far_slower(void **state) {
    struct rig *rig = *state;
    const char *names[] = {"weak[1]", "weak[2]", "weak[3]", "strong[1]", "huge"};
    const double seconds[] = {1, 1.1, 1.2, 1.5, 9};
    struct tileref_use uses[5];
    for (size_t i = 0; i < 5; i++) {
        uses[i] = (struct tileref_use){.test = i, .launches = 1, .seconds = seconds[i]};
    }
    tileref_study_destroy(rig->study);
    rig->study = tileref_study_create(&(struct tileref_study_options){
        "saxpy", SAXPY, .kernels = &rig->kernel, 1, names, 5, .threads = 1});
    rig->schedule = tileref_schedule_create(&rig->study, 1, uses, 5, 1, 0);
    char order[11] = "";
    for (size_t i = 0; i < 10; i++) {
        assert_true(tileref_schedule_next(rig->schedule, 0, &rig->job));
        order[i] = (char)('0' + rig->job.test);
        end_job(rig, PASSES);
    }
    assert_string_equal(order, "0033112244"); // a control, and then the mutant
}

// The mutants in the first replay of sixteen tables, whose first cohorts have four each.
static size_t first_replay(struct rig *rig, double budget, size_t *live) {
    struct tileref_error error;
    struct tileref_kernel *kernel = tileref_kernel_open(
        &(struct tileref_kernel_options){SAXPY, 3, NULL, 0, NULL}, &rig->launch, &error);
    struct tileref_study *studies[16];
    struct tileref_use uses[16];
    for (size_t i = 0; i < 16; i++) {
        studies[i] = tileref_study_create(&(struct tileref_study_options){
            "saxpy", SAXPY, .kernels = &kernel, 1, tests, 1, .threads = 1});
        uses[i] = (struct tileref_use){.study = i, .launches = 1, .bytes = 32, .seconds = 100};
    }
    struct tileref_schedule *schedule = tileref_schedule_create(studies, 16, uses, 16, 1, budget);
    tileref_schedule_allow_replays(schedule);
    *live = tileref_schedule_remaining(schedule) / 16;
    const char *sites[TILEREF_MAX_REPLAYS];
    struct tileref_log *logs = calloc(TILEREF_MAX_REPLAYS, sizeof *logs);
    assert_true(tileref_schedule_next(schedule, 0, &rig->job));
    size_t count = tileref_schedule_replays(schedule, 0, sites, logs);
    free(logs);
    tileref_schedule_destroy(schedule);
    for (size_t i = 0; i < 16; i++) {
        tileref_study_destroy(studies[i]);
    }
    tileref_kernel_close(kernel);
    return count;
}

static void cohorts_share_a_replay_unless_the_budget_is_short(void **state) {
    size_t live;
    size_t count = first_replay(*state, 0, &live);
    assert_true(live > 4 && count == live);
    assert_int_equal(first_replay(*state, 600, &live), 4);
}

int main(void) {
    const struct CMUnitTest all[] = {
        TEST(the_cheapest_test_goes_first_and_the_smallest_is_examined_first),
        TEST(a_kill_takes_two_failures_with_a_control_between),
        TEST(a_mutant_that_damages_its_process_is_judged_in_a_new_one),
        TEST(the_kills_of_a_flaky_test_are_judged_again),
        TEST(with_no_reliable_test_nothing_survives),
        TEST(a_lost_worker_gets_one_more_try),
        TEST(a_failure_before_the_launch_is_no_kill),
        TEST(a_pass_without_the_mutant_is_no_survival),
        TEST(a_failure_under_poison_is_a_kill_only_if_the_original_passes_there),
        TEST(no_job_starts_once_the_budget_is_spent),
        TEST(mutants_that_leave_the_same_bytes_share_each_run_of_a_test),
        TEST(other_bytes_in_a_replay_are_no_kill),
        TEST(a_test_that_fails_its_replay_is_run_with_each_mutant),
        TEST(a_replay_stands_for_a_large_tests_first_control_and_for_no_other),
        TEST(trouble_after_a_replay_calls_for_the_control),
        TEST(idle_workers_share_the_examinations_of_a_large_test),
        TEST(one_worker_checks_the_original_while_the_rest_run_mutants),
        TEST(another_function_goes_before_more_cases_unless_it_is_far_slower),
        TEST(cohorts_share_a_replay_unless_the_budget_is_short),
    };
    return cmocka_run_group_tests(all, NULL, NULL);
}
