// What recorded launches do to a study's proofs.
#include "base/file.h"
#include "launch/footprint.h"
#include "launch/function.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>

// out[0] = min(x[0], FLT_MAX) + max(x.shape[0], 1) + min(x.strides[0], 2^24). To drop any of the
// three bounds changes nothing, until a launch lies outside it.
static const char kernel_text[] =
    "!f = tile<f32>\n!p = tile<ptr<f32>>\n!i = tile<i32>\n"
    "cuda_tile.module @m { entry @k(%x: !p, %n: !i, %s: !i, %out: !p, %m: !i, %r: !i, %c: !f) {\n"
    "%v = make_tensor_view %x, shape = [%n], strides = [%s] : !i -> tensor_view<?xf32, "
    "strides=[?]>\n"
    "%p = make_partition_view %v : partition_view<tile=(1), padding_value = zero, "
    "tensor_view<?xf32, strides=[?]>>\n"
    "%zero = constant <i32: 0> : !i\n %one = constant <i32: 1> : !i\n"
    "%a, %read = load_view_tko weak %p[%zero] : partition_view<tile=(1), padding_value = zero, "
    "tensor_view<?xf32, strides=[?]>>, !i -> tile<1xf32>, token\n"
    "%first = reshape %a : tile<1xf32> -> !f\n"
    "%top = constant <f32: 0x7F7FFFFF> : !f\n %data = minf %first, %top : !f\n"
    "%size = maxi %n, %one signed : !i\n"
    "%most = constant <i32: 16777216> : !i\n %stride = mini %s, %most signed : !i\n"
    "%whole = xori %size, %stride : !i\n %real = itof %whole signed : !i -> !f\n"
    "%sum = addf %data, %real : !f\n"
    "%t = store_ptr_tko weak %out, %sum : !p, !f -> token\n return } }";

struct rig {
    float memory[8];
    struct tileref_argument arguments[3];
    struct tileref_launch launch;
    struct tileref_kernel *kernel;
};

static struct tileref_argument array(const char *name, const float *address) {
    return (struct tileref_argument){TILEREF_ARRAY, name,         "f32",         (uintptr_t)address,
                                     .rank = 1,     .shape = {2}, .strides = {2}};
}

// x is elements 0 and 2, and out is 4 and 6.
static void open_rig(struct rig *rig) {
    *rig = (struct rig){.arguments = {array("x", rig->memory),
                                      array("out", rig->memory + 4),
                                      {.name = "c", .type = "f32"}},
                        .launch = {{1, 1, 1}, rig->arguments, 3, NULL}};
    char path[4096];
    snprintf(path, sizeof path, "%s/kernel.mlir", unit_folder());
    struct error error = {0};
    assert_ok(file_write(path, kernel_text, sizeof kernel_text - 1, &error), &error);
    static const char *const mutators[] = {"operand-dropped", "nan-propagation-toggled"};
    struct tileref_error why = {0};
    rig->kernel = tileref_kernel_open(&(struct tileref_kernel_options){path, 3, mutators, 2, NULL},
                                      &rig->launch, &why);
    assert_string_equal(why.message, "");
}

static void record(struct rig *rig) {
    struct tileref_error error;
    assert_true(tileref_kernel_record(rig->kernel, &rig->launch, &error));
}

static struct tileref_study *study_of(struct rig *rig, double proof_seconds) {
    return tileref_study_create(&(struct tileref_study_options){
        "k", "k.py", .kernels = &rig->kernel, .kernel_count = 1, .proof_seconds = proof_seconds});
}

// No proof may have had to be discarded.
static size_t count_proofs(struct rig *rig) {
    struct tileref_study *study = study_of(rig, 0);
    size_t count = 0;
    LIST_EACH (mutant, study->result.mutants) {
        count += mutant->status == STATUS_EQUIVALENT;
    }
    assert_int_equal(study->result.notes.count, 0);
    tileref_study_destroy(study);
    return count;
}

