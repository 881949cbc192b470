// The bytecode in examples/cutile, all of it written by cuTile Python.
#include "base/clock.h"
#include "base/file.h"
#include "base/list.h"
#include "base/process.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "tests/bytecode/transcript.h"
#include "tests/support/kernel.h"
#include "tests/support/tools.h"
#include "tests/support/unit.h"

#include <glob.h>

#define FOLDER "examples/cutile"
#define LIBRARY "/site-packages/cuda/tile/"

struct examples {
    struct ir_context *context;
    struct arena arena;
    glob_t found;
};

static int find_examples(void **state) {
    struct examples *all = test_calloc(1, sizeof *all);
    all->context = ir_context_create();
    *state = all;
    return glob(SOURCE_ROOT "/" FOLDER "/*.tileirbc", 0, NULL, &all->found);
}

static int forget_examples(void **state) {
    struct examples *all = *state;
    globfree(&all->found);
    arena_free(&all->arena);
    ir_context_destroy(all->context);
    test_free(all);
    return 0;
}

static void each_file_verifies_and_is_unchanged_when_written_back(void **state) {
    struct examples *all = *state;
    assert_true(all->found.gl_pathc >= 35);
    for (size_t i = 0; i < all->found.gl_pathc; i++) {
        struct error error = {0};
        struct buffer theirs = transcript_file(all->found.gl_pathv[i]);
        struct ir_module *module = transcript_read(all->context, &theirs);
        assert_ok(ir_verify(module, &error), &error);
        struct buffer ours = transcript_write(module, 0);
        assert_memory_equal(ours.data, theirs.data, 12); // the header, with the version
        struct ir_module *back = transcript_read(all->context, &ours);
        transcript_assert_same(module, back);
        ir_module_destroy(back);
        ir_module_destroy(module);
        buffer_free(&ours);
        buffer_free(&theirs);
    }
}

static void tileirdisasm_cannot_tell_our_copy_from_the_original(void **state) {
    struct examples *all = *state;
    (void)tools_nvidia("tileirdisasm");
    for (size_t i = 0; i < all->found.gl_pathc; i++) {
        struct buffer theirs = transcript_file(all->found.gl_pathv[i]);
        struct ir_module *module = transcript_read(all->context, &theirs);
        struct buffer ours = transcript_write(module, 0);
        struct buffer their_text = transcript_disassemble(&theirs);
        struct buffer our_text = transcript_disassemble(&ours);
        assert_contains(their_text.data, "di_subprogram");
        assert_string_equal(our_text.data, their_text.data);
        buffer_free(&our_text);
        buffer_free(&their_text);
        buffer_free(&ours);
        buffer_free(&theirs);
        ir_module_destroy(module);
    }
}

// These files of 13.4 came from a pre-release.
static void the_files_of_13_4_hold_what_those_of_13_3_do(void **state) {
    static const char *const names[] = {"hash32", "matmul", "softmax"};
    struct examples *all = *state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct ir_module *older = kernel_load(
            all->context, arena_format(&all->arena, FOLDER "/%s.13.3.tileirbc", names[i]));
        struct ir_module *newer = kernel_load(
            all->context, arena_format(&all->arena, FOLDER "/%s.13.4.tileirbc", names[i]));
        assert_int_equal(newer->version, 4);
        transcript_assert_same(older, newer);
        ir_module_destroy(older);
        ir_module_destroy(newer);
    }
}

// The source from the location's column to the end of its line.
static const char *source_at(struct examples *all, const struct ir_location *location) {
    struct buffer source = transcript_file(file_join(&all->arena, FOLDER, location->file));
    const char *line = source.data;
    for (uint32_t number = 1; number < location->line; number++) {
        line += strcspn(line, "\n");
        assert_int_equal(*line, '\n');
        line++;
    }
    size_t length = strcspn(line, "\n");
    assert_true(location->column < length);
    line = arena_substring(&all->arena, line + location->column, length - location->column);
    buffer_free(&source);
    return line;
}

