#include "tests/bytecode/transcript.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "bytecode/reader.h"
#include "bytecode/writer.h"
#include "ir/walk.h"
#include "tests/support/tools.h"
#include "tests/support/unit.h"

enum {
    TOOL_SECONDS = 120,
};

struct buffer transcript_file(const char *path) {
    struct arena arena = {0};
    struct buffer bytes = {0};
    struct error error = {0};
    assert_ok(file_read(file_join(&arena, SOURCE_ROOT, path), IR_MAX_FILE_BYTES, &bytes, &error),
              &error);
    arena_free(&arena);
    return bytes;
}

struct ir_module *transcript_read(struct ir_context *context, const struct buffer *bytes) {
    struct error error = {0};
    struct ir_module *module =
        bytecode_read(context, "kernel.tileirbc", bytes->data, bytes->size, &error);
    assert_ok(module, &error);
    return module;
}

struct buffer transcript_write(const struct ir_module *module, int version) {
    struct buffer bytes = {0};
    struct error error = {0};
    assert_ok(bytecode_write(module, &(struct bytecode_style){version, true}, &bytes, &error),
              &error);
    return bytes;
}

// Runs a command that must succeed, and returns what it prints.
static struct buffer run_tool(const char *const *arguments) {
    struct process_command command = {arguments,
                                      (const char *const[]){"CUDA_HOME", "CUDA_PATH", NULL}};
    struct process process;
    struct error error = {0};
    assert_ok(process_start(&process, &command, &error), &error);
    struct process_exit ending = process_finish(&process, clock_seconds() + TOOL_SECONDS);
    const char *printed = buffer_string(&process.printed);
    if (ending.late || ending.signal || ending.status || strstr(printed, "error:")) {
        fail_msg("%s refused the bytecode: %s", file_name(arguments[0]), printed);
    }
    return process.printed;
}

static const char *save(struct arena *arena, const struct buffer *bytes) {
    const char *path = file_join(arena, unit_folder(), "kernel.tileirbc");
    struct error error = {0};
    assert_ok(file_write(path, bytes->data, bytes->size, &error), &error);
    return path;
}

struct buffer transcript_disassemble(const struct buffer *bytes) {
    const char *tool = tools_nvidia("tileirdisasm");
    struct arena arena = {0};
    struct buffer text = run_tool((const char *const[]){tool, "-g", save(&arena, bytes), NULL});
    arena_free(&arena);
    return text;
}

void transcript_compile(const struct buffer *bytes) {
    const char *tool = tools_nvidia("tileiras");
    struct arena arena = {0};
    const char *input = save(&arena, bytes);
    const char *cubin = arena_format(&arena, "%s.cubin", input);
    struct buffer printed = run_tool(
        (const char *const[]){tool, "--gpu-name=sm_90", "--lineinfo", input, "-o", cubin, NULL});
    assert_true(file_exists(cubin));
    buffer_free(&printed);
    arena_free(&arena);
}

void transcript_assert_same_ops(const struct ir_module *a, const struct ir_module *b) {
    MlirOperation other = b->op;
    IR_EACH_NESTED_OP (op, a->op) {
        other = ir_next_op(b->op, other);
        assert_non_null(other.ptr);
        if (!hash_equal(ir_op_hash(op), ir_op_hash(other))) {
            fail_msg("a '%s' came back as a different '%s'", ir_mnemonic(op), ir_mnemonic(other));
        }
    }
    assert_true(hash_equal(ir_module_hash(a), ir_module_hash(b)));
}

static const struct ir_location *debug_location(MlirOperation op) {
    const struct ir_location *location = ir_location_of(op);
    return location && location->scope ? location : NULL;
}

void transcript_assert_same(const struct ir_module *a, const struct ir_module *b) {
    transcript_assert_same_ops(a, b);
    assert_ptr_equal(ir_attr(a->op, IR_ATTR_PRODUCER).ptr, ir_attr(b->op, IR_ATTR_PRODUCER).ptr);
    MlirOperation other = b->op;
    IR_EACH_NESTED_OP (op, a->op) {
        other = ir_next_op(b->op, other);
        if (debug_location(op) != debug_location(other)) {
            fail_msg("a '%s' came back with another location", ir_mnemonic(op));
        }
    }
}
