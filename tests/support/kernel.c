#include "tests/support/kernel.h"

#include "base/heap.h"
#include "ir/walk.h"
#include "subject/kernel_file.h"
#include "tests/support/unit.h"

#include <stdlib.h>

struct ir_module *kernel_parse(struct ir_context *context, const char *text) {
    struct error error = {0};
    struct ir_module *module = kernel_file_parse(context, "test.mlir", text, strlen(text), &error);
    assert_ok(module, &error);
    return module;
}

struct ir_module *kernel_entry(struct ir_context *context, const char *parameters,
                               const char *body) {
    char *text = heap_format("entry @test(%s) {\n%s\n}\n", parameters, body);
    struct ir_module *module = kernel_parse(context, text);
    free(text);
    return module;
}

struct ir_module *kernel_load(struct ir_context *context, const char *path) {
    struct error error = {0};
    char *whole = heap_format("%s/%s", SOURCE_ROOT, path);
    struct ir_module *module = kernel_file_load(context, whole, &error);
    free(whole);
    assert_ok(module, &error);
    return module;
}

MlirOperation kernel_find(const struct ir_module *module, enum ir_opcode opcode) {
    IR_EACH_NESTED_OP (op, module->op) {
        if (ir_is(op, opcode)) {
            return op;
        }
    }
    fail_msg("the module has no '%s'", ir_op_table[opcode].mnemonic);
    return (MlirOperation){NULL};
}