static void each_location_is_in_a_source_here_or_in_cutile_itself(void **state) {
    struct examples *all = *state;
    for (size_t i = 0; i < all->found.gl_pathc; i++) {
        struct buffer bytes = transcript_file(all->found.gl_pathv[i]);
        struct ir_module *module = transcript_read(all->context, &bytes);
        IR_EACH_NESTED_OP (op, module->op) {
            assert_true(ir_location_of(op) || ir_has_trait(op, IR_TRAIT_TERMINATOR));
            for (const struct ir_location *at = ir_location_of(op); at; at = at->caller) {
                if (strncmp(at->file, LIBRARY, strlen(LIBRARY)) != 0) {
                    assert_null(strchr(at->file, '/'));
                    assert_string_equal(at->scope->file->directory, "");
                    assert_int_not_equal(source_at(all, at)[0], ' ');
                }
            }
        }
        ir_module_destroy(module);
        buffer_free(&bytes);
    }
}

static void a_call_chain_leads_from_the_op_out_to_the_kernel(void **state) {
    static const struct {
        const char *file;
        enum ir_opcode opcode;
        const char *functions[3];
        const char *sources[3]; // NULL for a frame inside cuTile
    } rows[] = {
        {"hash32.13.1", IR_SHRI, {"_fold", "hash32"}, {"h >> bits", "_fold(h, 15)"}},
        {"matmul.13.4", IR_FTOF, {"astype", "matmul"}, {NULL, "total.astype("}},
        {"softmax.13.2", IR_EXP, {"softmax"}, {"ct.exp(v - peak)"}},
        {"cross_entropy", IR_LOG, {"_log_sum_exp", "cross_entropy"}, {"ct.log(", "_log_sum_exp("}},
        {"bias_gelu", IR_TANH, {"_gelu", "bias_gelu"}, {"ct.tanh(", "_gelu(values"}},
        {"spin_lock", IR_ATOMIC_CAS_TKO, {"spin_lock"}, {"ct.atomic_cas(lock"}},
    };
    struct examples *all = *state;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct ir_module *module = kernel_load(
            all->context, arena_format(&all->arena, FOLDER "/%s.tileirbc", rows[i].file));
        const struct ir_location *at = ir_location_of(kernel_find(module, rows[i].opcode));
        for (int frame = 0; rows[i].functions[frame]; frame++, at = at->caller) {
            const char *source = rows[i].sources[frame];
            assert_non_null(at);
            assert_string_equal(at->scope->name, rows[i].functions[frame]);
            const char *start = source ? source : LIBRARY;
            assert_memory_equal(source ? source_at(all, at) : at->file, start, strlen(start));
        }
        assert_null(at);
        ir_module_destroy(module);
    }
}

static void the_committed_files_are_what_the_export_script_writes(void **state) {
    struct examples *all = *state;
    const char *script = SOURCE_ROOT "/" FOLDER "/export.py";
    const char *arguments[] = {tools_python(), "-B", script, unit_folder(), NULL};
    struct process process;
    struct error error = {0};
    assert_ok(process_start(&process, &(struct process_command){arguments, NULL}, &error), &error);
    struct process_exit ending = process_finish(&process, clock_seconds() + 120);
    if (ending.late || ending.signal || ending.status) {
        fail_msg("the export failed: %s", buffer_string(&process.printed));
    }
    buffer_free(&process.printed);
    for (size_t i = 0; i < all->found.gl_pathc; i++) {
        const char *name = file_name(all->found.gl_pathv[i]);
        if (strstr(name, ".13.")) {
            continue; // kept as earlier releases wrote them
        }
        struct buffer committed = transcript_file(all->found.gl_pathv[i]);
        struct buffer fresh = transcript_file(file_join(&all->arena, arguments[3], name));
        if (fresh.size != committed.size || memcmp(fresh.data, committed.data, fresh.size) != 0) {
            fail_msg("%s is stale: run " FOLDER "/export.py", name);
        }
        buffer_free(&committed);
        buffer_free(&fresh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_verifies_and_is_unchanged_when_written_back),
        cmocka_unit_test(tileirdisasm_cannot_tell_our_copy_from_the_original),
        cmocka_unit_test(the_files_of_13_4_hold_what_those_of_13_3_do),
        cmocka_unit_test(each_location_is_in_a_source_here_or_in_cutile_itself),
        cmocka_unit_test(a_call_chain_leads_from_the_op_out_to_the_kernel),
        cmocka_unit_test(the_committed_files_are_what_the_export_script_writes),
    };
    return cmocka_run_group_tests(tests, find_examples, forget_examples);
}
