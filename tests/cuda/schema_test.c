// A schema with a selector must do what that mutant does alone. The interpreter runs both, for
// every mutant of the built-in cases, or of those that a pattern on the command line names.
#include "base/heap.h"
#include "case/check/trial.h"
#include "case/yaml/load.h"
#include "exec/cpu/interpreter.h"
#include "exec/gpu/schema/schema.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <stdlib.h>

enum {
    GROUP = 24,
    FUEL = 2000,
};

struct trace {
    struct outcome outcome;
    struct image after;
};

struct specimen {
    struct case_file *file;
    struct trial *trial;
    struct cpu_program **programs;
    size_t module;
    bool is_reversed; // the mutants are grafted from the last to the first
};

static glob_t paths;
static size_t joined;
static size_t left_out;

static struct cpu_program *lower(const struct ir_module *module) {
    struct error error = {0};
    assert_ok(ir_verify(module, &error), &error);
    struct cpu_program *program = cpu_lower(module, &error);
    assert_ok(program, &error);
    return program;
}

// A program that is no schema takes a negative selector.
static struct trace run(const struct specimen *specimen, struct cpu_program *program,
                        int selector) {
    struct arena arena = {0};
    struct plan plan = plan_apply(&arena, &specimen->trial->sample.plan, &(struct plan_edit){0});
    for (size_t i = 0; selector >= 0 && i < plan.steps.count; i++) {
        struct plan_step *step = &plan.steps.items[i];
        if (specimen->file->subject.launches.items[step->launch].module == specimen->module) {
            struct plan_argument *more =
                ARENA_NEW(&arena, struct plan_argument, step->argument_count + 1);
            for (size_t a = 0; a < step->argument_count; a++) {
                more[a] = step->arguments[a];
            }
            more[step->argument_count++].bits = (uint64_t)selector;
            step->arguments = more;
        }
    }
    const struct cpu_program **programs =
        arena_copy(&arena, specimen->programs,
                   specimen->file->subject.modules.count * sizeof(struct cpu_program *));
    programs[specimen->module] = program;
    struct trace trace = {0};
    cpu_run_checked(&specimen->trial->oracle,
                    (struct cpu_request){NULL, programs, &plan, FUEL, .after = &trace.after},
                    &trace.outcome);
    arena_free(&arena);
    return trace;
}

static bool same_memory(struct image *a, struct image *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        const struct image_storage *left = &a->storages[i];
        const struct image_storage *right = &b->storages[i];
        same = !left->bytes || memcmp(left->bytes, right->bytes, left->size) == 0;
        if (same && (left->guards || right->guards)) {
            same = memcmp(image_guards(a, i), image_guards(b, i), (size_t)2 * IMAGE_GUARD) == 0;
        }
    }
    return same;
}

static void compare(const struct specimen *specimen, struct cpu_program *schema, int selector,
                    const struct ir_module *module, const char *name) {
    struct cpu_program *program = lower(module);
    struct trace traces[] = {run(specimen, program, -1), run(specimen, schema, selector)};
    bool has_ended = traces[0].outcome.finding < FINDING_FAULT;
    if (traces[0].outcome.finding != traces[1].outcome.finding ||
        (has_ended && !same_memory(&traces[0].after, &traces[1].after)) ||
        strcmp(traces[0].after.printed, traces[1].after.printed) != 0) {
        fail_msg("%s: alone '%s', in the schema '%s'", name, traces[0].outcome.evidence.text,
                 traces[1].outcome.evidence.text);
    }
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        image_free(&traces[i].after);
    }
    cpu_program_destroy(program);
}

static void check_group(const struct specimen *specimen, struct mutant **group, size_t count) {
    const struct ir_module *original = specimen->file->subject.modules.items[specimen->module];
    const struct ir_module *modules[GROUP] = {0};
    for (size_t i = 0; i < count; i++) {
        modules[i] = group[i]->variant.module;
    }
    struct ir_module *schema = schema_build(original, modules, count);
    struct cpu_program *program = lower(schema);
    compare(specimen, program, 0, original, specimen->file->subject.name);
    for (size_t i = 0; i < count; i++) {
        compare(specimen, program, (int)i + 1, modules[i], group[i]->id);
        mutant_release(group[i]);
    }
    joined += count;
    cpu_program_destroy(program);
    ir_module_destroy(schema);
}

