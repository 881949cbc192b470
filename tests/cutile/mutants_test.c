// Mutants of kernels with debug information, as NVIDIA's reader and verifier see them.
#include "base/heap.h"
#include "bytecode/writer.h"
#include "case/yaml/load.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "tests/bytecode/transcript.h"
#include "tests/support/tools.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <stdlib.h>

static void check_mutant(struct mutant *mutant, const struct case_file *file) {
    struct error error = {0};
    assert_ok(mutant_build(mutant, &error), &error);
    const struct ir_module *module = mutant->variant.module;
    if (module) {
        struct buffer bytes = {0};
        struct bytecode_style style = {.debug_info = true};
        assert_ok(bytecode_write(module, &style, &bytes, &error) ||
                      error_prefix(&error, "%s: ", mutant->id),
                  &error);
        struct ir_module *back = transcript_read(file->subject.context, &bytes);
        assert_int_equal(back->version, file->subject.modules.items[0]->version);
        transcript_assert_same(module, back);
        struct buffer text = transcript_disassemble(&bytes);
        buffer_free(&text);
        buffer_free(&bytes);
        ir_module_destroy(back);
    }
    mutant_release(mutant);
}

static void check_case(const char *path, const struct mutator *const *mutators) {
    struct error error = {0};
    struct case_file *file = case_load(path, &error);
    assert_ok(file, &error);
    struct mutant_set set = {0};
    mutant_find_all(&set, &file->subject, mutators, catalogue_size);
    assert_true(set.mutants.count > 0);
    for (size_t i = 0; i < set.mutants.count; i++) {
        check_mutant(&set.mutants.items[i], file);
    }
    mutant_set_free(&set);
    case_destroy(file);
}

static void each_mutant_keeps_its_version_and_locations_and_tileirdisasm_reads_it(void **state) {
    (void)state;
    (void)tools_nvidia("tileirdisasm");
    const struct mutator **mutators = heap_alloc(catalogue_size, sizeof *mutators);
    for (size_t i = 0; i < catalogue_size; i++) {
        mutators[i] = &catalogue[i];
    }
    glob_t cases;
    assert_int_equal(glob(SOURCE_ROOT "/examples/cutile/*.yaml", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        check_case(cases.gl_pathv[i], mutators);
    }
    globfree(&cases);
    free(mutators);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mutant_keeps_its_version_and_locations_and_tileirdisasm_reads_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
