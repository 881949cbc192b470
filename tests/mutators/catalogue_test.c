// Holds every mutator to the comments in the files beside this one. In cases/, "fires: NAME" says
// that the mutator has mutants on the next line, and that the case detects each. In near_misses/,
// "spares: NAME" says that it has none there.
#include "tests/support/unit.h"

#include "base/file.h"
#include "bytecode/writer.h"
#include "case/run/trials.h"
#include "case/yaml/load.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_FILE = 1 << 20,
    FUEL = 10000,
};

struct claim {
    const struct mutator *mutator;
    const char *path;
    uint32_t line;
};

struct fixture {
    struct case_file *file;
    struct mutant_set set;
    LIST(struct claim) claims;
};

static char *read_text(struct arena *arena, const char *path) {
    struct buffer contents = {0};
    struct error error = {0};
    assert_ok(file_read(path, LONGEST_FILE, &contents, &error), &error);
    char *text = arena_substring(arena, contents.data, contents.size);
    buffer_free(&contents);
    return text;
}

static void read_claims(struct fixture *fixture, const char *path, const char *marker) {
    char *rest = read_text(&fixture->set.arena, path);
    for (uint32_t line = 1; rest; line++) {
        char *names = strstr(strsep(&rest, "\n"), marker);
        for (names = names ? names + strlen(marker) : NULL; names;) {
            const char *name = strsep(&names, ",");
            struct claim claim = {catalogue_find(name + strspn(name, " ")), path, line + 1};
            if (!claim.mutator) {
                fail_msg("%s:%u: no mutator is called%s", path, line, name);
            }
            LIST_ADD(&fixture->set.arena, fixture->claims, claim);
        }
    }
}

static struct case_file *load(const char *path) {
    struct error error = {0};
    struct case_file *file = case_load(path, &error);
    assert_ok(file, &error);
    return file;
}

// The fixture takes over the case.
static void fixture_open(struct fixture *fixture, struct case_file *file) {
    *fixture = (struct fixture){.file = file};
    const struct mutator **all =
        ARENA_NEW(&fixture->set.arena, const struct mutator *, catalogue_size);
    for (size_t i = 0; i < catalogue_size; i++) {
        all[i] = &catalogue[i];
    }
    mutant_find_all(&fixture->set, &fixture->file->subject, all, catalogue_size);
}

static void fixture_close(struct fixture *fixture) {
    mutant_set_free(&fixture->set);
    case_destroy(fixture->file);
}

static bool is_at(const struct ir_location *location, const struct claim *claim) {
    return location && location->line == claim->line &&
           strcmp(file_name(location->file), file_name(claim->path)) == 0;
}

static bool is_claimed(const struct mutant *mutant, const struct claim *claim) {
    return mutant->mutator == claim->mutator && is_at(mutant->location, claim);
}

// Calls `check`, which counts its failures, on each case of the folder. Every mutator must be named
// by some claim.
static void check_folder(const char *pattern, const char *marker, int (*check)(struct fixture *)) {
    glob_t paths;
    assert_int_equal(glob(pattern, 0, NULL, &paths), 0);
    struct arena arena = {0};
    bool *is_named = ARENA_NEW(&arena, bool, catalogue_size);
    int failures = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct fixture fixture;
        fixture_open(&fixture, load(paths.gl_pathv[i]));
        read_claims(&fixture, fixture.file->subject.path, marker);
        read_claims(&fixture, fixture.file->subject.modules.items[0]->path, marker);
        failures += check(&fixture);
        for (size_t c = 0; c < fixture.claims.count; c++) {
            is_named[fixture.claims.items[c].mutator - catalogue] = true;
        }
        fixture_close(&fixture);
    }
    for (size_t i = 0; i < catalogue_size; i++) {
        if (!is_named[i]) {
            print_error("no file says \"%s %s\"\n", marker, catalogue[i].name);
            failures++;
        }
    }
    arena_free(&arena);
    globfree(&paths);
    assert_int_equal(failures, 0);
}

static bool is_harmful(const struct outcome *outcome) {
    bool harmful = finding_detects(outcome->finding);
    for (int hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        harmful |= outcome->hazards[hazard].text[0] != 0;
    }
    return harmful;
}

