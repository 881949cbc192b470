// A proof that a run contradicts is discarded. To get a wrong proof from a sound prover, these give
// it a narrower domain than the one that the inputs keep to.
#include "case/yaml/load.h"
#include "engine/comparison.h"
#include "engine/judge.h"
#include "tests/prove/pair.h"
#include "tests/support/kernel.h"
#include "tests/support/scenario.h"
#include "tests/support/unit.h"

// Stores what the body calls %v.
#define KERNEL(body)                                                                               \
    "!f = tile<f32>\n!p = tile<ptr<f32>>\n!i = tile<i32>\n"                                        \
    "cuda_tile.module @m { entry @k(%x: !p, %out: !p) {\n"                                         \
    "%a, %read = load_ptr_tko weak %x : !p -> !f, token\n" body                                    \
    "\n%t = store_ptr_tko weak %out, %v : !p, !f -> token\n return } }"

// The tolerance accepts every mutant here, so only the comparison can tell.
#define CASE(domain, x)                                                                            \
    "grid: [1]\ntolerance: {atol: 100}\ndomain: {x: " domain "}\n"                                 \
    "args: [{name: x, type: f32, shape: [1]}, {name: out, type: f32, shape: [1], role: out}]\n"    \
    "inputs: [{name: tame, data: {x: {constant: 1}}, expect: {out: {constant: 1}}},\n"             \
    "  {name: wild, data: {x: {constant: " x "}}, expect: {out: {constant: 1}}}]"

// Stops the work once an oracle has checked so many runs; never, for 0.
static struct {
    void (*check)(const void *context, const struct image *after, struct outcome *outcome);
    int runs_left;
    atomic_bool flag;
} stopper;

static void check_and_count(const void *context, const struct image *after,
                            struct outcome *outcome) {
    stopper.check(context, after, outcome);
    if (--stopper.runs_left == 0) {
        stopper.flag = true;
    }
}

static void stop_after(int runs, struct bench *bench) {
    stopper.runs_left = runs;
    stopper.flag = false;
    stopper.check = bench->inputs.items->oracle.check;
    bench->stop = &stopper.flag;
    LIST_EACH (input, bench->inputs) {
        input->oracle.check = check_and_count;
    }
}

// Judges the mutants that drop an operand on the case's inputs, with proofs for x in [1, 2].
static void judge_until(int runs, const char *cache, const char *kernel, const char *yaml,
                        struct case_result *result) {
    struct case_file *file = scenario_load(kernel, yaml);
    struct case_file *narrow = scenario_load(kernel, CASE("[1, 2]", "2"));
    struct subject legal = file->subject;
    legal.domain = narrow->subject.domain;
    struct bench bench;
    scenario_open_bench(&bench, file);
    stop_after(runs, &bench);
    *result = (struct case_result){.name = "case"};
    LIST_EACH (input, file->inputs) {
        const char *name = arena_string(&result->arena, input->name);
        LIST_ADD(&result->arena, result->inputs, (struct input_result){.name = name});
    }
    struct run_options options = {
        .backend = BACKEND_CPU, .interrupt = bench.stop, .stop = bench.stop};
    LIST_ADD(&result->arena, options.selection.mutators, "operand-dropped");
    struct table table = {&options, .result = result, .cache = cache};
    LIST_PUSH(table.specialisations, (struct specialisation){&file->subject, &options.selection,
                                                             "case", &bench, .legal = &legal});
    table_find(&table, (struct mutant_share){0, 1});
    table_build(&table, NULL);
    struct error error = {0};
    assert_ok(judge_table(&table, &bench, &error), &error);
    table_conclude(&table);
    table_free(&table);
    bench_close(&bench);
    case_destroy(narrow);
    case_destroy(file);
}

static void judge(const char *kernel, const char *yaml, struct case_result *result) {
    judge_until(0, NULL, kernel, yaml, result);
}

static size_t count(const struct case_result *result, enum status status) {
    size_t found = 0;
    LIST_EACH (mutant, result->mutants) {
        found += mutant->status == status;
    }
    return found;
}

// Up to 2 the mutants have the status. At 5 they differ, within the tolerance, and survive.
static void assert_discarded(const char *kernel, enum status status, const char *twin) {
    struct case_result result;
    judge(kernel, CASE("[1, 5]", "2"), &result);
    size_t proved = count(&result, status);
    size_t survivors = count(&result, STATUS_SURVIVED);
    assert_true(proved > 0 && result.notes.count == 0);
    case_result_free(&result);

    judge(kernel, CASE("[1, 5]", "5"), &result);
    size_t discarded = 0;
    LIST_EACH (note, result.notes) {
        discarded += strstr(note->text, twin) != NULL;
        assert_contains(note->text, "on input 'wild' it leaves other values in out");
    }
    assert_true(discarded > 0);
    assert_int_equal(count(&result, status), proved - discarded);
    assert_int_equal(count(&result, STATUS_SURVIVED), survivors + result.notes.count);
    case_result_free(&result);
}

static void a_proof_is_discarded_although_the_tolerance_accepts_the_difference(void **state) {
    (void)state;
    assert_discarded(KERNEL("%top = constant <f32: 3.0> : !f\n %v = minf %a, %top : !f"),
                     STATUS_EQUIVALENT, "proved to equal the original");
}

