// `convert`: between text, MLIR's generic form and bytecode, and between versions of bytecode.
#include "base/file.h"
#include "bytecode/writer.h"
#include "cli/command.h"
#include "subject/kernel_file.h"
#include "text/generic.h"
#include "text/printer.h"

static bool render(const struct ir_module *module, const struct arguments *arguments,
                   struct buffer *bytes, struct error *error) {
    if (arguments->generic) {
        return generic_print(module, bytes, error);
    }
    if (file_has_extension(arguments->out, ".mlir")) {
        text_print(module, &(struct text_style){.debug_info = true}, bytes);
        return true;
    }
    struct bytecode_style style = {.version = arguments->bytecode_version, .debug_info = true};
    return bytecode_write(module, &style, bytes, error);
}

enum exit_code command_convert(const struct arguments *arguments, struct error *error) {

    struct ir_context *context = ir_context_create();
    struct ir_module *module = kernel_file_load(context, arguments->operands.items[0], error);
    struct buffer bytes = {0};
    bool ok = module && render(module, arguments, &bytes, error) &&
              file_write_through(arguments->out, bytes.data, bytes.size, error);
    buffer_free(&bytes);
    ir_module_destroy(module);
    ir_context_destroy(context);
    return ok ? EXIT_DONE : EXIT_ERROR;
}