// Records the launch as it now is, and closes the rig. A copy of the launch could hide a false
// proof by telling its mutant apart first, so the count must be the same without it.
static size_t count_equivalent(struct rig *rig) {
    record(rig);
    size_t count = count_proofs(rig);
    recording_free(&rig->kernel->recording);
    rig->kernel->recording = (struct recording){0};
    assert_int_equal(count_proofs(rig), count);
    tileref_kernel_close(rig->kernel);
    return count;
}

#define assert_equivalent(count, change)                                                           \
    do {                                                                                           \
        struct rig rig;                                                                            \
        open_rig(&rig);                                                                            \
        change;                                                                                    \
        assert_int_equal(count_equivalent(&rig), count);                                           \
    } while (0)

static void data_that_is_not_finite_ends_the_proof_that_needs_it(void **state) {
    (void)state;
    assert_equivalent(3, (void)0);
    assert_equivalent(2, rig.memory[2] = INFINITY);
    assert_equivalent(2, rig.memory[2] = NAN);
    assert_equivalent(2, rig.arguments[2].value = 0x7FC00000);
}

static void what_lies_in_a_gap_or_an_output_contradicts_nothing(void **state) {
    (void)state;
    assert_equivalent(3, rig.memory[1] = rig.memory[3] = rig.memory[4] = NAN);
    assert_equivalent(3, (rig.memory[0] = NAN, rig.launch.grid[0] = 0));
}

static void a_later_size_outside_the_bounds_ends_the_proof_that_needs_them(void **state) {
    (void)state;
    assert_equivalent(2, rig.arguments[0].shape[0] = 0);
    assert_equivalent(2, (rig.arguments[0].shape[0] = 1, rig.arguments[0].strides[0] = 1 << 25));
}

static void an_output_that_overlaps_an_input_leaves_nothing_known_of_it(void **state) {
    (void)state;
    assert_equivalent(2, rig.arguments[1].value = (uintptr_t)&rig.memory[2]);
    assert_equivalent(3, rig.arguments[1].value = (uintptr_t)&rig.memory[1]);
}

static void a_launch_that_is_too_large_to_keep_still_contradicts(void **state) {
    (void)state;
    struct rig rig;
    open_rig(&rig);
    size_t count = 5 << 20;
    float *large = calloc(count, sizeof *large);
    large[count - 1] = -INFINITY;
    rig.arguments[0] = array("x", large);
    rig.arguments[0].shape[0] = (int64_t)count;
    rig.arguments[0].strides[0] = 1;
    record(&rig);
    assert_int_equal(rig.kernel->recording.launches.count, 0);
    free(large);
    assert_true(rig.kernel->premises.contradicted == ASSUME_FINITE);
    tileref_kernel_close(rig.kernel);
}

static void a_launch_is_kept_once_and_only_so_many_are(void **state) {
    (void)state;
    struct rig rig;
    open_rig(&rig);
    record(&rig);
    record(&rig);
    assert_int_equal(rig.kernel->recording.launches.count, 1);
    for (int i = 0; i < 1000; i++) {
        rig.memory[0] = (float)i;
        record(&rig);
    }
    assert_int_equal(rig.kernel->recording.launches.count, 256);
    tileref_kernel_close(rig.kernel);
}

// Without the note of what it contradicts, only the run can show that the proof is wrong.
static void a_proof_is_checked_on_the_copy_of_a_launch(void **state) {
    (void)state;
    struct rig rig;
    open_rig(&rig);
    rig.memory[0] = INFINITY;
    struct tileref_outcome outcome;
    struct tileref_error error;
    assert_true(tileref_kernel_run(rig.kernel, NULL, &rig.launch, &outcome, &error));
    rig.memory[0] = 0;
    rig.kernel->premises.contradicted = 0;
    struct tileref_study *study = study_of(&rig, 0);
    assert_int_equal(study->result.notes.count, 1);
    assert_contains(study->result.notes.items[0].text, "it leaves other values in out");
    for (size_t i = 0; i < tileref_study_site_count(study); i++) {
        struct tileref_site site = tileref_study_site(study, i);
        assert_true(site.is_live || strcmp(site.id, study->result.notes.items[0].subject) != 0);
    }
    tileref_study_destroy(study);
    tileref_kernel_close(rig.kernel);
}