static void a_proof_by_the_domain_says_so(void **state) {
    (void)state;
    struct case_result result;
    judge(KERNEL("%top = constant <f32: 3.0> : !f\n %v = minf %a, %top : !f"), CASE("[1, 2]", "2"),
          &result);
    assert_int_equal(count(&result, STATUS_EQUIVALENT), 1);
    LIST_EACH (mutant, result.mutants) {
        assert_int_equal(list_has_name(&mutant->assumes, "the case's domain"),
                         mutant->status == STATUS_EQUIVALENT);
        assert_false(list_has_name(&mutant->assumes, "either sign of zero"));
    }
    case_result_free(&result);
}

// Below 3, to add x is to add its clamp.
static void a_duplicate_that_differs_from_its_twin_is_judged(void **state) {
    (void)state;
    assert_discarded(KERNEL("%top = constant <f32: 3.0> : !f\n %low = minf %a, %top : !f\n"
                            "%v = addf %a, %low : !f"),
                     STATUS_DUPLICATE, "proved to equal case/operand-dropped/");
}

static void assert_same_unless_skipped(const struct case_result *result,
                                       const struct case_result *whole) {
    assert_int_equal(result->mutants.count, whole->mutants.count);
    for (size_t i = 0; i < whole->mutants.count; i++) {
        const struct mutant_result *mutant = &result->mutants.items[i];
        const struct mutant_result *wanted = &whole->mutants.items[i];
        bool is_skipped = mutant->status == STATUS_SKIPPED;
        assert_true(is_skipped || mutant->status == wanted->status);
        assert_string_equal(mutant->reason, is_skipped ? "interrupted" : wanted->reason);
    }
}

// The last run of a check is the one that refutes the proof, or the duplicate.
static void a_stop_after_any_run_leaves_no_wrong_verdict_here_or_in_the_cache(void **state) {
    (void)state;
    const char *kernel = KERNEL("%top = constant <f32: 3.0> : !f\n %low = minf %a, %top : !f\n"
                                "%v = addf %a, %low : !f");
    const char *yaml = CASE("[1, 5]", "5");
    struct case_result whole;
    judge(kernel, yaml, &whole);
    int total = -stopper.runs_left;
    assert_true(total > 10 && whole.notes.count >= 2);
    for (int runs = 1; runs < total; runs++) {
        const char *cache = unit_folder();
        for (int is_rerun = 0; is_rerun < 2; is_rerun++) {
            struct case_result result;
            judge_until(is_rerun ? 0 : runs, cache, kernel, yaml, &result);
            assert_int_equal(count(&result, STATUS_SKIPPED) == 0, is_rerun);
            assert_same_unless_skipped(&result, &whole);
            case_result_free(&result);
        }
    }
    case_result_free(&whole);
}

// The difference, or NONE.
static struct difference compare(const char *kernel, bool any_zero) {
    struct buffer texts[2] = {0};
    pair_write_side(kernel, 0, &texts[0]);
    pair_write_side(kernel, 1, &texts[1]);
    struct case_file *file = scenario_load(texts[0].data, CASE("[1, 5]", "5"));
    struct ir_module *module = kernel_parse(file->subject.context, texts[1].data);
    struct bench bench;
    struct difference difference = {.text = NONE};
    scenario_open_bench(&bench, file);
    comparison_finds_difference(&bench, NULL, &(struct mutant){.variant = {.module = module}},
                                any_zero, &difference);
    bench_close(&bench);
    ir_module_destroy(module);
    case_destroy(file);
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return difference;
}

#define BITS(pair) KERNEL("%bits = constant <i32: " pair "> : !i\n %v = bitcast %bits : !i -> !f")
#define FAR(op, distance)                                                                          \
    KERNEL("%far = constant <i32: " distance "> : !i\n %at = offset %x, %far : !p, !i -> !p\n" op  \
           "\n%v = absf %a : !f")
#define LOAD "%b, %also = load_ptr_tko weak %at : !p -> !f, token"

static void only_what_a_proof_may_ignore_is_no_difference(void **state) {
    (void)state;
    assert_string_equal(compare(BITS("[2143289344|2143289345]"), false).text, NONE);
    assert_string_equal(compare(BITS("[0|-2147483648]"), true).text, NONE);
    assert_contains(compare(BITS("[0|-2147483648]"), false).text, "other values in out");
    assert_contains(compare(BITS("[1065353216|1065353217]"), true).text, "other values in out");
}

static void harm_and_endings_are_differences(void **state) {
    (void)state;
    assert_contains(compare(FAR(LOAD, "[0|1]"), true).text, "stray-read");
    assert_contains(compare(FAR(LOAD, "[0|100000]"), true).text, "fault");
    assert_string_equal(compare(FAR(LOAD, "[1|2]"), true).text, NONE);
    assert_contains(
        compare(FAR("%s = store_ptr_tko weak %at, %a : !p, !f -> token", "[1|2]"), true).text,
        "around x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_proof_is_discarded_although_the_tolerance_accepts_the_difference),
        cmocka_unit_test(a_proof_by_the_domain_says_so),
        cmocka_unit_test(a_duplicate_that_differs_from_its_twin_is_judged),
        cmocka_unit_test(a_stop_after_any_run_leaves_no_wrong_verdict_here_or_in_the_cache),
        cmocka_unit_test(only_what_a_proof_may_ignore_is_no_difference),
        cmocka_unit_test(harm_and_endings_are_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
