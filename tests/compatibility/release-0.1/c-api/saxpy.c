// Mutation testing from C: the program has one test of its own for a kernel, and asks which mutants
// that test lets through.
//
// Usage: saxpy ../cutile/saxpy.tileirbc REPORT-FOLDER
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileref/tileref.h>

enum {
    COUNT = 128,
    TILE = 64,
};

struct test {
    float x[COUNT];
    float y[COUNT];
    struct tileref_argument arguments[3];
    struct tileref_launch launch;
};

static struct tileref_argument vector(const char *name, const float *elements) {
    return (struct tileref_argument){TILEREF_ARRAY,       name,      "f32",
                                     (uintptr_t)elements, .rank = 1, .shape = {COUNT},
                                     .strides = {1}};
}

static void set_up(struct test *test) {
    const float alpha = 2;
    for (int i = 0; i < COUNT; i++) {
        test->x[i] = (float)i;
        test->y[i] = 1;
    }
    test->arguments[0] = vector("x", test->x);
    test->arguments[1] = vector("y", test->y);
    test->arguments[2] = (struct tileref_argument){TILEREF_SCALAR, "alpha", .type = "f32"};
    memcpy(&test->arguments[2].value, &alpha, sizeof alpha);
    test->launch = (struct tileref_launch){{COUNT / TILE, 1, 1}, test->arguments, 3, NULL};
}

static bool passes(const struct test *test) {
    for (int i = 0; i < COUNT; i++) {
        if (test->y[i] != (float)(2 * i + 1)) {
            return false;
        }
    }
    return true;
}

static bool judge(struct tileref_kernel *kernel, struct tileref_study *study, size_t index,
                  struct tileref_error *error) {
    const char *site = tileref_study_site(study, index).key;
    struct test test;
    struct tileref_examination examination;
    struct tileref_outcome outcome;
    set_up(&test);
    if (!tileref_kernel_examine(kernel, site, &test.launch, &examination, error) ||
        !tileref_kernel_run(kernel, site, &test.launch, &outcome, error)) {
        return false;
    }
    if (passes(&test)) {
        tileref_study_pass(study, index, 0);
        tileref_study_survive(study, index, &examination, 1);
    } else {
        tileref_study_kill(study, index, 0, outcome.ending,
                           outcome.blames_mutant ? outcome.evidence : "y is wrong");
    }
    return true;
}

static bool study_kernel(struct tileref_kernel *kernel, const char *path, const char *folder,
                         struct tileref_error *error) {
    struct tileref_study *study = tileref_study_create(&(struct tileref_study_options){
        .name = "saxpy",
        .file = path,
        .kernels = &kernel,
        .kernel_count = 1,
        .tests = (const char *[]){"two-whole-tiles"},
        .test_count = 1,
    });
    bool ok = true;
    for (size_t i = 0; ok && i < tileref_study_site_count(study); i++) {
        ok = !tileref_study_site(study, i).is_live || judge(kernel, study, i, error);
    }
    struct tileref_summary summary = {0};
    ok = ok && tileref_report(&study, 1, &(struct tileref_report_options){.folder = folder},
                              &summary, error);
    fputs(ok ? summary.findings : "", stdout);
    free(summary.findings);
    tileref_study_destroy(study);
    return ok;
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: saxpy KERNEL REPORT-FOLDER\n", stderr);
        return 1;
    }
    struct test test;
    struct tileref_outcome outcome;
    struct tileref_error error = {"the original fails the test"};
    set_up(&test);
    struct tileref_kernel *kernel = tileref_kernel_open(
        &(struct tileref_kernel_options){.path = words[1], .opt_level = 3}, &test.launch, &error);
    bool ok = kernel && tileref_kernel_run(kernel, NULL, &test.launch, &outcome, &error) &&
              passes(&test) && study_kernel(kernel, words[1], words[2], &error);
    if (!ok) {
        fprintf(stderr, "saxpy: %s\n", error.message);
    }
    tileref_kernel_close(kernel);
    return !ok;
}