static bool is_detected(const struct bench *bench, const struct variant *variant) {
    struct error error = {0};
    struct cpu_program *program =
        cpu_lower(variant->module ? variant->module : bench->subject->modules.items[0], &error);
    assert_ok(program, &error);
    struct arena arena = {0};
    bool detected = false;
    for (size_t i = 0; i < bench->inputs.count && !detected; i++) {
        const struct trial *trial = trials_at(bench, i);
        struct plan plan = plan_apply(&arena, &trial->sample.plan, &variant->edit);
        const struct cpu_program *programs[] = {program};
        struct outcome outcome = {0};
        cpu_run_checked(&trial->oracle,
                        (struct cpu_request){NULL, programs, &plan, FUEL, .find_races = true},
                        &outcome);
        detected = is_harmful(&outcome);
    }
    arena_free(&arena);
    cpu_program_destroy(program);
    return detected;
}

static int check_fires(struct fixture *fixture, const struct bench *bench,
                       const struct claim *claim) {
    int count = 0;
    int failures = 0;
    for (size_t i = 0; i < fixture->set.mutants.count; i++) {
        const struct mutant *mutant = &fixture->set.mutants.items[i];
        if (is_claimed(mutant, claim)) {
            count++;
            if (!is_detected(bench, &mutant->variant)) {
                print_error("%s survives: %s\n", mutant->id, mutant->description);
                failures++;
            }
        }
    }
    if (count == 0) {
        print_error("%s:%u: %s does not fire\n", claim->path, claim->line, claim->mutator->name);
    }
    return failures + (count == 0);
}

// Each must verify, and be writable in the version of its original.
static int build_all(struct fixture *fixture) {
    const struct ir_module *original = fixture->file->subject.modules.items[0];
    int version = bytecode_default_version(original);
    int failures = 0;
    for (size_t i = 0; i < fixture->set.mutants.count; i++) {
        struct mutant *mutant = &fixture->set.mutants.items[i];
        struct error error = {0};
        struct buffer bytes = {0};
        bool is_valid = mutant_build(mutant, &error);
        const struct ir_module *module = mutant->variant.module;
        struct bytecode_style style = {.version = version};
        if (!is_valid || (module && !bytecode_write(module, &style, &bytes, &error))) {
            print_error("%s: %s\n", mutant->id, error.message);
            failures++;
        }
        buffer_free(&bytes);
    }
    return failures;
}

static int check_case(struct fixture *fixture) {
    const struct case_file *file = fixture->file;
    struct bench bench = {0};
    struct error error = {0};
    assert_int_equal(file->subject.modules.count, 1);
    assert_ok(bench_open(&bench, &file->subject, &error), &error);
    for (size_t i = 0; i < file->inputs.count; i++) {
        assert_ok(trials_add(&bench, file, &file->inputs.items[i], file->tolerance, &error),
                  &error);
    }
    int failures = build_all(fixture);
    if (is_detected(&bench, &(struct variant){0})) {
        print_error("%s: the original is rejected\n", file->subject.path);
        failures++;
    }
    for (size_t i = 0; i < fixture->claims.count; i++) {
        failures += check_fires(fixture, &bench, &fixture->claims.items[i]);
    }
    bench_close(&bench);
    return failures;
}

static void each_mutator_fires_verifies_and_is_detected(void **state) {
    (void)state;
    check_folder(SOURCE_ROOT "/tests/mutators/cases/*.yaml", "fires:", check_case);
}

// A near miss at an op that no mutator is called at would hold for any mutator.
static bool is_looked_at(struct fixture *fixture, const struct claim *claim) {
    const struct case_file *file = fixture->file;
    for (size_t i = 0; claim->mutator->at_launch && i < file->subject.launches.count; i++) {
        if ((uint32_t)file->subject.launches.items[i].place.line == claim->line) {
            return true;
        }
    }
    struct site site = {.flow = flow_create(&fixture->set.arena, &file->subject, 0)};
    IR_EACH_NESTED_OP (op, file->subject.modules.items[0]->op) {
        if (is_at(ir_location_of(op), claim) && site_could_be(&site, op)) {
            return true;
        }
    }
    return false;
}