static void with_no_time_for_its_proof_a_mutant_is_skipped_and_never_run(void **state) {
    (void)state;
    struct rig rig;
    open_rig(&rig);
    struct tileref_study *study = study_of(&rig, 1e-12);
    assert_true(tileref_study_site_count(study) > 3);
    for (size_t i = 0; i < tileref_study_site_count(study); i++) {
        assert_false(tileref_study_site(study, i).is_live);
        assert_int_equal(study->result.mutants.items[i].status, STATUS_SKIPPED);
    }
    tileref_study_destroy(study);
    tileref_kernel_close(rig.kernel);
}

// Against the sets of slots, for every small matrix.
static void a_footprint_is_never_too_small(void **state) {
    (void)state;
    enum {
        LAYOUTS = 3 * 3 * 7 * 7,
        OFFSETS = 8
    };
    static struct tileref_argument arguments[LAYOUTS];
    static struct capture_array arrays[LAYOUTS];
    uint64_t slots[LAYOUTS] = {0};
    for (int i = 0; i < LAYOUTS; i++) {
        arguments[i] = (struct tileref_argument){
            .rank = 2, .shape = {1 + i % 3, 1 + i / 3 % 3}, .strides = {i / 9 % 7, i / 63}};
        arrays[i] = (struct capture_array){&arguments[i], .type = {.format = FORMAT_F32}};
        for (int64_t k = 0; k < arguments[i].shape[0] * arguments[i].shape[1]; k++) {
            size_t at = capture_locate(&arrays[i], k);
            slots[i] |= UINT64_C(1) << at / 4;
            arrays[i].span = at + 4;
            assert_true(footprint_may_hold(&arrays[i], at / 4));
        }
    }
    for (int i = 0; i < LAYOUTS * LAYOUTS * OFFSETS; i++) {
        int a = i % LAYOUTS;
        int b = i / LAYOUTS % LAYOUTS;
        struct capture_array moved = arrays[b];
        moved.offset = (size_t)(i / LAYOUTS / LAYOUTS) * 4;
        assert_true(!(slots[a] & slots[b] << moved.offset / 4) ||
                    footprint_may_overlap(&moved, &arrays[a]));
    }
}

static uint64_t digest_of(const struct rig *rig) {
    uint64_t digest = 0;
    assert_true(
        tileref_kernel_digest(rig->kernel, &rig->launch, &digest, &(struct tileref_error){0}));
    return digest;
}

static void a_digest_covers_every_element_of_a_large_array_and_no_gap(void **state) {
    (void)state;
    struct rig rig;
    open_rig(&rig);
    size_t count = (2 << 20) + 1;
    for (size_t stride = 1; stride <= 2; stride++) {
        float *large = calloc(stride * count, sizeof *large);
        rig.arguments[0] = array("x", large);
        rig.arguments[0].shape[0] = (int64_t)count;
        rig.arguments[0].strides[0] = (int64_t)stride;
        size_t slots[] = {0, 1, count / 2, stride * (count - 1)};
        for (size_t i = 0; i < COUNT_OF(slots); i++) {
            uint64_t before = digest_of(&rig);
            large[slots[i]] = 1;
            assert_int_equal(digest_of(&rig) != before, slots[i] % stride == 0);
        }
        free(large);
    }
    tileref_kernel_close(rig.kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_that_is_not_finite_ends_the_proof_that_needs_it),
        cmocka_unit_test(what_lies_in_a_gap_or_an_output_contradicts_nothing),
        cmocka_unit_test(a_later_size_outside_the_bounds_ends_the_proof_that_needs_them),
        cmocka_unit_test(an_output_that_overlaps_an_input_leaves_nothing_known_of_it),
        cmocka_unit_test(a_launch_that_is_too_large_to_keep_still_contradicts),
        cmocka_unit_test(a_launch_is_kept_once_and_only_so_many_are),
        cmocka_unit_test(a_proof_is_checked_on_the_copy_of_a_launch),
        cmocka_unit_test(with_no_time_for_its_proof_a_mutant_is_skipped_and_never_run),
        cmocka_unit_test(a_footprint_is_never_too_small),
        cmocka_unit_test(a_digest_covers_every_element_of_a_large_array_and_no_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
