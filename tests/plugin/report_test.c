// Omissions and old reports, through the public header.
#include "tests/support/unit.h"

#include "base/file.h"

#include <stdlib.h>
#include <tileref/tileref.h>

#define SAXPY SOURCE_ROOT "/examples/cutile/saxpy.tileirbc"

// A study of one mutant, which its one test ends in that way.
static struct tileref_study *judged_study(enum tileref_ending ending) {
    _Alignas(16) float memory[2][4] = {0};
    struct tileref_argument arguments[] = {
        {TILEREF_ARRAY, "x", "f32", (uintptr_t)memory[0], 1, {4}, .strides = {1}},
        {TILEREF_ARRAY, "y", "f32", (uintptr_t)memory[1], 1, {4}, .strides = {1}},
        {.name = "alpha", .type = "f32"},
    };
    struct tileref_kernel_options options = {SAXPY, 3, (const char *[]){"store-dropped"}, 1, NULL};
    struct tileref_kernel *kernel =
        tileref_kernel_open(&options, &(struct tileref_launch){{1, 1, 1}, arguments, 3, NULL},
                            &(struct tileref_error){0});
    struct tileref_study *study = tileref_study_create(&(struct tileref_study_options){
        "saxpy", SAXPY, .kernels = &kernel, 1, (const char *[]){"test"}, 1, .threads = 1});
    tileref_kernel_close(kernel);
    assert_int_equal(tileref_study_site_count(study), 1);
    tileref_study_kill(study, 0, 0, ending, "wrong");
    return study;
}

static void assert_file_contains(const char *folder, const char *name, const char *part) {
    struct arena arena = {0};
    struct buffer text = {0};
    struct error error = {0};
    assert_ok(file_read(file_join(&arena, folder, name), 1 << 20, &text, &error), &error);
    assert_contains(text.data, part);
    buffer_free(&text);
    arena_free(&arena);
}

// Either of the first two may be NULL. Destroys the study, and returns whether the summary is
// clean.
static bool report(struct tileref_study *study, const struct tileref_omission *omission,
                   const char *folder) {
    struct tileref_summary summary;
    assert_true(tileref_report_omitting(&study, study != NULL, omission, omission != NULL, NULL,
                                        NULL, &(struct tileref_report_options){.folder = folder},
                                        &summary, &(struct tileref_error){0}));
    if (omission) {
        assert_contains(summary.findings, "left out: scale: it is gone\n");
        assert_file_contains(folder, "report.json", "\n \"certified\": false");
    }
    free(summary.findings);
    tileref_study_destroy(study);
    return summary.is_clean;
}

static const struct tileref_omission mild = {"scale", "it is gone", false};
static const struct tileref_omission failing = {"scale", "it is gone", true};

static void any_omission_withholds_the_certificate_and_only_some_fail(void **state) {
    (void)state;
    const char *folder = unit_folder();
    assert_true(report(judged_study(TILEREF_FINISHED), NULL, folder));
    assert_file_contains(folder, "report.json", "\n \"certified\": true");
    assert_true(report(judged_study(TILEREF_FINISHED), &mild, folder));
    assert_file_contains(folder, "junit.xml", "<skipped message=\"left out: scale");
    assert_false(report(judged_study(TILEREF_FINISHED), &failing, folder));
    assert_file_contains(folder, "junit.xml", "<error message=\"left out: scale");
    assert_file_contains(folder, "report.sarif", "\"level\": \"error\"");
}

static void an_omission_does_not_excuse_a_study_with_no_kill(void **state) {
    (void)state;
    assert_false(report(judged_study(TILEREF_FAULT), &mild, unit_folder()));
}

static void a_run_of_no_study_is_reported_and_is_not_clean(void **state) {
    (void)state;
    const char *folder = unit_folder();
    assert_false(report(NULL, NULL, folder));
    assert_false(report(NULL, &mild, folder));
    assert_file_contains(folder, "summary.md", "| scale | it is gone |");
}

static void clearing_removes_the_reports_and_nothing_else(void **state) {
    (void)state;
    const char *folder = unit_folder();
    const char *stale = unit_file(folder, "summary.md", "certified");
    const char *own = unit_file(folder, "notes.md", "mine");
    struct tileref_error error;
    assert_true(tileref_report_clear(folder, NULL, &error));
    assert_false(file_exists(stale));
    assert_true(file_exists(own));
    assert_true(tileref_report_clear(stale, NULL, &error));
}

int main(void) {
    const struct CMUnitTest all[] = {
        cmocka_unit_test(any_omission_withholds_the_certificate_and_only_some_fail),
        cmocka_unit_test(an_omission_does_not_excuse_a_study_with_no_kill),
        cmocka_unit_test(a_run_of_no_study_is_reported_and_is_not_clean),
        cmocka_unit_test(clearing_removes_the_reports_and_nothing_else),
    };
    return cmocka_run_group_tests(all, NULL, NULL);
}