static int check_near_misses(struct fixture *fixture) {
    int failures = build_all(fixture);
    for (size_t c = 0; c < fixture->claims.count; c++) {
        const struct claim *claim = &fixture->claims.items[c];
        bool is_spared = is_looked_at(fixture, claim);
        for (size_t i = 0; i < fixture->set.mutants.count; i++) {
            is_spared &= !is_claimed(&fixture->set.mutants.items[i], claim);
        }
        if (!is_spared) {
            print_error("%s:%u: no near miss of %s\n", claim->path, claim->line,
                        claim->mutator->name);
            failures++;
        }
    }
    return failures;
}

static void each_mutator_spares_a_near_miss(void **state) {
    (void)state;
    check_folder(SOURCE_ROOT "/tests/mutators/near_misses/*.yaml", "spares:", check_near_misses);
}

static void no_mutant_of_generated_code_is_invalid(void **state) {
    (void)state;
    glob_t paths;
    assert_int_equal(glob(SOURCE_ROOT "/examples/cutile/*.yaml", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct fixture fixture;
        fixture_open(&fixture, load(paths.gl_pathv[i]));
        assert_true(fixture.set.mutants.count > 0);
        assert_int_equal(build_all(&fixture), 0);
        fixture_close(&fixture);
    }
    globfree(&paths);
}

static void a_mutant_needs_no_newer_version_than_its_original(void **state) {
    (void)state;
    static const char *const names[] = {"hash32", "matmul", "softmax"};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = arena_format(&arena, SOURCE_ROOT "/examples/cutile/%s.yaml", names[i]);
        char *text = read_text(&arena, path);
        char *extension = strstr(text, ".tileirbc");
        assert_non_null(extension);
        for (int version = IR_OLDEST_VERSION; version <= IR_NEWEST_VERSION; version++) {
            // cuTile writes the same module as 13.5, so there is no file of that version.
            int stored = version < 5 ? version : 4;
            extension[-1] = (char)('0' + stored);
            struct error error = {0};
            struct case_file *file = case_load_text(path, text, strlen(text), &error);
            assert_ok(file, &error);
            assert_int_equal(file->subject.modules.items[0]->version, stored);
            file->subject.modules.items[0]->version = version;
            struct fixture fixture;
            fixture_open(&fixture, file);
            assert_int_equal(build_all(&fixture), 0);
            fixture_close(&fixture);
        }
    }
    arena_free(&arena);
}

static void the_idioms_are_found_in_generated_code(void **state) {
    (void)state;
    static const char *const idioms[][2] = {
        {"softmax", "softmax-no-max-subtract"},
        {"attention", "softmax-no-max-subtract"},
        {"attention", "online-rescale-dropped"},
        {"layer_norm", "epsilon-dropped"},
        {"layer_norm", "divisor-off-by-one"},
        {"hash32", "shri-always-logical"},
        {"hash32", "store-mask-dropped"},
        {"matmul", "tail-tile-skipped"},
        {"matmul", "shape-query-swapped"},
        {"histogram", "atomic-as-plain-store"},
        {"spin_lock", "loop-break-condition-inverted"},
    };
    for (size_t i = 0; i < COUNT_OF(idioms); i++) {
        struct mutant_set set = {0};
        struct case_file *file =
            load(arena_format(&set.arena, SOURCE_ROOT "/examples/cutile/%s.yaml", idioms[i][0]));
        const struct mutator *mutator = catalogue_find(idioms[i][1]);
        mutant_find_all(&set, &file->subject, &mutator, 1);
        if (set.mutants.count == 0) {
            fail_msg("%s does not fire in %s", idioms[i][1], idioms[i][0]);
        }
        mutant_set_free(&set);
        case_destroy(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mutator_fires_verifies_and_is_detected),
        cmocka_unit_test(each_mutator_spares_a_near_miss),
        cmocka_unit_test(no_mutant_of_generated_code_is_invalid),
        cmocka_unit_test(a_mutant_needs_no_newer_version_than_its_original),
        cmocka_unit_test(the_idioms_are_found_in_generated_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