static void check_module(const struct specimen *specimen, struct mutant_set *set) {
    struct mutant *group[GROUP];
    size_t count = 0;
    for (size_t i = 0; i < set->mutants.count; i++) {
        struct mutant *mutant =
            &set->mutants.items[specimen->is_reversed ? set->mutants.count - 1 - i : i];
        struct error error = {0};
        if (mutant->variant.module_index != specimen->module || !mutant_build(mutant, &error) ||
            !mutant->variant.module) {
            continue;
        }
        if (!schema_accepts(specimen->file->subject.modules.items[specimen->module],
                            mutant->variant.module)) {
            left_out++;
            continue;
        }
        group[count++] = mutant;
        if (count == GROUP) {
            check_group(specimen, group, count);
            count = 0;
        }
    }
    check_group(specimen, group, count);
}

static void check_case(const char *path, bool is_reversed) {
    const struct mutator **mutators = heap_alloc(catalogue_size, sizeof(const struct mutator *));
    for (size_t i = 0; i < catalogue_size; i++) {
        mutators[i] = &catalogue[i];
    }
    struct error error = {0};
    struct specimen specimen = {.file = case_load(path, &error), .is_reversed = is_reversed};
    struct case_file *file = specimen.file;
    assert_ok(file, &error);
    specimen.trial = trial_create(file, &file->inputs.items[0], file->tolerance, &error);
    assert_ok(specimen.trial, &error);
    specimen.programs = heap_alloc(file->subject.modules.count, sizeof(struct cpu_program *));
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        specimen.programs[i] = lower(file->subject.modules.items[i]);
    }
    struct mutant_set set = {0};
    mutant_find_all(&set, &file->subject, mutators, catalogue_size);
    for (; specimen.module < file->subject.modules.count; specimen.module++) {
        check_module(&specimen, &set);
    }
    mutant_set_free(&set);
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        cpu_program_destroy(specimen.programs[i]);
    }
    free(specimen.programs);
    trial_destroy(specimen.trial);
    case_destroy(file);
    free(mutators);
}

static void each_selector_leaves_the_bytes_of_its_mutant(void **state) {
    (void)state;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        check_case(paths.gl_pathv[i], false);
    }
    print_message("%zu mutants joined a schema, and %zu could not\n", joined, left_out);
    assert_true(joined > 50 * left_out);
}

// A mutant that changes what a view is made from may come after one that made the view again.
static void the_order_of_the_mutants_does_not_matter(void **state) {
    (void)state;
    check_case(SOURCE_ROOT "/kernels/matrix/matmul.yaml", true);
    check_case(SOURCE_ROOT "/tests/mutators/cases/layout.yaml", true);
}

// The kernel has two loads and a store, and each copy would cost tileiras dearly.
static void assert_accesses_are_shared(const char *name) {
    struct error error = {0};
    struct case_file *file = case_load(SOURCE_ROOT "/kernels/matrix/matmul.yaml", &error);
    assert_ok(file, &error);
    const struct mutator *mutator = catalogue;
    while (strcmp(mutator->name, name) != 0) {
        mutator++;
    }
    struct mutant_set set = {0};
    mutant_find_all(&set, &file->subject, &mutator, 1);
    const struct ir_module *modules[GROUP] = {0};
    assert_in_range(set.mutants.count, 3, GROUP);
    for (size_t i = 0; i < set.mutants.count; i++) {
        assert_ok(mutant_build(&set.mutants.items[i], &error), &error);
        modules[i] = set.mutants.items[i].variant.module;
    }
    struct ir_module *schema =
        schema_build(file->subject.modules.items[0], modules, set.mutants.count);
    int accesses = 0;
    IR_EACH_NESTED_OP (op, schema->op) {
        accesses += ir_is(op, IR_LOAD_VIEW_TKO) || ir_is(op, IR_STORE_VIEW_TKO);
    }
    assert_int_equal(accesses, 3);
    ir_module_destroy(schema);
    mutant_set_free(&set);
    case_destroy(file);
}

static void views_that_differ_in_sizes_or_strides_share_their_accesses(void **state) {
    (void)state;
    assert_accesses_are_shared("view-extent-short");
    assert_accesses_are_shared("strides-swapped");
    assert_accesses_are_shared("dim-map-reversed");
}

int main(int count, char **arguments) {
    glob(count > 1 ? arguments[1] : SOURCE_ROOT "/kernels/*/*.yaml", 0, NULL, &paths);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_selector_leaves_the_bytes_of_its_mutant),
        cmocka_unit_test(the_order_of_the_mutants_does_not_matter),
        cmocka_unit_test(views_that_differ_in_sizes_or_strides_share_their_accesses),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&paths);
    return failed;
}
