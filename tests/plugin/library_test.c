// libtileref through its public header alone.
#include "tests/support/unit.h"

#include <stdio.h>
#include <string.h>
#include <tileref/tileref.h>
#include <unistd.h>

#define SAXPY SOURCE_ROOT "/examples/cutile/saxpy.tileirbc"

enum {
    TWO = 0x40000000, // as an f32
};

// y += 2 * x, on three elements in the middle of each half of `memory`.
struct saxpy {
    _Alignas(16) float memory[16];
    struct tileref_argument arguments[3];
    struct tileref_launch launch;
    struct tileref_error error;
    struct tileref_outcome outcome;
};

static void set_up(struct saxpy *saxpy) {
    *saxpy = (struct saxpy){.memory = {9, 1, 2, 3, 9, 9, 9, 9, 9, 10, 20, 30, 9, 9, 9, 9}};
    for (int i = 0; i < 2; i++) {
        saxpy->arguments[i] = (struct tileref_argument){
            .kind = TILEREF_ARRAY,
            .name = i ? "y" : "x",
            .type = "float32",
            .value = (uintptr_t)&saxpy->memory[8 * i + 1],
            .rank = 1,
            .shape = {3},
            .strides = {1},
            .allocation = (uintptr_t)saxpy->memory,
            .allocation_size = sizeof saxpy->memory,
        };
    }
    saxpy->arguments[2] =
        (struct tileref_argument){.name = "alpha", .type = "float32", .value = TWO};
    saxpy->launch = (struct tileref_launch){{1, 1, 1}, saxpy->arguments, 3, NULL};
}

static struct tileref_kernel *open_saxpy(struct saxpy *saxpy, const char *mutator) {
    struct tileref_kernel_options options = {SAXPY, 3, &mutator, mutator != NULL, NULL};
    return tileref_kernel_open(&options, &saxpy->launch, &saxpy->error);
}

static void the_original_changes_its_output_and_nothing_else(void **state) {
    (void)state;
    struct saxpy saxpy;
    set_up(&saxpy);
    struct tileref_kernel *kernel = open_saxpy(&saxpy, NULL);
    assert_true(
        tileref_kernel_run(kernel, "no such site", &saxpy.launch, &saxpy.outcome, &saxpy.error));
    assert_false(saxpy.outcome.ran_mutant);
    float expected[16] = {9, 1, 2, 3, 9, 9, 9, 9, 9, 12, 24, 36, 9, 9, 9, 9};
    assert_memory_equal(saxpy.memory, expected, sizeof expected);
    tileref_kernel_close(kernel);
}

static void two_specialisations_share_their_sites(void **state) {
    (void)state;
    struct saxpy saxpy;
    set_up(&saxpy);
    struct tileref_kernel *kernels[] = {open_saxpy(&saxpy, "store-dropped"),
                                        open_saxpy(&saxpy, "store-dropped")};
    struct tileref_study *study = tileref_study_create(&(struct tileref_study_options){
        .name = "saxpy", .file = SAXPY, .kernels = kernels, .kernel_count = 2, .threads = 2});
    assert_int_equal(tileref_study_site_count(study), 1);
    assert_true(tileref_study_has_mutant(study, 0, 0) && tileref_study_has_mutant(study, 0, 1));

    const char *site = tileref_study_site(study, 0).key;
    struct tileref_examination found;
    assert_true(tileref_kernel_examine(kernels[1], site, &saxpy.launch, &found, &saxpy.error));
    assert_int_equal(found.reach, TILEREF_OUTPUT_CHANGED);
    assert_string_equal(found.output, "y");
    assert_true(found.change == 6 && found.magnitude == 36);
    assert_true(tileref_kernel_run(kernels[1], site, &saxpy.launch, &saxpy.outcome, &saxpy.error));
    assert_true(saxpy.outcome.ran_mutant && saxpy.memory[11] == 30);
    tileref_study_destroy(study);
    tileref_kernel_close(kernels[0]);
    tileref_kernel_close(kernels[1]);
}

static void a_launch_is_saved_under_a_plain_name_only(void **state) {
    (void)state;
    struct saxpy saxpy;
    set_up(&saxpy);
    struct tileref_kernel *kernel = open_saxpy(&saxpy, NULL);
    const char *folder = unit_folder();
    assert_false(tileref_kernel_save(kernel, &saxpy.launch, folder, "../up", &saxpy.error));
    assert_true(tileref_kernel_save(kernel, &saxpy.launch, folder, "plain", &saxpy.error));
    char path[4096];
    snprintf(path, sizeof path, "%s/plain.y.after.npy", folder);
    assert_int_equal(access(path, R_OK), 0);
    tileref_kernel_close(kernel);
}

// Both when a kernel is opened with it, and when an open one is run with it.
static void assert_refused(struct saxpy *saxpy, struct tileref_kernel *kernel, const char *cause) {
    assert_null(open_saxpy(saxpy, NULL));
    assert_false(tileref_kernel_run(kernel, NULL, &saxpy->launch, &saxpy->outcome, &saxpy->error));
    assert_contains(saxpy->error.message, cause);
    set_up(saxpy);
}

static void a_launch_that_cannot_be_is_refused(void **state) {
    (void)state;
    struct saxpy saxpy;
    set_up(&saxpy);
    struct tileref_kernel *kernel = open_saxpy(&saxpy, NULL);
    saxpy.launch.grid[2] = 65536;
    assert_refused(&saxpy, kernel, "65536 blocks on axis z, past a GPU's limit of 65535");
    saxpy.launch.grid[2] = 1;
    saxpy.launch.grid[0] = 1U << 31;
    assert_refused(&saxpy, kernel, "on axis x, past a GPU's limit of 2147483647");
    saxpy.launch.grid[0] = 1;
    saxpy.arguments[1].shape[0] = 8;
    assert_refused(&saxpy, kernel, "'y': it lies outside its allocation");
    saxpy.arguments[0].strides[0] = INT64_MAX;
    assert_refused(&saxpy, kernel, "'x': it is too large");
    saxpy.arguments[0].strides[0] = -1;
    assert_refused(&saxpy, kernel, "negative");
    saxpy.arguments[0].rank = TILEREF_MAX_RANK + 1;
    assert_refused(&saxpy, kernel, "more than 8 axes");
    saxpy.arguments[0].type = "quaternion";
    assert_refused(&saxpy, kernel, "quaternion");
    saxpy.arguments[2].kind = TILEREF_LIST;
    assert_refused(&saxpy, kernel, "needs its arrays after it");
    saxpy.launch.argument_count = 2;
    assert_refused(&saxpy, kernel, "do not fit the entry");
    tileref_kernel_close(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_original_changes_its_output_and_nothing_else),
        cmocka_unit_test(two_specialisations_share_their_sites),
        cmocka_unit_test(a_launch_is_saved_under_a_plain_name_only),
        cmocka_unit_test(a_launch_that_cannot_be_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
